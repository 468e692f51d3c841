import { createBus } from '@tierline/invalidation-bus'
import { serve } from '@tierline/testkit'

const [redis, prefix] = process.argv.slice(2)
const bus = createBus({ redis, prefix, redisTimeout: '3s' })

serve({
  update: (key: string, doubleDelete: string) => bus.update(key, () => {}, { doubleDelete }),
  invalidate: (key: string, doubleDelete: string) => bus.invalidate(key, { doubleDelete }),
  hangInUpdate: (key: string) => new Promise<void>((entered) => bus.update(key, () => new Promise(() => entered()))),
  close: () => bus.close(),
})
