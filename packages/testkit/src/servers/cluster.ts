import { HOST } from '../settings.ts'
import { waitFor } from '../wait.ts'
import { type Deployment, type RedisServer, type ServerOptions, startMember } from './redis.ts'
import {
  assemble,
  killAheadOfReplica,
  type LossyFailover,
  type Pair,
  primariesAmong,
  replicating,
  SETTLING,
} from './replication.ts'

const SLOTS = 16_384

export interface StartClusterOptions extends ServerOptions {
  /** Milliseconds of silence after which a primary is replaced. Default 1,500. */
  nodeTimeout?: number
  /** Default 3. */
  shards?: number
}

/** Shards, numbered from 0, each a primary and a replica. */
export interface ClusterDeployment extends Deployment {
  /** The primary of a shard. */
  primary(shard: number): Promise<RedisServer>
  /** The slot of a key. */
  slotOf(key: string): Promise<number>
  /** The shard that owns a slot. */
  shardOf(slot: number): number
  /** Waits until all replicas have caught up and all servers agree, and tells who is who in each shard. */
  settled(): Promise<Pair[]>
  /** `CLUSTER FAILOVER`, which loses nothing. Resolves once the shard's servers have swapped roles. */
  failover(shard?: number): Promise<void>
  /** Cuts a shard's replication, runs `during`, kills its primary, and resolves once the replica has taken over. */
  lossyFailover(options?: LossyFailover & { shard?: number }): Promise<void>
  /** Migrates slots with their keys to a shard, as `redis-cli --cluster reshard` does. `midway` runs in each half-moved slot. */
  moveSlots(slots: Iterable<number>, toShard: number, midway?: (slot: number) => unknown): Promise<void>
}

type SlotRange = [first: number, last: number, primary: [host: string, port: number], ...replicas: unknown[]]

const command = <T = string>(server: RedisServer, ...args: (string | number)[]): Promise<T> =>
  server.client.call('CLUSTER', ...args) as Promise<T>

/** Starts a Cluster with short timeouts, in which the other shards go on serving while one is down. */
export function startCluster(options: StartClusterOptions = {}): Promise<ClusterDeployment> {
  const { nodeTimeout = 1_500, shards: count = 3, ...member } = options
  const config = `cluster-enabled yes
cluster-node-timeout ${nodeTimeout}
cluster-replica-validity-factor 0
cluster-require-full-coverage no
cluster-allow-replica-migration no
repl-ping-replica-period 1
`
  return assemble(async (register, stop) => {
    const start = (): Promise<RedisServer> => register(startMember(member, config))
    const shards = await Promise.all(Array.from({ length: count }, () => Promise.all([start(), start()])))
    const servers = shards.flat()
    const owners = Array.from({ length: SLOTS }, (_, slot) => Math.floor((slot * count) / SLOTS))
    await form(shards, owners)

    const live = (): RedisServer[] => servers.filter((server) => server.responsive)
    const primary = (shard: number): Promise<RedisServer> =>
      waitFor(async () => {
        const found = await primariesAmong(shards[shard])
        return found.length === 1 && found[0]
      }, SETTLING)
    const primaries = (): Promise<RedisServer[]> => Promise.all(shards.map((_, shard) => primary(shard)))
    async function agreed(): Promise<void> {
      const agrees = async (server: RedisServer): Promise<boolean> => {
        const expected = await primaries()
        const ranges = await command<SlotRange[]>(server, 'SLOTS')
        const covered = ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0)
        const right = ranges.every(([first, , [, port]]) => expected[owners[first]].port === port)
        return covered === SLOTS && right && (await command(server, 'INFO')).includes('cluster_state:ok')
      }
      await waitFor(async () => (await Promise.all(live().map(agrees))).every(Boolean), {
        ...SETTLING,
        message: 'the cluster to agree on its slots',
      })
    }
    async function settled(): Promise<Pair[]> {
      const pairs = await Promise.all(shards.map(replicating))
      await agreed()
      return pairs
    }
    async function promote(replica: RedisServer, ...how: string[]): Promise<void> {
      const isPrimary = async (): Promise<boolean> => (await primariesAmong([replica])).length > 0
      // A manual failover that finds no majority lapses after five seconds, so ask again.
      await waitFor(
        async () => {
          if (!(await isPrimary())) await command(replica, 'FAILOVER', ...how)
          return waitFor(isPrimary, { timeout: 5_500 })
        },
        { ...SETTLING, message: 'the replica to be promoted' },
      )
      await agreed()
    }

    await settled()
    return {
      settings: { kind: 'cluster', nodes: servers.map(({ port }) => ({ host: HOST, port })), options: {} },
      servers,
      primary,
      primaries,
      settled,
      stop,
      slotOf: (key) => command<number>(live()[0], 'KEYSLOT', key),
      shardOf: (slot) => owners[slot],
      async failover(shard = 0) {
        await promote((await replicating(shards[shard])).replica)
        await replicating(shards[shard])
      },
      async lossyFailover({ shard = 0, during, rejoin = true } = {}) {
        const pair = await replicating(shards[shard])
        await killAheadOfReplica(pair, during)
        await promote(pair.replica, 'FORCE')
        if (!rejoin) return
        await pair.primary.restart()
        await replicating(shards[shard])
        await agreed()
      },
      async moveSlots(slots, toShard, midway) {
        const current = await primaries()
        for (const slot of slots) {
          if (owners[slot] === toShard) continue
          await migrate(slot, current[owners[slot]], current[toShard], midway)
          owners[slot] = toShard
        }
        await agreed()
      },
    }
  })
}

async function form(shards: RedisServer[][], owners: number[]): Promise<void> {
  const servers = shards.flat()
  await Promise.all(servers.map((server, index) => command(server, 'SET-CONFIG-EPOCH', index + 1)))
  await Promise.all(
    shards.map(([primary], shard) =>
      command(primary, 'ADDSLOTSRANGE', owners.indexOf(shard), owners.lastIndexOf(shard)),
    ),
  )
  // Introducing every pair is much faster than waiting for gossip.
  await Promise.all(
    servers.flatMap((server, index) => servers.slice(0, index).map(({ port }) => command(server, 'MEET', HOST, port))),
  )
  await Promise.all(
    shards.map(async ([primary, replica]) => {
      const id = await command(primary, 'MYID')
      await waitFor(() => command(replica, 'REPLICATE', id), SETTLING)
    }),
  )
}

/** Opens a slot's move and leaves it so. Resolves to the id of its target. */
export async function beginMove(slot: number, from: RedisServer, to: RedisServer): Promise<string> {
  const [fromId, toId] = await Promise.all([command(from, 'MYID'), command(to, 'MYID')])
  await command(to, 'SETSLOT', slot, 'IMPORTING', fromId)
  await command(from, 'SETSLOT', slot, 'MIGRATING', toId)
  return toId
}

async function migrate(slot: number, from: RedisServer, to: RedisServer, midway?: (slot: number) => unknown) {
  const toId = await beginMove(slot, from, to)
  const moveKeys = async (count: number): Promise<number> => {
    const keys = (await from.client.callBuffer('CLUSTER', 'GETKEYSINSLOT', slot, count)) as Buffer[]
    if (keys.length > 0) await from.client.call('MIGRATE', HOST, to.port, '', 0, 5_000, 'REPLACE', 'KEYS', ...keys)
    return keys.length
  }
  await moveKeys(Math.ceil((await command<number>(from, 'COUNTKEYSINSLOT', slot)) / 2))
  await midway?.(slot)
  while ((await moveKeys(100)) > 0);
  await command(to, 'SETSLOT', slot, 'NODE', toId)
  await command(from, 'SETSLOT', slot, 'NODE', toId)
}
