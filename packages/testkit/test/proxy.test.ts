import { once } from 'node:events'
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest'
import { connect, type FaultProxy, gate, type RedisServer, startProxy, startRedis, waitFor } from '../src/index.ts'

let redis: RedisServer
let proxy: FaultProxy
let commands: ReturnType<typeof connect>
let subscriber: ReturnType<typeof connect>
let messages: string[]

beforeAll(async () => {
  redis = await startRedis()
})
afterAll(() => redis.stop())

beforeEach(async () => {
  await redis.client.flushall()
  proxy = await startProxy(redis.port)
  commands = connect(proxy.settings)
  subscriber = connect(proxy.settings)
  messages = []
  subscriber.on('message', (_, message) => messages.push(message))
  await Promise.all([commands.ping(), subscriber.subscribe('news')])
})
afterEach(() => {
  commands.disconnect()
  subscriber.disconnect()
  return proxy.stop()
})

test('a stalled subscriber gets its messages in order afterwards, while commands go on', async () => {
  const heal = proxy.stall({ only: 'subscriber' })
  for (const message of ['1', '2']) await commands.publish('news', message)
  await commands.ping()
  expect(messages).toEqual([])
  heal()
  await waitFor(() => messages.length === 2)
  expect(messages).toEqual(['1', '2'])
})

test('a gate holds the reply to a chosen request, which Redis has already run', async () => {
  const held = gate()
  proxy.holdReplies(held, { after: 'chosen' })
  await commands.set('other', '1')
  let answered = false
  const reply = commands.set('chosen', '1').then(() => {
    answered = true
  })
  await held.reached
  expect([await redis.client.get('chosen'), answered]).toEqual(['1', false])
  held.open()
  await reply
})

test('a half-open connection hears neither messages nor a close', async () => {
  proxy.blackhole({ only: 'subscriber' })
  await commands.publish('news', 'lost')
  await commands.call('CLIENT', 'KILL', 'TYPE', 'pubsub')
  proxy.resume()
  await commands.ping()
  expect([messages, subscriber.status]).toEqual([[], 'ready'])
})

test('a cut client stays away while it is refused', async () => {
  proxy.refuse()
  proxy.cut({ only: 'command' })
  for (const _ of [1, 2]) await new Promise((resolve) => commands.once('reconnecting', resolve))
  expect([proxy.connections({ only: 'command' }), proxy.connections()]).toEqual([0, 1])
  proxy.accept()
  await once(commands, 'ready')
})

test('a delayed request is overtaken by a direct one', async () => {
  proxy.delay(300, { direction: 'requests' })
  const seen = new Promise((resolve) => proxy.onRequest(resolve))
  const delayed = commands.rpush('order', 'delayed')
  await seen
  await redis.client.rpush('order', 'direct')
  await delayed
  expect(await redis.client.lrange('order', 0, -1)).toEqual(['direct', 'delayed'])
})

test('waitFor gives up on a condition that hangs', async () => {
  await expect(waitFor(() => new Promise(() => {}), { timeout: 20, message: 'Godot' })).rejects.toThrow(/Godot/)
})
