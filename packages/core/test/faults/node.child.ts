import { type Cache, type CacheOptions, createCache } from '@tierline/core'
import { type RedisSettings, redisOption, serve } from '@tierline/testkit'

const skewMs = Number(process.env.CLOCK_SKEW_MS)
if (skewMs !== 0) {
  const trueNow = Date.now
  Date.now = () => trueNow() + skewMs
  globalThis.Date = new Proxy(Date, {
    construct: (target, args) => Reflect.construct(target, args.length > 0 ? args : [Date.now()]),
  })
  Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + skewMs })
}

let cache: Cache

/** Resolves once `start` has called the function that it is given, which never returns. */
const stuckIn = (start: (hang: () => Promise<never>) => unknown) =>
  new Promise<void>((entered) => start(() => new Promise(() => entered())))

serve({
  start(settings: RedisSettings, options: CacheOptions) {
    cache = createCache({ redis: redisOption(settings), logger: { info() {}, warn() {}, error() {} }, ...options })
    return cache.ready()
  },
  /** `row` is what the origin holds. */
  read: (key: string, row: unknown, options = {}) => cache.getOrLoad(key, () => row, options),
  peek: (key: string) => cache.peek(key),
  get: (key: string) => cache.get(key),
  set: (key: string, value: unknown, options = {}) => cache.set(key, value, options),
  invalidate: (key: string, options = {}) => cache.invalidate(key, options),
  update: (key: string, options = {}) => cache.update(key, () => {}, options),
  hangInLoader: (key: string) => stuckIn((hang) => cache.getOrLoad(key, hang).catch(() => {})),
  hangInUpdate: (keys: string[]) => stuckIn((hang) => cache.update(keys, hang)),
  close: () => cache.close(),
})
