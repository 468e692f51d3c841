import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { pipeline } from 'node:stream'
import { waitFor } from '@tierline/testkit'
import { type Fleet, testOn } from '@tierline/testkit/fixture'
import { describe, expect } from 'vitest'
import { depose } from './depose.ts'
import { healthy, LONG_TIMEOUT } from './support.ts'

const test = testOn(undefined, LONG_TIMEOUT)

/** Has a successor alone take the invalidation of `key`, from a writer that then leaves, and goes back to the old primary. */
async function failOverAndBack(fleet: Fleet, { withWitness }: { withWitness: boolean }) {
  const sentinel = await fleet.sentinel()
  const witness = await fleet.node()
  await witness.set('key', 'old')
  await sentinel.settled()
  if (!withWitness) await witness.close()
  const { handedOver, reelect } = await depose(sentinel)
  if (withWitness) await handedOver()
  const writer = await fleet.node()
  await writer.invalidate('key')
  await writer.close()
  await reelect()
  return { sentinel, witness }
}

describe.concurrent('a primary that Sentinel goes back to without having demoted it', { timeout: 60_000 }, () => {
  test('brings no value back, though every node has restarted', async ({ fleet }) => {
    await failOverAndBack(fleet, { withWitness: false })
    const [first, second] = await fleet.nodes(2)
    expect(await first.get('key')).toBeUndefined()
    await first.set('key', 'new')
    expect(await second.get('key')).toBe('new')
  })

  test('takes writes again, though its journal was sealed', async ({ fleet }) => {
    const { sentinel, witness } = await failOverAndBack(fleet, { withWitness: true })
    await waitFor(() => witness.set('other', 1).then(() => true))
    await healthy(witness)
    expect(await witness.get('key')).toBeUndefined()
    await witness.set('key', 'new')
    expect(await (await fleet.node()).get('key')).toBe('new')

    const { client } = await sentinel.primary()
    const [terms] = await client.keys('*!bus:terms:*')
    const record = await client.get(terms)
    await client.del(terms)
    await waitFor(async () => (await client.get(terms)) === record, {
      message: 'a running node to put the record back',
    })
    expect(await (await fleet.node()).get('key')).toBe('new')
  })
})

test('an address that moves to another server and back brings no value back', async ({ fleet }) => {
  const servers = await Promise.all([fleet.single(), fleet.single()])
  let target = servers[0]
  const address = createServer((socket) => pipeline(socket, connect(target.port, '127.0.0.1'), socket, () => {}))
  await once(address.listen(0, '127.0.0.1'), 'listening')
  fleet.defer(() => void address.close())
  const redis = `redis://127.0.0.1:${(address.address() as AddressInfo).port}`
  const witness = await fleet.node({ redis })
  async function moveTo(server: typeof target) {
    const left = target
    target = server
    await left.client.call('CLIENT', 'KILL', 'TYPE', 'normal')
    await waitFor(async () => {
      await witness.set('place', server.port)
      return server.client.exists(fleet.entryKey('place'))
    })
    await left.client.del(fleet.entryKey('place'))
    await healthy(witness)
  }

  await witness.set('key', 'old')
  await moveTo(servers[1])
  const writer = await fleet.node({ redis })
  await writer.invalidate('key')
  await writer.close()
  await moveTo(servers[0])
  expect(await (await fleet.node({ redis })).get('key')).toBeUndefined()
})
