import assert from 'node:assert/strict'
import type { Cache } from '@tierline/core'
import { type RedisSettings, serve, waitFor } from '@tierline/testkit'
import { drive, type Load } from '../drive.ts'
import { liveBytes } from '../heap.ts'
import { openCache } from '../open-cache.ts'
import { keyOf, seeded } from '../records.ts'
import { KINDS } from './kinds.ts'

const BATCH = 100

const batchOf = (index: number): number[] => Array.from({ length: BATCH }, (_, offset) => index * BATCH + offset)

async function nanosPerStep<Result>(load: Load<Result>): Promise<number> {
  const start = performance.now()
  const done = await drive(load)
  return ((performance.now() - start) * 1e6) / done
}

/** What the cache believes it holds after `fill`, and what the process grew by. */
async function weigh(cache: Cache, fill: () => Promise<unknown>): Promise<{ estimated: number; real: number }> {
  const before = await liveBytes()
  await fill()
  const real = (await liveBytes()) - before
  return { estimated: cache.stats().l1Bytes, real }
}

serve({
  /** Fills L1 with small numbers, which take no memory of their own, then times it while it is full. */
  async scale(redis: RedisSettings, entries: number, ms: number) {
    const before = await liveBytes()
    const cache = await openCache(redis, { ttl: '1h', l1: { maxEntries: entries, maxBytes: 2 ** 32 } })
    const fill = (index: number) => cache.setMany(batchOf(index).map((id) => [keyOf(id), id]))
    await drive({ lanes: 4, until: { count: entries / BATCH }, call: fill })
    const bytesPerEntry = ((await liveBytes()) - before) / entries
    assert.equal(cache.stats().l1Entries, entries)

    const ids = seeded(1).shuffle(Array.from({ length: entries }, (_, id) => id))
    const keys = ids.map(keyOf)
    const hit: Load<unknown> = {
      lanes: 1,
      until: { count: Math.max(entries, ms * 1000) },
      call: (step) => cache.getOrLoad(keys[step % entries], () => -1),
      accept: (value, step) => value === ids[step % entries],
    }
    await waitFor(() => cache.health().bus === 'confirmed')
    await drive(hit)
    const { l2Hits } = cache.stats()
    const hitNanos = await nanosPerStep(hit)
    // A long pause for garbage collection can outlast `maxStaleness`, and rightly sends a few reads to Redis.
    assert(cache.stats().l2Hits - l2Hits <= entries / 100, 'L1 hits went to Redis')

    const warmThenTime = async (call: (step: number) => Promise<unknown>): Promise<number> => {
      const from = await drive({ lanes: 64, until: { ms }, call })
      return nanosPerStep({ lanes: 64, until: { ms }, from, call })
    }
    const setNanos = await warmThenTime((step) => cache.set(keys[step % entries], step))
    const missNanos = await warmThenTime((step) => cache.getOrLoad(keyOf(entries + step), () => step))
    assert(cache.stats().evictions > 0, 'A full L1 took new keys without evicting')
    await cache.close()
    return { bytesPerEntry, hitNanos, setNanos, missNanos }
  },

  /** Fills one node past `maxBytes` by writing, and another by reading from Redis. */
  async weights(redis: RedisSettings, kind: string, maxBytes: number) {
    const l1 = { maxBytes, maxEntries: 1_000_000 }
    const writer = await openCache(redis, { l1 })
    let batches = 0
    const written = await weigh(writer, async () => {
      while (writer.stats().evictions === 0) {
        const values = KINDS[kind](BATCH, batches)
        await writer.setMany(batchOf(batches++).map((id, index) => [keyOf(id), values[index]]))
      }
    })
    const reader = await openCache(redis, { l1 })
    const read = await weigh(reader, () =>
      drive({ lanes: 1, until: { count: batches }, call: (index) => reader.getMany(batchOf(index).map(keyOf)) }),
    )
    assert.equal(reader.stats().l2Hits, batches * BATCH)
    await Promise.all([writer.close(), reader.close()])
    return { written, read }
  },
})
