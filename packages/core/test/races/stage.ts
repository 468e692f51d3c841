import { randomUUID } from 'node:crypto'
import { type CacheOptions, createCache } from '@tierline/core'
import { pino } from 'pino'
import { onTestFinished } from 'vitest'

/** Returns a way to start nodes that share a prefix of their own, and are closed when the test ends. */
export function fleet(shared: CacheOptions) {
  const prefix = randomUUID()
  const start = async (options: CacheOptions = {}) => {
    // A busy machine must not pass for a silent Redis.
    const cache = createCache({ prefix, redisTimeout: '10s', logger: pino({ level: 'silent' }), ...shared, ...options })
    onTestFinished(async () => void (await cache.close()))
    await cache.ready()
    return cache
  }
  return Object.assign(start, { prefix })
}

/** Stops a server or proxy when the test ends. */
export async function owned<T extends { stop(): Promise<void> }>(starting: Promise<T>): Promise<T> {
  const started = await starting
  onTestFinished(() => started.stop())
  return started
}
