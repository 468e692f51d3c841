import { randomUUID } from 'node:crypto'
import { type Cache, type CacheOptions, createCache } from '@tierline/core'
import { type RedisServer, startRedis } from '@tierline/testkit'
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest'

export const silent = { info() {}, warn() {}, error() {} }

/** Starts one Redis for the file. The nodes of one test share a prefix, and are closed after it. */
export function useNodes() {
  let redis: RedisServer
  let prefix: string
  const open: Cache[] = []
  beforeAll(async () => {
    redis = await startRedis()
  })
  beforeEach(() => {
    prefix = randomUUID()
  })
  afterEach(() => Promise.all(open.splice(0).map((cache) => cache.close())))
  afterAll(() => redis?.stop())

  const options = () => ({ redis: redis.url, prefix, logger: silent })
  const create = (extra?: CacheOptions) => {
    const cache = createCache({ ...options(), ...extra })
    open.push(cache)
    return cache
  }
  const start = async (extra?: CacheOptions) => {
    const cache = create(extra)
    await cache.ready()
    return cache
  }
  return { options, create, start, redis: () => redis }
}
