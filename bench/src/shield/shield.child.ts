import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { type RedisSettings, serve, waitFor } from '@tierline/testkit'
import { drive } from '../drive.ts'
import { liveBytes } from '../heap.ts'
import { openCache } from '../open-cache.ts'
import { keyOf, makeRows } from '../records.ts'
import { footprint } from '../redis.ts'

const HOT_KEYS = 5000
const READS_BEFORE_FLOOD = 5
const EXISTING_PROBES = 10_000
const BUILD_WITHIN_MS = 600_000

serve({
  async filter(redis: RedisSettings, capacity: number, errorRate: number, probes: number) {
    const cache = await openCache(redis)
    const [redisBefore, heapBefore] = [await footprint(redis), await liveBytes()]
    function* source(): Generator<string> {
      for (let id = 0; id < capacity; id++) yield keyOf(id)
    }
    const start = performance.now()
    const shops = cache.namespace('shop', { bloom: { capacity, errorRate, source } })
    const refused = (): number => shops.stats().bloomRejections
    await waitFor(() => shops.get(randomUUID()).then(refused), { timeout: BUILD_WITHIN_MS })
    const buildMs = performance.now() - start
    const processBytes = (await liveBytes()) - heapBefore
    const redisBytes = (await footprint(redis)).bytes - redisBefore.bytes

    const countRefused = async (count: number, keyAt: (step: number) => string): Promise<number> => {
      const before = refused()
      await drive({ lanes: 64, until: { count }, call: (step) => shops.get(keyAt(step)) })
      return refused() - before
    }
    const hidden = await countRefused(EXISTING_PROBES, (step) => keyOf(Math.floor((step * capacity) / EXISTING_PROBES)))
    assert.equal(hidden, 0, 'The filter refused keys that exist')
    const passed = probes - (await countRefused(probes, (step) => keyOf(capacity + step)))
    await cache.close()
    return { buildMs, processBytes, redisBytes, falsePositives: passed / probes }
  },

  /** The hot keys are not read during the flood, which is the hardest case for them. */
  async flood(redis: RedisSettings, count: number) {
    // Nothing expires meanwhile, so only the limit can bound what is left.
    const cache = await openCache(redis, { ttl: '1h', negativeTtl: '1h' })
    const hot = makeRows(HOT_KEYS)
    const readHot = (step: number) => cache.getOrLoad(keyOf(step % HOT_KEYS), () => hot[step % HOT_KEYS])
    await drive({ lanes: 64, until: { count: HOT_KEYS * READS_BEFORE_FLOOD }, call: readHot })
    const before = await footprint(redis)
    await drive({
      lanes: 64,
      until: { count },
      call: () => cache.getOrLoad(randomUUID(), () => undefined),
      accept: (value) => value === undefined,
    })
    assert.equal(cache.stats().loads, HOT_KEYS + count)
    const after = await footprint(redis)
    await waitFor(() => cache.health().bus === 'confirmed')
    const kept = hot.filter(({ id }) => cache.peek(keyOf(id))).length
    await cache.close()
    return { leftKeys: after.keys - before.keys, leftBytes: after.bytes - before.bytes, hot: HOT_KEYS, kept }
  },
})
