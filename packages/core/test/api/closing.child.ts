import { createCache } from '@tierline/core'
import { gate, redisOption, serve } from '@tierline/testkit'

const logger = { info() {}, warn() {}, error() {} }
let cache: ReturnType<typeof createCache>

serve({
  /** Leaves a timer of every kind pending. */
  async work(settings, prefix) {
    const origin = { concurrency: 1, ratePerSecond: 1, timeout: '1h' }
    cache = createCache(settings ? { redis: redisOption(settings), prefix, redisTimeout: '1s', logger } : {})
    await cache.ready()
    const shops = cache.namespace('shop', { origin, bloom: { capacity: 10, source: () => [1, 2] } })
    await shops.bloom.rebuild()
    const hung = gate()
    for (const key of [1, 2]) shops.getOrLoad(key, hung.wait).catch(() => {})
    await hung.reached
    await cache.update('k', () => {}, { doubleDelete: '1h' })
  },

  async finish() {
    cache.invalidate('last').catch(() => {})
    const report = await cache.close()
    // The channel to the parent would keep the process alive.
    setImmediate(() => process.disconnect())
    return report
  },
})
