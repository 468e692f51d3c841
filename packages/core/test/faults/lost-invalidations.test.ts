import type { Namespace } from '@tierline/core'
import { type RedisServer, waitFor } from '@tierline/testkit'
import { PATIENT, testOn } from '@tierline/testkit/fixture'
import { describe, expect } from 'vitest'
import { plugIn, unplug } from './link-faults.ts'
import { childNode, healthy, LONG_TIMEOUT, range } from './support.ts'

const test = testOn(undefined, LONG_TIMEOUT)

const PENDING = { code: 'INVALIDATION_PENDING' }
const TAGGED = { tags: ['tag'] }

const INVALIDATIONS: Record<string, (cache: Namespace) => Promise<unknown>> = {
  invalidate: (cache) => cache.invalidate('key'),
  invalidateTag: (cache) => cache.invalidateTag('tag'),
  clear: (cache) => cache.clear(),
  'a strict update': (cache) => cache.update('key', () => {}, { strict: true, doubleDelete: false }),
}

const gone = (cache: Namespace, key: string) => waitFor(async () => (await cache.get(key)) === undefined)

async function fillUp({ client }: RedisServer) {
  await client.config('SET', 'maxmemory-policy', 'noeviction', 'maxmemory', '1')
  await expect(client.set('anything', 1)).rejects.toThrow('OOM')
}

describe.concurrent('G6: a writer that dies', () => {
  test('inside update has its delete done by another node', async ({ fleet }) => {
    await fleet.single()
    const [writer, other] = await Promise.all([childNode(fleet), fleet.node()])
    await fleet.db.warm(other, 'key')
    await writer.request('hangInUpdate', ['key'])
    await writer.kill()
    await gone(other, 'key')
  })

  test('on a full Redis is covered, by a node that starts later', async ({ fleet }) => {
    const redis = await fleet.single()
    const writer = await childNode(fleet)
    await writer.request('set', 'key', 1)
    await fillUp(redis)
    await writer.request('hangInUpdate', ['key'])
    await writer.kill()
    expect(await redis.client.exists(fleet.entryKey('key'))).toBe(1)
    await gone(await fleet.node(), 'key')
  })
})

describe.concurrent('G6: while Redis cannot be reached', () => {
  test('more than 64 MB of pending invalidations become one clear', async ({ fleet }) => {
    await fleet.single()
    const [other, { cache, proxy }] = await Promise.all([fleet.node(), fleet.proxied()])
    await other.setMany(['k0', 'k10499', 'untouched'].map((key) => [key, 1]))
    await other.namespace('shop').set('untouched', 1)
    unplug(proxy)
    await expect(cache.invalidate(['k0', ...range(17_000, 'x'.repeat(4000)), 'k10499'])).rejects.toMatchObject(PENDING)
    expect(cache.health().pendingInvalidations).toBeLessThan(1000)
    plugIn(proxy)
    await healthy(cache)
    await Promise.all([gone(other, 'k0'), gone(other, 'k10499'), gone(other.namespace('shop'), 'untouched')])
  })
})

describe.concurrent('G6: on a full Redis', () => {
  test.for(Object.keys(INVALIDATIONS))('%s works', async (name, { fleet }) => {
    const redis = await fleet.single()
    const [writer, other] = await Promise.all([fleet.node(), fleet.node({ consistency: 'strong' })])
    await fleet.db.warm(other, 'key', TAGGED)
    await fillUp(redis)
    fleet.db.commit('key')
    await INVALIDATIONS[name](writer)
    expect(await fleet.db.read(other, 'key', TAGGED)).toBe(2)
    expect(await fleet.db.read(await fleet.node(), 'key', TAGGED)).toBe(2)
  })

  test('set names the cause and the way out, and the old value is gone', async ({ fleet }) => {
    const redis = await fleet.single()
    const [writer, other] = await Promise.all([fleet.node(), fleet.node()])
    await fleet.db.warm(other, 'key')
    await fleet.db.warm(writer, 'key')
    await fillUp(redis)
    const refusal = { code: 'REDIS_UNAVAILABLE', message: expect.stringMatching(/more memory/) }
    await expect(writer.set('key', 2)).rejects.toMatchObject(refusal)
    await gone(other, 'key')
    await expect(writer.set('other', 2, { tags: ['unseen'] })).rejects.toMatchObject(refusal)
  })

  test('a hot key is still absorbed by L1, and follows invalidations', async ({ fleet }) => {
    const redis = await fleet.single()
    await fillUp(redis)
    const [writer, reader] = await fleet.nodes(2, PATIENT)
    for (let count = 0; count < 100; count++) await fleet.db.read(reader, 'key')
    expect(fleet.db.loads).toBeLessThan(5)
    fleet.db.commit('key')
    await writer.invalidate('key')
    await waitFor(async () => (await fleet.db.read(reader, 'key')) === 2)
  })
})
