import { createKeyv as createRedisKeyv } from '@keyv/redis'
import { RedisMessageProvider } from '@qified/redis'
import type { Key } from '@tierline/core'
import { Cacheable, createKeyv, type KeyvCacheableMemory } from 'cacheable'
import type { Row } from '../records.ts'
import { onceSubscribed } from './connection.ts'
import { type Open, TTL_MS } from './entrant.ts'

/**
 * Memory without cloning, Redis, and sync over Redis Pub/Sub. `nonBlocking` stays off: with it a write resolves
 * before Redis has it, so the number of writes in flight has no limit.
 */
export const open: Open = async ({ redis, l1Entries, origin }) => {
  if (redis.kind !== 'single') throw new Error('cacheable is only wired for a single Redis')
  const uri = `redis://${redis.options.host}:${redis.options.port}`
  const primary = createKeyv({ lruSize: l1Entries, useClone: false, storeHashSize: 1 })
  primary.useKeyPrefix = false
  const secondary = createRedisKeyv(uri)
  const qified = new RedisMessageProvider({ uri })
  const cache = await onceSubscribed(
    redis,
    2,
    () => new Cacheable({ primary, secondary, ttl: TTL_MS, sync: { qified: qified as never } }),
  )
  await cache.get('connect')
  const memory = primary.store as KeyvCacheableMemory
  const read = (key: Key): Promise<Row | undefined> => cache.getOrSet(key as string, () => origin.load(key))
  return {
    read,
    async readMany(keys) {
      const rows = await cache.getMany<Row>(keys as string[])
      return rows.includes(undefined) ? Promise.all(rows.map((row, index) => row ?? read(keys[index]))) : rows
    },
    set: (key, row) => cache.set(key as string, row),
    invalidate: (key) => cache.delete(key as string),
    peek: (key) => memory.getStore(memory.namespace).get<{ value: Row }>(key as string)?.value,
    close: () => cache.disconnect(),
  }
}
