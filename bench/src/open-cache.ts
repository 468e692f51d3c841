import { type Cache, type CacheOptions, createCache } from '@tierline/core'
import { type RedisSettings, redisOption } from '@tierline/testkit'

/** A connected node of Tierline, on its defaults but for `options`. */
export async function openCache(redis: RedisSettings, options?: CacheOptions): Promise<Cache> {
  if (!import.meta.resolve('@tierline/core').includes('/dist/')) throw new Error('Tierline must run from its build')
  const cache = createCache({ redis: redisOption(redis), prefix: 'bench', ...options })
  await cache.ready()
  return cache
}
