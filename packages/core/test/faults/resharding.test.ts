import { execFile } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { type ClusterDeployment, findProgram, type RedisServer, waitFor } from '@tierline/testkit'
import { describe, expect } from 'vitest'
import { startTraffic } from './traffic.ts'
import { healthy, MAX_STALENESS, range, test, type World } from './world.ts'

const idOf = ({ client }: RedisServer) => client.call('CLUSTER', 'MYID') as Promise<string>

/** Runs `reshard` under traffic on `keys`, and checks that no read failed or was too stale, and no write was lost. */
async function underLoad(
  world: World,
  cluster: ClusterDeployment,
  { keys, consistency }: { keys: string[]; consistency: 'bounded' | 'strong' },
  reshard: () => Promise<unknown>,
) {
  const nodes = await Promise.all([0, 1].map(() => world.node(cluster, { consistency, tags: ['tag'] })))
  const untouched = range(300, 'untouched')
  await (await world.node(cluster)).setMany(untouched.map((key) => [key, 1]))
  const traffic = startTraffic(world.db, nodes, keys)
  world.defer(traffic.stop)
  await reshard()
  await sleep(MAX_STALENESS)
  await healthy(...nodes)
  const report = await traffic.stop()
  expect(report).toMatchObject({ errors: [], pendingWrites: 0 })
  expect(report.worstStalenessMs).toBeLessThanOrEqual(consistency === 'strong' ? 0 : MAX_STALENESS)

  const fresh = await world.node(cluster)
  const found = [...(await fresh.getMany(untouched)).values()].filter(Boolean)
  expect(found.length / untouched.length).toBeGreaterThan(0.8)
  for (const node of [fresh, ...nodes]) {
    await waitFor(async () => String(await world.db.readAll(node, keys)) === String(keys.map(world.db.version)), {
      timeout: 2000,
    })
  }
}

describe.concurrent('resharding under load', { timeout: 90_000 }, () => {
  test.for(['bounded', 'strong'] as const)('between shards, with %s nodes', async (consistency, { world }) => {
    const cluster = await world.cluster()
    const keys = range(12)
    const names = [...keys.map(world.entryKey), `${world.prefix}:#tag`, `${world.prefix}:!bus:due`]
    const slots = await Promise.all(names.map(cluster.slotOf))
    // The last slot of a shard holds the bus's own keys.
    await underLoad(world, cluster, { keys, consistency }, () =>
      cluster.moveSlots([...slots, 16_383], 0, () => sleep(150)),
    )
  })

  test.for(['bounded', 'strong'] as const)('onto a new empty shard, with %s nodes', async (consistency, { world }) => {
    const cluster = await world.cluster()
    const added = await world.single({ args: ['--cluster-enabled', 'yes', '--cluster-node-timeout', '1500'] })
    const source = await cluster.primary(0)
    const SLOTS = 200
    const candidates = range(1500)
    const slots = await Promise.all(candidates.map((key) => cluster.slotOf(world.entryKey(key))))
    const keys = candidates.filter((_, index) => slots[index] < SLOTS)
    const [from, to] = await Promise.all([idOf(source), idOf(added)])

    await underLoad(world, cluster, { keys, consistency }, async () => {
      for (const { port } of cluster.servers) await added.client.call('CLUSTER', 'MEET', '127.0.0.1', port)
      const knows = async ({ client }: RedisServer) =>
        /state:ok.*known_nodes:7/s.test(String(await client.cluster('INFO')))
      for (const server of [added, ...cluster.servers]) await waitFor(() => knows(server))
      const cli = (words: string) => promisify(execFile)(findProgram('redis-cli'), words.split(' '))
      await waitFor(() => cli(`--cluster check 127.0.0.1:${source.port}`), { interval: 200 })
      const move = `--cluster-from ${from} --cluster-to ${to} --cluster-slots ${SLOTS} --cluster-yes`
      await cli(`--cluster reshard 127.0.0.1:${source.port} ${move}`)
    })
    expect(await added.client.keys(world.entryKey('k*'))).not.toEqual([])
  })

  test('a second delete is done while the slot of the bookings is half moved', async ({ world }) => {
    const cluster = await world.cluster()
    const [writer, other] = await Promise.all([world.node(cluster), world.node(cluster)])
    const slot = await cluster.slotOf(`${world.prefix}:!bus:due`)
    const sources: string[] = []
    other.on('invalidate', ({ source }) => sources.push(source))
    await cluster.moveSlots([slot], (cluster.shardOf(slot) + 1) % 3, async () => {
      await writer.update('key', () => {}, { doubleDelete: '1500ms' })
      await writer.close()
      await waitFor(() => sources.length === 2)
    })
    expect(sources).toEqual(['remote', 'local'])
  })
})
