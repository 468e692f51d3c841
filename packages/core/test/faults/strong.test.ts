import { setTimeout as sleep } from 'node:timers/promises'
import { waitFor } from '@tierline/testkit'
import { describe, expect } from 'vitest'
import { LINK_FAULTS, plugIn, unplug } from './link-faults.ts'
import { startTraffic } from './traffic.ts'
import { evict, healthy, MAX_STALENESS, range, test, timed } from './world.ts'

const STRONG = { consistency: 'strong' } as const

describe.concurrent('G8: once an invalidation resolves, no strong node reads the old value', () => {
  test.for(['single', 'sentinel', 'cluster'] as const)(
    'on %s, with readers and writers racing over faulty links',
    { timeout: 60_000 },
    async (kind, { world }) => {
      const deployment = await world[kind]()
      const [steady, { cache, link }] = await Promise.all([
        world.node(deployment, STRONG),
        world.proxied(deployment, STRONG),
      ])
      const traffic = startTraffic(world.db, [steady, cache], range(12))
      for (const fault of Object.values(LINK_FAULTS)) {
        fault(link)
        await sleep(500)
        plugIn(link)
        await sleep(250)
      }
      const report = await traffic.stop()
      expect(report).toMatchObject({ staleReads: 0, errors: [] })
      expect(report.writes).toBeGreaterThan(10)
    },
  )

  test.for(Object.keys(LINK_FAULTS))('from a bounded writer, when %s', async (fault, { world }) => {
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis, STRONG)])
    await world.warm(cache, 'key')
    LINK_FAULTS[fault](link)
    world.db.commit('key')
    await writer.invalidate('key')
    expect(cache.peek('key')).toBeUndefined()
    expect(await world.db.read(cache, 'key')).toBe(2)
  })

  test.for(['set', 'update', 'invalidateTag', 'clear'] as const)('after %s, on a slow bus', async (name, { world }) => {
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis, STRONG)])
    await world.warm(cache, 'key', { tags: ['tag'] })
    link.delay(200, { only: 'subscriber' })
    world.db.commit('key')
    await {
      set: () => writer.set('key', 2),
      update: () => writer.update('key', () => {}),
      invalidateTag: () => writer.invalidateTag('tag'),
      clear: () => writer.clear(),
    }[name]()
    expect(await world.db.read(cache, 'key')).toBe(2)
  })

  test('when its process is paused', async ({ world }) => {
    const redis = await world.single()
    const [writer, reader] = await Promise.all([world.node(redis), world.child(redis, STRONG)])
    await waitFor(async () => (await reader.request('read', 'key', 1)) && reader.request('peek', 'key'))
    reader.freeze()
    await writer.invalidate('key')
    const read = reader.request('read', 'key', 2)
    reader.thaw()
    expect(await read).toBe(2)
  })

  test.for(['knew', 'never knew'])('when the roll was evicted, and the writer %s of it', async (knew, { world }) => {
    const redis = await world.single()
    const { cache, link } = await world.proxied(redis, STRONG)
    const early = knew === 'knew' ? await world.node(redis) : undefined
    await world.warm(cache, 'key')
    link.blackhole({ later: true })
    expect(await evict(redis, '*roll*')).toBe(1)
    world.db.commit('key')
    await (early ?? (await world.node(redis))).invalidate('key')
    expect(await world.db.read(cache, 'key')).toBe(2)
  })

  test('when Redis restarts while it is cut off, if the writer has seen a strong node', async ({ world }) => {
    const redis = await world.single()
    const { cache, link } = await world.proxied(redis, STRONG)
    const writer = await world.node(redis)
    await world.warm(cache, 'key')
    link.blackhole({ later: true })
    await redis.restart()
    world.db.commit('key')
    await waitFor(() => writer.invalidate('key').then(() => true))
    expect(await world.db.read(cache, 'key')).toBe(2)
  })

  test("on Cluster, when one shard's subscriber alone is silent", async ({ world }) => {
    const cluster = await world.cluster()
    const [writer, { cache, link }] = await Promise.all([world.node(cluster), world.proxied(cluster, STRONG)])
    const keys = range(18)
    for (const key of keys) await world.warm(cache, key, { tags: [key] })
    link.stall({ only: 'subscriber', server: (await cluster.primary(2)).port })
    const reads = keys.map(async (key, index) => {
      world.db.commit(key)
      await (index % 2 ? writer.invalidate(key) : writer.invalidateTag(key))
      return world.db.read(cache, key, { tags: [key] })
    })
    expect(await Promise.all(reads)).toEqual(Array(18).fill(2))
  })

  test('nor joins a load that began before it', async ({ world }) => {
    const redis = await world.single()
    const [writer, { cache, link }] = await Promise.all([world.node(redis), world.proxied(redis, STRONG)])
    link.blackhole({ later: true })
    const slow = await world.db.pausedRead(cache, 'key')
    world.db.commit('key')
    await writer.invalidate('key')
    const late = world.db.read(cache, 'key')
    await slow.finish()
    expect(await late).toBe(2)
  })
})

describe.concurrent('G8: costs and refusals', () => {
  test('a dead node delays writers once, by about maxStaleness', async ({ world, annotate }) => {
    const redis = await world.single()
    const [writer, , dead] = await Promise.all([
      world.node(redis),
      world.node(redis, STRONG),
      world.child(redis, STRONG),
    ])
    await dead.kill()
    const first = await timed(() => writer.invalidate('key'))
    const next = await timed(async () => {
      for (const key of range(10)) await writer.invalidate(key)
    })
    await annotate(`first write ${first.ms} ms, the next ten ${next.ms} ms`)
    expect(first.ms).toBeLessThan(2 * MAX_STALENESS)
    expect(next.ms).toBeLessThan(2 * MAX_STALENESS)
  })

  test('a node that closed leaves the roll, so that no writer waits for it', async ({ world }) => {
    const redis = await world.single()
    const leaving = await world.node(redis, STRONG)
    const [roll] = await redis.client.keys('*roll*')
    const before = await redis.client.zcard(roll)
    await leaving.close()
    expect(await redis.client.zcard(roll)).toBe(before - 1)
  })

  test('L1 hits cost no round trip', async ({ world }) => {
    const { cache, link } = await world.proxied(await world.single(), STRONG)
    await world.warm(cache, 'key', { tags: ['tag'] })
    const { l1Hits } = cache.stats()
    link.stall()
    for (let count = 0; count < 100; count++) await world.db.read(cache, 'key', { tags: ['tag'] })
    expect(cache.stats().l1Hits - l1Hits).toBe(100)
  })

  test('a node that is cut off serves no unconfirmed value, stale windows included', async ({ world }) => {
    const windows = { staleIfError: '1h', staleWhileRevalidate: '1h' }
    const { cache, link } = await world.proxied(await world.single(), { ...STRONG, ...windows })
    await world.warm(cache, 'key')
    link.blackhole({ later: true })
    await waitFor(() => cache.health().bus === 'unconfirmed')
    const failure = new Error('origin down')
    await expect(cache.getOrLoad('key', () => Promise.reject(failure))).rejects.toBe(failure)
    for (const version of [2, 3]) expect(await cache.getOrLoad('key', () => version)).toBe(version)
    plugIn(link)
    await healthy(cache)
    await world.warm(cache, 'key')
  })

  test('update rejects, carrying its result, if Redis did not take the invalidation', async ({ world }) => {
    const { cache, link } = await world.proxied(await world.single(), STRONG)
    unplug(link)
    const updating = cache.update('key', () => 'committed')
    await expect(updating).rejects.toMatchObject({ code: 'INVALIDATION_PENDING', result: 'committed' })
  })
})
