import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Cache, CacheOptions } from '@tierline/core'
import { type RedisSettings, serve, waitFor } from '@tierline/testkit'
import { drive } from '../drive.ts'
import { openCache } from '../open-cache.ts'
import { keyOf, makeRows } from '../records.ts'

/** Milliseconds on a clock that all processes of a machine share. */
const now = (): number => Number(process.hrtime.bigint()) / 1e6

const [row] = makeRows(1)
const caches: Cache[] = []
let heardAt: number[] = []

const keysUpTo = (count: number): string[] => Array.from({ length: count }, (_, id) => keyOf(id))

serve({
  async open(redis: RedisSettings, consistency: CacheOptions['consistency']) {
    caches.push(await openCache(redis, { consistency }))
  },
  async close() {
    await Promise.all(caches.splice(0).map((cache) => cache.close()))
  },
  /** Puts the keys in the L1 of every node here. */
  async hold(count: number) {
    const keys = keysUpTo(count)
    for (const cache of caches) {
      await waitFor(async () => {
        await cache.getOrLoadMany(keys, (missing) => new Map(missing.map((key) => [key, row])))
        return keys.every((key) => cache.peek(key))
      })
    }
  },
  /** Resolves once no node here holds any of the keys. */
  async purged(count: number) {
    const keys = keysUpTo(count)
    await waitFor(() => caches.every((cache) => keys.every((key) => cache.peek(key) === undefined)))
    assert(
      caches.every((cache) => cache.health().bus === 'confirmed'),
      'A node lost its bus',
    )
  },
  listen() {
    heardAt = []
    caches[0].on('invalidate', () => heardAt.push(now()))
  },
  heard: (count: number) => waitFor(() => heardAt.length === count && heardAt),
  /** Invalidates each key on an idle bus, and gives the time of each call. */
  async invalidateEach(count: number) {
    const calledAt: number[] = []
    for (const key of keysUpTo(count)) {
      await sleep(3)
      calledAt.push(now())
      await caches[0].invalidate(key)
    }
    return calledAt
  },
  /** Sets each key, and gives how long each call took. */
  async setEach(count: number) {
    const took: number[] = []
    for (const key of keysUpTo(count)) {
      const start = now()
      await caches[0].set(key, row)
      took.push(now() - start)
    }
    return took
  },
  async setsPerSecond(lanes: number, ms: number) {
    const keys = keysUpTo(1000)
    const start = now()
    const done = await drive({ lanes, until: { ms }, call: (step) => caches[0].set(keys[step % keys.length], row) })
    return (done / (now() - start)) * 1000
  },
})
