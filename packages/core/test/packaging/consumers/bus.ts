import assert from 'node:assert/strict'
import { BusError, createBus } from '@tierline/invalidation-bus'

async function main(): Promise<void> {
  const options = { redis: process.argv[2], prefix: process.argv[3] }
  const [a, b] = [createBus(options), createBus(options)]
  await Promise.all([a.ready(), b.ready()])
  const heard = new Promise<readonly string[]>((resolve) => b.on('invalidate', ({ keys }) => resolve(keys)))
  await a.invalidate('shop:1')
  assert.deepEqual(await heard, ['shop:1'])
  // @ts-expect-error: keys are strings
  await assert.rejects(a.invalidate(true), BusError)
  await Promise.all([a.close(), b.close()])
  console.log('ok')
}

main()
