import { waitFor } from '../wait.ts'
import type { RedisServer } from './redis.ts'

/** A primary and its replica. */
export interface Pair {
  primary: RedisServer
  replica: RedisServer
}

export interface LossyFailover {
  /** Runs after replication is cut and before the primary is killed: whatever it writes is lost. */
  during?: () => unknown
  /** Whether the killed primary comes back as a replica before the failover resolves. Default true. */
  rejoin?: boolean
}

/** How long a deployment may take to settle, on a busy machine. */
export const SETTLING = { timeout: 45_000, interval: 25 }

/** Those of `servers` that answer and call themselves primary. */
export async function primariesAmong(servers: RedisServer[]): Promise<RedisServer[]> {
  const live = servers.filter((server) => server.responsive)
  const infos = await Promise.all(live.map((server) => server.info('replication')))
  return live.filter((_, index) => infos[index].role === 'master')
}

/** Waits until one of the two servers replicates the other, and has all that the primary held when asked. */
export function replicating(servers: RedisServer[]): Promise<Pair> {
  return waitFor(
    async () => {
      const [primary] = await primariesAmong(servers)
      const replica = servers.find((server) => server !== primary) as RedisServer
      const ahead = await primary.info('replication')
      const behind = await replica.info('replication')
      const caughtUp = Number(behind.slave_repl_offset) >= Number(ahead.master_repl_offset)
      const online = behind.master_link_status === 'up' && ahead.slave0?.includes('state=online')
      return online && caughtUp && { primary, replica }
    },
    { ...SETTLING, message: 'the replica to catch up' },
  )
}

/** A replica that cannot log in stays disconnected, while clients and sentinels still reach both servers. */
export async function cutOffFromPrimary({ client }: RedisServer): Promise<void> {
  await client.config('SET', 'masterauth', 'wrong', 'masteruser', 'nobody')
  await client.call('CLIENT', 'KILL', 'TYPE', 'master')
}

/** Cuts replication, runs `during`, and kills the primary. */
export async function killAheadOfReplica({ primary, replica }: Pair, during?: () => unknown): Promise<void> {
  try {
    await cutOffFromPrimary(replica)
    await during?.()
    await primary.kill()
  } finally {
    await replica.client.config('SET', 'masterauth', '', 'masteruser', '')
  }
}

/** Runs `build`, and stops the servers that it registered if it fails. */
export async function assemble<T>(
  build: (register: (starting: Promise<RedisServer>) => Promise<RedisServer>, stop: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const members: Promise<RedisServer>[] = []
  const stop = async (): Promise<void> => {
    await Promise.allSettled(members.map(async (member) => (await member).stop()))
  }
  const register = (starting: Promise<RedisServer>): Promise<RedisServer> => {
    members.push(starting)
    return starting
  }
  try {
    return await build(register, stop)
  } catch (error) {
    await stop()
    throw error
  }
}
