import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { waitFor } from '@tierline/testkit'
import { testOn } from '@tierline/testkit/fixture'
import { describe, expect } from 'vitest'
import { LINK_FAULTS, plugIn, unplug } from './link-faults.ts'
import { childNode, DEFAULT_TIMEOUT, evict, healthy, LONG_TIMEOUT, MAX_STALENESS, range, timed } from './support.ts'
import { startTraffic } from './traffic.ts'

const test = testOn(undefined, LONG_TIMEOUT)

const STRONG = { consistency: 'strong' } as const
const STRONG_AND_QUICK = { ...STRONG, ...DEFAULT_TIMEOUT }

describe.concurrent('G8: once an invalidation resolves, no strong node reads the old value', () => {
  test.for(['single', 'sentinel', 'cluster'] as const)(
    'on %s, with readers and writers racing over faulty links',
    { timeout: 60_000 },
    async (kind, { fleet }) => {
      await fleet[kind]()
      const [steady, { cache, proxy }] = await Promise.all([fleet.node(STRONG), fleet.proxied(STRONG_AND_QUICK)])
      const traffic = startTraffic(fleet.db, [steady, cache], range(12))
      for (const fault of Object.values(LINK_FAULTS)) {
        fault(proxy)
        await sleep(500)
        plugIn(proxy)
        await sleep(250)
      }
      const report = await traffic.stop()
      expect(report).toMatchObject({ staleReads: 0, errors: [] })
      expect(report.writes).toBeGreaterThan(10)
    },
  )

  test.for(Object.keys(LINK_FAULTS))('from a bounded writer, when %s', async (fault, { fleet }) => {
    await fleet.single()
    const [writer, { cache, proxy }] = await Promise.all([fleet.node(), fleet.proxied(STRONG_AND_QUICK)])
    await fleet.db.warm(cache, 'key')
    LINK_FAULTS[fault](proxy)
    fleet.db.commit('key')
    await writer.invalidate('key')
    expect(cache.peek('key')).toBeUndefined()
    expect(await fleet.db.read(cache, 'key')).toBe(2)
  })

  test.for(['set', 'update', 'invalidateTag', 'clear'] as const)('after %s, on a slow bus', async (name, { fleet }) => {
    await fleet.single()
    const [writer, { cache, proxy }] = await Promise.all([fleet.node(), fleet.proxied(STRONG_AND_QUICK)])
    await fleet.db.warm(cache, 'key', { tags: ['tag'] })
    proxy.delay(200, { only: 'subscriber' })
    fleet.db.commit('key')
    await {
      set: () => writer.set('key', 2),
      update: () => writer.update('key', () => {}),
      invalidateTag: () => writer.invalidateTag('tag'),
      clear: () => writer.clear(),
    }[name]()
    expect(await fleet.db.read(cache, 'key')).toBe(2)
  })

  test('when its process is paused', async ({ fleet }) => {
    await fleet.single()
    const [writer, reader] = await Promise.all([fleet.node(), childNode(fleet, STRONG)])
    await waitFor(async () => (await reader.request('read', 'key', 1)) && reader.request('peek', 'key'))
    reader.freeze()
    await writer.invalidate('key')
    const read = reader.request('read', 'key', 2)
    reader.thaw()
    expect(await read).toBe(2)
  })

  test.for(['knew', 'never knew'])('when the roll was evicted, and the writer %s of it', async (knew, { fleet }) => {
    const redis = await fleet.single()
    const { cache, proxy } = await fleet.proxied(STRONG_AND_QUICK)
    const early = knew === 'knew' ? await fleet.node() : undefined
    await fleet.db.warm(cache, 'key')
    proxy.blackhole({ later: true })
    expect(await evict(redis, '*roll*')).toBe(1)
    fleet.db.commit('key')
    await (early ?? (await fleet.node())).invalidate('key')
    expect(await fleet.db.read(cache, 'key')).toBe(2)
  })

  test('when Redis restarts while it is cut off, if the writer has seen a strong node', async ({ fleet }) => {
    const redis = await fleet.single()
    const { cache, proxy } = await fleet.proxied(STRONG_AND_QUICK)
    const writer = await fleet.node()
    await fleet.db.warm(cache, 'key')
    proxy.blackhole({ later: true })
    await redis.restart()
    fleet.db.commit('key')
    await waitFor(() => writer.invalidate('key').then(() => true))
    expect(await fleet.db.read(cache, 'key')).toBe(2)
  })

  test("on Cluster, when one shard's subscriber alone is silent", async ({ fleet }) => {
    const cluster = await fleet.cluster()
    const [writer, { cache, proxy }] = await Promise.all([fleet.node(), fleet.proxied(STRONG_AND_QUICK)])
    const keys = range(18)
    for (const key of keys) await fleet.db.warm(cache, key, { tags: [key] })
    proxy.stall({ only: 'subscriber', server: (await cluster.primary(2)).port })
    const reads = keys.map(async (key, index) => {
      fleet.db.commit(key)
      await (index % 2 ? writer.invalidate(key) : writer.invalidateTag(key))
      return fleet.db.read(cache, key, { tags: [key] })
    })
    expect(await Promise.all(reads)).toEqual(Array(18).fill(2))
  })

  test.for([
    ['no namespace', []],
    ['fewer namespaces', ['roles']],
  ])('when an old heartbeat arrives late, from when it was strong for %s', async ([, earlier], { fleet }) => {
    const redis = await fleet.single()
    const [writer, { cache, proxy }] = await Promise.all([fleet.node(), fleet.proxied(DEFAULT_TIMEOUT)])
    for (const name of earlier) await fleet.db.warm(cache.namespace(name, STRONG), 'key')
    const heartbeat = await new Promise<Buffer>((resolve) =>
      proxy.onRequest((chunk) => chunk.includes(':strong') && chunk.includes('roll:') && resolve(chunk)),
    )
    // After this long, the list of strong nodes counts as complete.
    await sleep(MAX_STALENESS)
    const perm = cache.namespace('perm', STRONG)
    await fleet.db.warm(perm, 'key')
    proxy.stall()
    await once(connect(redis.port, '127.0.0.1').end(heartbeat).resume(), 'close')
    fleet.db.commit('key')
    await writer.namespace('perm').invalidate('key')
    expect(await fleet.db.read(perm, 'key')).toBe(2)
  })

  test('nor joins a load that began before it', async ({ fleet }) => {
    await fleet.single()
    const [writer, { cache, proxy }] = await Promise.all([fleet.node(), fleet.proxied(STRONG_AND_QUICK)])
    proxy.blackhole({ later: true })
    const slow = await fleet.db.pausedRead(cache, 'key')
    fleet.db.commit('key')
    await writer.invalidate('key')
    const late = fleet.db.read(cache, 'key')
    await slow.finish()
    expect(await late).toBe(2)
  })
})

describe.concurrent('G8: costs and refusals', () => {
  test('a dead node delays writers once, by about maxStaleness', async ({ fleet, annotate }) => {
    await fleet.single()
    const [writer, , dead] = await Promise.all([fleet.node(), fleet.node(STRONG), childNode(fleet, STRONG)])
    await dead.kill()
    const first = await timed(() => writer.invalidate('key'))
    const next = await timed(async () => {
      for (const key of range(10)) await writer.invalidate(key)
    })
    await annotate(`first write ${first.ms} ms, the next ten ${next.ms} ms`)
    expect(first.ms).toBeLessThan(2 * MAX_STALENESS)
    expect(next.ms).toBeLessThan(2 * MAX_STALENESS)
  })

  test('a node that closed leaves the roll, so that no writer waits for it', async ({ fleet }) => {
    const redis = await fleet.single()
    const leaving = await fleet.node(STRONG)
    const [roll] = await redis.client.keys('*roll*')
    const before = await redis.client.zcard(roll)
    await leaving.close()
    expect(await redis.client.zcard(roll)).toBe(before - 1)
  })

  test('L1 hits cost no round trip', async ({ fleet }) => {
    await fleet.single()
    const { cache, proxy } = await fleet.proxied(STRONG_AND_QUICK)
    await fleet.db.warm(cache, 'key', { tags: ['tag'] })
    const { l1Hits } = cache.stats()
    proxy.stall()
    for (let count = 0; count < 100; count++) await fleet.db.read(cache, 'key', { tags: ['tag'] })
    expect(cache.stats().l1Hits - l1Hits).toBe(100)
  })

  test('a node that is cut off serves no unconfirmed value, stale windows included', async ({ fleet }) => {
    const windows = { staleIfError: '1h', staleWhileRevalidate: '1h' }
    await fleet.single()
    const { cache, proxy } = await fleet.proxied({ ...STRONG_AND_QUICK, ...windows })
    await fleet.db.warm(cache, 'key')
    proxy.blackhole({ later: true })
    await waitFor(() => cache.health().bus === 'unconfirmed')
    const failure = new Error('origin down')
    await expect(cache.getOrLoad('key', () => Promise.reject(failure))).rejects.toBe(failure)
    for (const version of [2, 3]) expect(await cache.getOrLoad('key', () => version)).toBe(version)
    plugIn(proxy)
    await healthy(cache)
    await fleet.db.warm(cache, 'key')
  })

  test('update rejects, carrying its result, if Redis did not take the invalidation', async ({ fleet }) => {
    await fleet.single()
    const { cache, proxy } = await fleet.proxied(STRONG_AND_QUICK)
    unplug(proxy)
    const updating = cache.update('key', () => 'committed')
    await expect(updating).rejects.toMatchObject({ code: 'INVALIDATION_PENDING', result: 'committed' })
  })
})
