import type { Item } from '@tierline/invalidation-bus/engine'
import { startRedis, waitFor } from '@tierline/testkit'
import { testOn } from '@tierline/testkit/fixture'
import { expect } from 'vitest'
import { startNode } from './engine.ts'

const test = testOn(() => startRedis())

test('lanes send in the order of their making, and one that is used meanwhile is not forgotten', async ({ fleet }) => {
  const { node } = await startNode(fleet)
  const sent: string[] = []
  const lane = (onSend = () => {}) =>
    node.dispatcher.lane<Item>({
      encode(items) {
        sent.push(items.map(({ name }) => name).join())
        onSend()
        return { command: 'TIME' }
      },
      done() {},
      fail() {},
    })
  const first = lane()
  const second = lane(() => first({ name: 'late' }))
  const third = lane()
  third({ name: 'c' })
  first({ name: 'a1' })
  second({ name: 'b' })
  first({ name: 'a2' })
  await waitFor(() => node.dispatcher.isIdle)
  expect(sent).toEqual(['a1,a2', 'b', 'c', 'late'])
})

test("one call's changes share a message, up to 128 of them", async ({ fleet }) => {
  const [{ write }, { node, heard }] = await Promise.all([startNode(fleet), startNode(fleet)])
  const { client } = fleet.deployment.servers[0]
  const listener = client.duplicate()
  fleet.defer(() => listener.disconnect())
  const sizes: number[] = []
  listener.on('message', (_channel, text) => text.includes('"del"') && sizes.push(JSON.parse(text).keys.length))
  await listener.subscribe(node.topology.links[0].channel)

  await write(...Array.from({ length: 200 }, (_, index) => ({ name: `key-${index}` })))
  await waitFor(() => heard.length === 200 && sizes.reduce((sum, size) => sum + size, 0) === 200)
  expect(sizes).toEqual([128, 72])
})
