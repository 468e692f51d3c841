import assert from 'node:assert/strict'
import { createCache, TierlineError } from '@tierline/core'

interface Shop {
  name: string
  opened: Date
  staff: string[]
}

async function main(): Promise<void> {
  const options = { redis: process.argv[2], prefix: process.argv[3] }
  const [a, b] = [createCache(options), createCache(options)]
  await Promise.all([a.ready(), b.ready()])
  const [shopsOnA, shopsOnB] = [a.namespace<Shop>('shop'), b.namespace<Shop>('shop')]
  const bakery: Shop = { name: 'Bakery', opened: new Date(0), staff: [] }

  const shop = await shopsOnA.getOrLoad(1, () => bakery)
  assert.deepEqual(await shopsOnB.getOrLoad(1, (): Shop => assert.fail('B should read Redis')), bakery)
  const purged = new Promise((resolve) => b.on('invalidate', (event) => resolve(event.key)))
  await shopsOnA.invalidate(1)
  assert.equal(await purged, '1')
  assert.equal(await shopsOnB.get(1), undefined)

  const double = a.wrap('double', async (value: number) => value * 2)
  const four: number = await double(2)
  assert.equal(four, 4)

  // Each of these would compile if the types had decayed to `any`.
  // @ts-expect-error: values are read-only
  assert.throws(() => shop.staff.push('x'))
  // @ts-expect-error: arguments keep their types
  await double.invalidate('2')
  // @ts-expect-error: the type of `redis` comes from the inlined bus
  assert.throws(() => createCache({ redis: true, prefix: 'x' }), TierlineError)

  await Promise.all([a.close(), b.close()])
  console.log('ok')
}

main()
