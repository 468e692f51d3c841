import { connect, type Deployment, type RedisSettings, startCluster, startRedis } from '@tierline/testkit'
import type { Redis } from 'ioredis'
import { type Defer, fork, withCleanup } from './fork.ts'

/** Starts a Redis for one benchmark. */
export async function deploy(defer: Defer, cluster = false): Promise<Deployment> {
  const deployment = await (cluster ? startCluster() : startRedis())
  defer(() => deployment.stop())
  return deployment
}

/** Reads INFO from some servers, and gives a way to sum a field over them. */
export async function readInfo(servers: Redis[], section: string): Promise<(field: string) => number> {
  const texts = await Promise.all(servers.map((server) => server.info(section)))
  return (field) => texts.reduce((sum, text) => sum + Number(text.match(new RegExp(`^${field}:(.*)`, 'm'))?.[1]), 0)
}

/** Calls one handler in a new process, with the settings of a new Redis before `args`. */
export function measureAlone<T>(script: URL, method: string, ...args: unknown[]): Promise<T> {
  return withCleanup(async (defer) => {
    const { settings } = await deploy(defer)
    return (await fork(script, defer)).request<T>(method, settings, ...args)
  })
}

/** The keys in a single Redis, and the memory that it uses for data. */
export async function footprint(redis: RedisSettings): Promise<{ keys: number; bytes: number }> {
  const client = connect(redis) as Redis
  const [keys, memory] = await Promise.all([client.dbsize(), readInfo([client], 'memory')])
  client.disconnect()
  return { keys, bytes: memory('used_memory') - memory('mem_clients_normal') }
}
