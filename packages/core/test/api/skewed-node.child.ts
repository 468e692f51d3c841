import { createCache } from '@tierline/core'
import { redisOption, serve } from '@tierline/testkit'

const skewMs = Number(process.argv[2])
const trueNow = Date.now
Date.now = () => trueNow() + skewMs
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
})
Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + skewMs })

let cache: ReturnType<typeof createCache>

serve({
  async start(settings, options) {
    cache = createCache({ ...options, redis: redisOption(settings) })
    await cache.ready()
    return Date.now()
  },
  get: (key) => cache.get(key),
  set: (key, value, options) => cache.set(key, value, options),
  update: (key) => cache.update(key, () => {}),
})
