import { setTimeout as sleep } from 'node:timers/promises'
import { gate, waitFor } from '@tierline/testkit'
import { describe, expect } from 'vitest'
import { LINK_FAULTS, plugIn, unplug } from './link-faults.ts'
import { startTraffic } from './traffic.ts'
import { expectFreshWithinBound, flushed, healthy, MAX_STALENESS, range, test, timed } from './world.ts'

describe.concurrent('G3: a node follows an invalidation within maxStaleness', () => {
  test('when readers and writers race for 10 s while links are cut and stalled', async ({ world }) => {
    const redis = await world.single()
    const nodes = await Promise.all([0, 1, 2].map(() => world.proxied(redis)))
    const faults = Object.values(LINK_FAULTS)
    const caches = nodes.map(({ cache }) => cache)
    const traffic = startTraffic(world.db, caches, range(20))
    for (const [round, fault] of faults.entries()) {
      const { link } = nodes[round % nodes.length]
      fault(link)
      await sleep(10_000 / faults.length)
      plugIn(link)
    }
    const report = await traffic.stop()
    expect(report.errors).toEqual([])
    expect(report.staleReads).toBeGreaterThan(0)
    expect(report.worstStalenessMs).toBeLessThanOrEqual(MAX_STALENESS)
  })

  test.for(Object.keys(LINK_FAULTS))('when %s', async (fault, { world }) => {
    const { db } = world
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    const shops = cache.namespace('shop')
    await world.warm(cache, 'key')
    await world.warm(cache, 'tagged', { tags: ['tag'] })
    await world.warm(cache, 'revalidated', { staleWhileRevalidate: '1h' })
    await world.warm(shops, 'cleared')
    const readAll = () =>
      Promise.all([
        db.read(cache, 'key'),
        db.read(cache, 'tagged', { tags: ['tag'] }),
        db.read(cache, 'revalidated', { staleWhileRevalidate: '1h' }),
        db.read(shops, 'cleared'),
      ])

    LINK_FAULTS[fault](link)
    db.commit('key', 'tagged', 'revalidated', 'cleared')
    await Promise.all([
      writer.invalidate(['key', 'revalidated']),
      writer.invalidateTag('tag'),
      writer.namespace('shop').clear(),
    ])
    await expectFreshWithinBound(readAll, [2, 2, 2, 2])
    plugIn(link)
    await healthy(cache)
    expect(await readAll()).toEqual([2, 2, 2, 2])
  })

  test('when it reconnects at once, and is not read until it is confirmed again', async ({ world }) => {
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    await world.warm(cache, 'key')
    const gaps: string[] = []
    cache.on('gap', ({ reason }) => gaps.push(reason))
    unplug(link)
    world.db.commit('key')
    await writer.invalidate('key')
    plugIn(link)
    await sleep(MAX_STALENESS)
    await healthy(cache)
    expect(cache.peek('key')).toBeUndefined()
    expect(await world.db.read(cache, 'key')).toBe(2)
    expect(gaps).not.toEqual([])
  })

  test('when Redis drops its subscriber for a full output buffer', async ({ world }) => {
    const redis = await world.single({ args: ['--client-output-buffer-limit', 'pubsub 16kb 0 0'] })
    const [writer, reader] = await Promise.all([world.node(redis), world.node(redis)])
    await world.warm(reader, 'key')
    const dropped = new Promise((resolve) => reader.on('gap', resolve))
    world.db.commit('key')
    await writer.invalidate(['key', ...range(100, 'x'.repeat(1000))])
    await dropped
    await expectFreshWithinBound(() => world.db.read(reader, 'key'), 2)
  })

  test('when its process was paused, even on the first read after it wakes', async ({ world }) => {
    const redis = await world.single()
    const [writer, reader] = await Promise.all([world.node(redis), world.child(redis)])
    await waitFor(async () => (await reader.request('read', 'key', 1)) && reader.request('peek', 'key'))
    await reader.request('get', 'never-stored')
    reader.freeze()
    const reads = Promise.all([reader.request('peek', 'key'), reader.request('read', 'key', 2)])
    await writer.invalidate('key')
    await sleep(MAX_STALENESS)
    reader.thaw()
    expect(await reads).toEqual([undefined, 2])
  })

  test("on Cluster, when one shard's subscriber alone goes silent", async ({ world }) => {
    const { db } = world
    const cluster = await world.cluster()
    const [writer, { cache, link }] = await Promise.all([world.node(cluster), world.proxied(cluster)])
    const keys = range(18)
    const tagged = range(18, 'tagged')
    const readAll = () =>
      Promise.all([
        ...keys.map((key) => db.read(cache, key)),
        ...tagged.map((key) => db.read(cache, key, { tags: [key] })),
      ])
    await readAll()
    await flushed(cache)
    link.stall({ only: 'subscriber', server: (await cluster.primary(1)).port })
    db.commit(...keys, ...tagged)
    await Promise.all([writer.invalidate(keys), writer.invalidateTag(tagged)])
    await expectFreshWithinBound(readAll, Array(36).fill(2))
    expect(cache.health()).toMatchObject({ status: 'degraded', bus: 'unconfirmed' })
  })

  test('and a late reader does not join a load whose invalidation the node missed', async ({ world }) => {
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    const slow = await world.db.pausedRead(cache, 'key')
    link.blackhole({ only: 'subscriber', later: true })
    world.db.commit('key')
    await writer.invalidate('key')
    await sleep(MAX_STALENESS)
    const late = world.db.read(cache, 'key')
    await slow.finish()
    expect(await late).toBe(2)
    expect(await world.db.read(cache, 'key')).toBe(2)
    expect(await world.db.read(writer, 'key')).toBe(2)
  })

  test('and its Bloom filter lets through a key whose message it missed', async ({ world }) => {
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis)])
    const bloom = { capacity: 1000, source: () => ['old'] }
    const [adding, shops] = [writer, cache].map((node) => node.namespace('shop', { bloom }))
    const rejects = async (key: string) => (await world.db.read(shops, key)) === undefined
    let probe = 0
    await waitFor(() => rejects(`missing${probe++}`))
    link.blackhole({ only: 'subscriber' })
    await adding.bloom.add('new')
    await expectFreshWithinBound(() => world.db.read(shops, 'new'), 1)
    await waitFor(() => rejects(`missing${probe++}`))
    await shops.invalidate('unrelated')
    expect(await world.db.read(shops, 'new')).toBe(1)
  })

  test('but for staleIfError, which a node that is cut off may still use', async ({ world }) => {
    const { cache, link } = await world.proxied(await world.single(), { staleIfError: '1h' })
    await world.warm(cache, 'key')
    unplug(link)
    await sleep(MAX_STALENESS)
    expect(await cache.getOrLoad('key', () => Promise.reject(new Error('origin down')))).toBe(1)
    expect(cache.stats().staleHits).toBe(1)
  })
})

describe.concurrent('G1 and G2 on a slow link', () => {
  test("an L2 reply that is delayed until after the invalidation's message is not kept", async ({ world }) => {
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([
      world.node(redis),
      world.proxied(redis, { redisTimeout: '3s' }),
    ])
    await world.warm(writer, 'wanted')
    await world.warm(cache, 'other')
    const reply = gate()
    link.holdReplies(reply, { after: 'wanted' })
    const early = world.db.read(cache, 'wanted')
    await reply.reached
    const heard = new Promise((resolve) => cache.on('invalidate', resolve))
    world.db.commit('wanted')
    await writer.invalidate('wanted')
    await heard
    reply.open()
    await early
    expect(cache.peek('wanted')).not.toBe(1)
    expect(await world.db.read(cache, 'wanted')).toBe(2)
  })

  test("a read while the node's own delete is on its way does not bring the old value back", async ({ world }) => {
    const { cache, link } = await world.proxied(await world.single(), { redisTimeout: '3s' })
    await world.warm(cache, 'key')
    const heal = link.stall({ direction: 'requests' })
    world.db.commit('key')
    const racing = [cache.invalidate('key'), world.db.read(cache, 'key')]
    heal()
    await Promise.all(racing)
    expect(cache.peek('key')).not.toBe(1)
    expect(await world.db.read(cache, 'key')).toBe(2)
  })
})

describe.concurrent('G4 under faults', () => {
  test('another node takes over within 5 s of the loading process being killed', async ({ world, annotate }) => {
    const redis = await world.single()
    const [holder, ...others] = await Promise.all([world.child(redis), world.node(redis), world.node(redis)])
    await holder.request('hangInLoader', 'key')
    const reads = Promise.all(others.map((node) => world.db.read(node, 'key')))
    await holder.kill()
    const { value, ms } = await timed(() => reads)
    await annotate(`took over after ${ms} ms`)
    expect({ value, loads: world.db.loads }).toEqual({ value: [1, 1], loads: 1 })
    expect(ms).toBeLessThan(5000)
  })

  test('a waiter that misses the wake-up message still gets the one load', async ({ world }) => {
    const redis = await world.single()
    const [holder, { cache, link }] = await Promise.all([
      world.node(redis),
      world.proxied(redis, { redisTimeout: '3s' }),
    ])
    const slow = await world.db.pausedRead(holder, 'key')
    link.blackhole({ only: 'subscriber', later: true })
    const waiting = world.db.read(cache, 'key')
    await flushed(cache)
    await slow.finish()
    expect(await waiting).toBe(1)
    expect(world.db.loads).toBe(0)
  })
})

describe.concurrent("one node's clock is 15 minutes off", () => {
  test.for([15, -15])('by %i minutes: invalidation and expiry are unaffected', async (minutes, { world }) => {
    const redis = await world.single()
    const [plain, skewed] = await Promise.all([world.node(redis), world.child(redis, {}, minutes * 60_000)])
    const brief = { ttl: 1500, jitter: 0 }
    await plain.set('from-plain', 1, brief)
    expect(await skewed.request('get', 'from-plain')).toBe(1)
    await skewed.request('set', 'from-skewed', 1, brief)
    expect(await plain.get('from-skewed')).toBe(1)
    await sleep(brief.ttl)
    expect([await skewed.request('get', 'from-plain'), await plain.get('from-skewed')]).toEqual([undefined, undefined])

    await plain.set('key', 1)
    expect(await skewed.request('read', 'key', 'loaded')).toBe(1)
    await plain.invalidate('key')
    await waitFor(async () => (await skewed.request('read', 'key', 2)) === 2)
    await waitFor(async () => (await plain.get('key')) === 2)
    await skewed.request('invalidate', 'key')
    await waitFor(async () => (await plain.get('key')) === undefined)
  })
})
