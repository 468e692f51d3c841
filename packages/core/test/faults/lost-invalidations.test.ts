import { setTimeout as sleep } from 'node:timers/promises'
import type { Namespace } from '@tierline/core'
import { type RedisServer, waitFor } from '@tierline/testkit'
import { describe, expect } from 'vitest'
import { plugIn, unplug } from './link-faults.ts'
import { expectFreshWithinBound, flushed, healthy, range, test, timed } from './world.ts'

const PENDING = { code: 'INVALIDATION_PENDING' }
const TAGGED = { tags: ['tag'] }

const INVALIDATIONS: Record<string, (cache: Namespace) => Promise<unknown>> = {
  invalidate: (cache) => cache.invalidate('key'),
  set: (cache) => cache.set('key', 2),
  invalidateTag: (cache) => cache.invalidateTag('tag'),
  clear: (cache) => cache.clear(),
  'a strict update': (cache) => cache.update('key', () => {}, { strict: true, doubleDelete: false }),
}

const gone = (cache: Namespace, key: string) => timed(() => waitFor(async () => (await cache.get(key)) === undefined))

async function fillUp({ client }: RedisServer) {
  await client.config('SET', 'maxmemory-policy', 'noeviction', 'maxmemory', '1')
  await expect(client.set('anything', 1)).rejects.toThrow('OOM')
}

describe.concurrent('G6: a writer that dies', () => {
  test('inside update has its delete done by another node within 5 s', async ({ world, annotate }) => {
    const redis = await world.single()
    const [writer, other] = await Promise.all([world.child(redis), world.node(redis)])
    await world.warm(other, 'key')
    await writer.request('hangInUpdate', ['key'])
    await writer.kill()
    const { ms } = await gone(other, 'key')
    await annotate(`deleted after ${ms} ms`)
    expect(ms).toBeLessThan(5000)
    await waitFor(async () => (await redis.client.keys('*due')).length === 0)
  })

  test('before its second delete has that done by another node within 5 s', async ({ world }) => {
    const redis = await world.single()
    const [writer, other] = await Promise.all([world.child(redis), world.node(redis)])
    await writer.request('update', 'key', { doubleDelete: '1s' })
    await writer.kill()
    await world.warm(other, 'key')
    expect((await gone(other, 'key')).ms).toBeLessThan(5000)
  })

  test('late in a long update is still covered', async ({ world }) => {
    const redis = await world.single()
    const [writer, other] = await Promise.all([world.child(redis), world.node(redis)])
    await writer.request('hangInUpdate', ['key'])
    await sleep(4000)
    await world.warm(other, 'key')
    await writer.kill()
    expect((await gone(other, 'key')).ms).toBeLessThan(5000)
  })

  test('on a full Redis is covered, by a node that starts later', async ({ world }) => {
    const redis = await world.single()
    const writer = await world.child(redis)
    await writer.request('set', 'key', 1)
    await fillUp(redis)
    await writer.request('hangInUpdate', ['key'])
    await writer.kill()
    const other = await world.node(redis)
    expect(await redis.client.exists(world.entryKey('key'))).toBe(1)
    expect((await gone(other, 'key')).ms).toBeLessThan(5000)
  })

  test('on Cluster has its keys deleted on every shard', async ({ world }) => {
    const cluster = await world.cluster()
    const [writer, other] = await Promise.all([world.child(cluster), world.node(cluster)])
    const keys = range(30)
    await other.setMany(keys.map((key) => [key, 1]))
    await writer.request('hangInUpdate', keys)
    await writer.kill()
    const { ms } = await timed(() => Promise.all(keys.map((key) => gone(other, key))))
    expect(ms).toBeLessThan(5000)
  })
})

describe.concurrent('G6: while Redis cannot be reached', () => {
  test.for(Object.keys(INVALIDATIONS))(
    '%s rejects, holds locally, and is retried before the node reads L2 again',
    async (name, { world }) => {
      const redis = await world.single()
      const [other, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
      await world.warm(cache, 'key', TAGGED)
      await world.warm(other, 'key', TAGGED)
      unplug(link)
      world.db.commit('key')
      await expect(INVALIDATIONS[name](cache)).rejects.toMatchObject(PENDING)
      expect(cache.health()).toMatchObject({ status: 'degraded', pendingInvalidations: 1 })

      const seen = new Set()
      cache.on('health', async () => seen.add(await cache.get('key')))
      plugIn(link)
      const { ms } = await timed(async () => {
        for (; (await other.get('key')) === 1; await sleep(1)) seen.add(await cache.get('key'))
      })
      expect(ms).toBeLessThan(2000)
      await healthy(cache)
      expect(seen).not.toContain(1)
      expect(await world.db.read(cache, 'key')).toBe(2)
    },
  )

  test('update returns its result and emits an event, or with strict rejects carrying it', async ({ world }) => {
    const { cache, link } = await world.proxied(await world.single())
    const events: unknown[] = []
    cache.on('invalidationPending', (event) => events.push(event))
    unplug(link)
    expect(await cache.update('a', () => 'committed')).toBe('committed')
    expect(events).toMatchObject([{ pending: 1, error: PENDING }])
    const strict = cache.update('b', () => 'committed', { strict: true })
    await expect(strict).rejects.toMatchObject({ ...PENDING, result: 'committed' })
    const failure = new Error('constraint violated')
    await expect(cache.update('c', () => Promise.reject(failure), { strict: true })).rejects.toBe(failure)
  })

  test('an invalidation whose reply is lost rejects, rather than hang or claim success', async ({ world }) => {
    const { cache, link } = await world.proxied(await world.single())
    link.blackhole({ direction: 'replies' })
    await expect(cache.invalidate('key')).rejects.toMatchObject(PENDING)
    await healthy(cache)
  })

  test('more than 10,000 pending invalidations become one clear', async ({ world }) => {
    const redis = await world.single()
    const [other, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    await other.setMany(['k0', 'k10499', 'untouched'].map((key) => [key, 1]))
    await other.namespace('shop').set('untouched', 1)
    unplug(link)
    await expect(cache.invalidate(range(10_500))).rejects.toMatchObject(PENDING)
    expect(cache.health().pendingInvalidations).toBeLessThan(1000)
    plugIn(link)
    await healthy(cache)
    await Promise.all([gone(other, 'k0'), gone(other, 'k10499'), gone(other.namespace('shop'), 'untouched')])
  })

  test('a set that timed out and reaches Redis late does not outlive newer data', async ({ world }) => {
    const redis = await world.single()
    const [other, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    await cache.set('key', 'first')
    const deliver = link.stall({ direction: 'requests', only: 'command', later: false })
    await expect(cache.set('key', 'late')).rejects.toMatchObject(PENDING)
    await healthy(cache)
    // Its writer has repaired the key and is gone, so only Redis itself can refuse the late value.
    await sleep(1500)
    await cache.close()
    await other.set('key', 'newer')
    const arrived = new Promise((resolve) => other.on('invalidate', resolve))
    deliver()
    await arrived
    expect(await (await world.node(redis)).get('key')).not.toBe('late')
  })

  test('a set that timed out is not sent again after a reconnect', async ({ world }) => {
    const redis = await world.single()
    const [other, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    await cache.set('key', 'first')
    link.blackhole()
    await expect(cache.set('key', 'late')).rejects.toMatchObject(PENDING)
    await other.set('key', 'newer')
    await healthy(cache)
    expect([await cache.get('key'), await other.get('key')]).not.toContain('late')
  })
})

describe.concurrent('G6: on a full Redis', () => {
  test.for(['invalidate', 'invalidateTag', 'clear', 'a strict update'])('%s works', async (name, { world }) => {
    const redis = await world.single()
    const [writer, other] = await Promise.all([world.node(redis), world.node(redis, { consistency: 'strong' })])
    await world.warm(other, 'key', TAGGED)
    await fillUp(redis)
    world.db.commit('key')
    await INVALIDATIONS[name](writer)
    expect(await world.db.read(other, 'key', TAGGED)).toBe(2)
    expect(await world.db.read(await world.node(redis), 'key', TAGGED)).toBe(2)
  })

  test('set names the cause and the way out, and the old value is gone', async ({ world }) => {
    const redis = await world.single()
    const [writer, other] = await Promise.all([world.node(redis), world.node(redis)])
    await world.warm(other, 'key')
    await world.warm(writer, 'key')
    await fillUp(redis)
    const refusal = { code: 'REDIS_UNAVAILABLE', message: expect.stringMatching(/more memory/) }
    await expect(writer.set('key', 2)).rejects.toMatchObject(refusal)
    await gone(other, 'key')
    await expect(writer.set('other', 2, { tags: ['unseen'] })).rejects.toMatchObject(refusal)
  })

  test('a hot key is still absorbed by L1, and follows invalidations', async ({ world }) => {
    const redis = await world.single()
    await fillUp(redis)
    const [writer, reader] = await Promise.all([world.node(redis), world.node(redis)])
    for (let count = 0; count < 100; count++) await world.db.read(reader, 'key')
    expect(world.db.loads).toBeLessThan(5)
    world.db.commit('key')
    await writer.invalidate('key')
    await expectFreshWithinBound(() => world.db.read(reader, 'key'), 2)
  })
})

describe.concurrent('close', () => {
  test.for(['up', 'killed', 'frozen'])(
    'with timers pending and Redis %s reports what remains, and the process exits by itself',
    async (state, { world }) => {
      const redis = await world.single()
      const child = await world.child(redis, { redisTimeout: state === 'up' ? '3s' : undefined })
      await child.request('hangInLoader', 'loading')
      await child.request('update', 'booked', { doubleDelete: '1h' })
      if (state !== 'up') {
        await (state === 'killed' ? redis.kill() : redis.freeze())
        await expect(child.request('invalidate', 'key')).rejects.toMatchObject(PENDING)
      }
      const { value, ms } = await timed(() => child.request('close'))
      expect(value).toEqual({ pendingInvalidations: state === 'up' ? 0 : 1 })
      expect(ms).toBeLessThan(3500)
      child.process.disconnect()
      await waitFor(() => child.process.exitCode !== null)
    },
  )

  test('delivers pending invalidations if Redis returns within 2 s', async ({ world }) => {
    const redis = await world.single()
    const [other, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    await world.warm(other, 'key')
    unplug(link)
    await expect(cache.invalidate('key')).rejects.toMatchObject(PENDING)
    const closing = cache.close()
    plugIn(link)
    expect(await closing).toEqual({ pendingInvalidations: 0 })
    await gone(other, 'key')
  })

  test('leaves a booked second delete to the other nodes', async ({ world }) => {
    const redis = await world.single()
    const [writer, other] = await Promise.all([world.node(redis), world.node(redis)])
    await writer.update('key', () => {}, { doubleDelete: '1500ms' })
    await writer.close()
    await world.db.read(other, 'key')
    await flushed(other)
    expect(await other.get('key')).toBe(1)
    await gone(other, 'key')
  })
})
