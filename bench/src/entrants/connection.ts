import { once } from 'node:events'
import { type RedisSettings, waitFor } from '@tierline/testkit'
import { Cluster, Redis } from 'ioredis'

/** A connected ioredis client for a peer. */
export async function dial(redis: RedisSettings, enableAutoPipelining = false): Promise<Redis> {
  const options = { ...redis.options, enableAutoPipelining }
  const client = redis.kind === 'cluster' ? new Cluster(redis.nodes, options) : new Redis(options)
  await once(client, 'ready')
  return client as Redis
}

/** Opens a peer that does not say when its subscriptions are in place, and waits until Redis has them. */
export async function onceSubscribed<T>(redis: RedisSettings, channels: number, start: () => T): Promise<T> {
  const client = await dial(redis)
  const subscribes = async (): Promise<number> =>
    Number((await client.info('commandstats')).match(/^cmdstat_subscribe:calls=(\d+)/m)?.[1] ?? 0)
  const before = await subscribes()
  const started = start()
  await waitFor(async () => (await subscribes()) >= before + channels, { interval: 2 })
  client.disconnect()
  return started
}
