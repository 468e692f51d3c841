import { appendFileSync, copyFileSync, mkdirSync, rmSync, utimesSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { startCluster, startRedis, waitFor } from '@tierline/testkit'
import { testOn } from '@tierline/testkit/fixture'
import { describe, expect, vi } from 'vitest'
import { History } from '../../../src/adapters/next/history.ts'
import { pauseBeforeRetry } from '../../../src/adapters/next/stored.ts'
import { tagOfName } from '../../../src/adapters/next/tags.ts'
import { Port } from '../../../src/api/port.ts'
import { Trace } from '../../../src/l2/trace.ts'
import { SERVICES, startImitation } from '../../rented/support.ts'
import { built, clock, FOR_EVER, PAGE, page, replica } from './replica.ts'
import { isNoted, notesIn } from './world.ts'

vi.mock('../../../src/adapters/next/stored.ts', { spy: true })

const HOUR_AGO = new Date(Date.now() - 3_600_000)
const ITEM_READS = ['^@items:1', '!ns:items'].map(tagOfName).join()

const others = (count: number) => Array.from({ length: count }, (_, i) => `other:${i}`)
/** What another service does, and the states of `/about`, `/shop` and `/item` after it. */
const changes = {
  invalidateTag: [(service) => service.invalidateTag('shop'), 'built gone built'],
  expireTag: [(service) => service.expireTag('shop'), 'built stale built'],
  'a path': [(service) => service.invalidateTag('_N_T_/about'), 'gone built built'],
  'an update': [(service) => service.update('row', () => {}, { tags: ['shop'], doubleDelete: 0 }), 'built gone built'],
  'other tags': [(service) => service.invalidateTag(others(5000)), 'built built built'],
  'a key that was read': [(service) => service.namespace('items').invalidate(1), 'built built gone'],
  'a new value of it': [(service) => service.namespace('items').set(1, 'new'), 'built built gone'],
  'a clear of its namespace': [(service) => service.namespace('items').clear(), 'built built gone'],
  'another namespace': [(service) => service.namespace('users').invalidate(1), 'built built built'],
  'a clear': [(service) => service.clear(), 'built gone gone'],
  'a tag that the trace has dropped': [
    // Each of three primaries keeps 10,000.
    (service) => service.invalidateTag('shop').then(() => service.invalidateTag(others(33_000))),
    'built gone gone',
  ],
}

const lateChanges = Object.fromEntries(Object.entries(changes).filter(([what]) => !/dropped|update/.test(what)))

/** `/about` has no tags of its own, and `/shop` has one. `/news` is past its `revalidate`, and `/item` has read a key. */
function build(fleet, id = 'first', at = HOUR_AGO, reads = false) {
  const pages = { '/about': '', '/shop': ',shop', '/news': '', ...(reads && { '/item': `,${ITEM_READS}` }) }
  const files = Object.entries(pages).flatMap(([path, tags]) => [
    [`server/app${path}.html`, 'built'],
    [`server/app${path}.rsc`, ''],
    [
      `server/app${path}.meta`,
      JSON.stringify({ headers: { 'x-next-cache-tags': `_N_T_/layout,_N_T_${path}${tags}` } }),
    ],
  ])
  const routes = { '/about': { initialRevalidateSeconds: false }, '/news': { initialRevalidateSeconds: 60 } }
  const context = built(fleet, { ...Object.fromEntries(files), BUILD_ID: id }, { routes })
  for (const file of ['../BUILD_ID', 'app/news.html']) utimesSync(join(context.serverDistDir, file), at, at)
  return context
}

function serving(cache, context) {
  const one = replica(cache)
  async function stateOf(path: string) {
    const hit = await one.request(context).get(path, PAGE)
    return hit === null ? 'gone' : hit.cacheControl?.revalidate === 1 ? 'stale' : hit.value.html
  }
  return {
    request: () => one.request(context),
    stateOf,
    states: () => Promise.all(['/about', '/shop'].map(stateOf)),
    allStates: async () => (await Promise.all(['/about', '/shop', '/item'].map(stateOf))).join(' '),
  }
}

async function renew({ request }, path: string, html: string) {
  const one = request()
  await one.get(path, PAGE)
  await one.set(path, page(html, 'story'), FOR_EVER)
}

describe.each([
  ['on Redis', () => startRedis()],
  ['on Cluster', () => startCluster()],
  ['on a hosted server', () => startImitation(SERVICES['ElastiCache Serverless'])],
])("a build's page, %s", (_, deploy) => {
  const it = testOn(deploy)

  it.for([
    ['invalidateTag', 'gone'],
    ['expireTag', 'stale'],
  ])('follows %s from another service while no replica runs', async ([how, state], { fleet }) => {
    const [context, cache, service] = [build(fleet), await fleet.node(), await fleet.node()]
    expect(await serving(cache, context).states()).toEqual(['built', 'built'])
    await cache.close()
    await service[how]('shop')
    expect(await serving(await fleet.node(), context).states()).toEqual(['built', state])
  })

  it('follows a tag before anybody has asked for it', async ({ fleet }) => {
    const [context, cache, service] = [build(fleet), await fleet.node(), await fleet.node()]
    serving(cache, context).request()
    await waitFor(() => service.namespace('next:watched').get('#shop'))
    await cache.close()
    await service.invalidateTag('shop')
    expect(await serving(await fleet.node(), context).states()).toEqual(['built', 'gone'])
  })

  it('follows what was revalidated between its build and its start, but nothing earlier', async ({ fleet }) => {
    await replica(await fleet.node()).useCache.updateTags(['shop'])
    const after = Math.ceil(clock()) + 1
    await waitFor(() => clock() > after)
    expect(await serving(await fleet.node(), build(fleet)).states()).toEqual(['built', 'gone'])
    expect(await serving(await fleet.node(), build(fleet, 'later', new Date(after))).states()).toEqual([
      'built',
      'built',
    ])
  })

  it.for(Object.keys(changes))('follows another service before any replica has run: %s', async (what, { fleet }) => {
    const [[change, expected], service] = [changes[what], await fleet.node()]
    const statesOf = async (context) => serving(await fleet.node(), context).allStates()
    await change(service)
    await service.close()
    expect(await statesOf(build(fleet, 'first', HOUR_AGO, true))).toBe(expected)
    const after = Math.ceil(clock()) + 1
    await waitFor(() => clock() > after)
    expect(await statesOf(build(fleet, 'later', new Date(after), true))).toBe('built built built')
  })

  it('does not follow what another service did before its build', async ({ fleet }) => {
    const service = await fleet.node()
    await service.invalidateTag(['shop', ...others(11_000)])
    await service.close()
    const after = Math.ceil(clock()) + 1
    await waitFor(() => clock() > after)
    expect(await serving(await fleet.node(), build(fleet, 'first', new Date(after))).states()).toEqual([
      'built',
      'built',
    ])
  })

  it("follows a path's revalidation, however many tags came after it", async ({ fleet }) => {
    const cache = await fleet.node()
    await replica(cache).useCache.updateTags(['_N_T_/about'])
    await cache.invalidateTag(others(11_000))
    await cache.close()
    expect(await serving(await fleet.node(), build(fleet)).stateOf('/about')).toBe('gone')
  })

  it('follows a writer that leaves no trace, if a replica of an older build heard it', async ({ fleet }) => {
    const note = vi.spyOn(Trace.prototype, 'note').mockReturnValue()
    fleet.defer(() => note.mockRestore())
    const [older, service] = await fleet.nodes(2)
    replica(older)
    const heard = new Promise((resolve) => older.on('invalidateTag', resolve))
    await Promise.all([service.invalidateTag('shop'), heard])
    const after = Math.ceil(clock()) + 1
    const a = serving(await fleet.node(), build(fleet))
    await waitFor(async () => (await a.stateOf('/shop')) === 'gone')
    await waitFor(() => clock() > after)
    const later = serving(await fleet.node(), build(fleet, 'later', new Date(after)))
    expect([await a.stateOf('/about'), await later.stateOf('/shop')]).toEqual(['built', 'built'])
  })

  it('follows a writer that leaves no trace, if its replica heard it before any request', async ({ fleet }) => {
    const note = vi.spyOn(Trace.prototype, 'note').mockReturnValue()
    fleet.defer(() => note.mockRestore())
    const [cache, service] = await fleet.nodes(2)
    const a = serving(cache, build(fleet))
    const heard = new Promise((resolve) => cache.on('invalidateTag', resolve))
    await Promise.all([service.invalidateTag('shop'), heard])
    expect(await a.states()).toEqual(['built', 'gone'])
  })

  it('is only stale after an expiry that a replica of an older build heard', async ({ fleet }) => {
    const [older, service] = await fleet.nodes(2)
    replica(older)
    const heard = new Promise((resolve) => older.on('invalidateTag', resolve))
    await Promise.all([service.expireTag('shop'), heard])
    const learn = vi.spyOn(History.prototype, 'learn')
    fleet.defer(() => learn.mockRestore())
    expect(await serving(await fleet.node(), build(fleet)).stateOf('/shop')).toBe('stale')
    await waitFor(() => learn.mock.calls.length > 0)
    expect(learn.mock.calls[0]).toEqual(['#shop', { goneAt: 0, staleAt: 0 }])
  })

  it('follows its tag though the replica that first served it died between two writes', async ({ fleet }) => {
    const [context, first, second, service] = [build(fleet), ...(await fleet.nodes(3))]
    await serving(first, context).states()
    await first.close()
    await second.namespace('next:watched').invalidate('#shop')
    expect(await serving(second, context).states()).toEqual(['built', 'built'])
    await second.close()
    await service.invalidateTag('shop')
    expect(await serving(await fleet.node(), context).states()).toEqual(['built', 'gone'])
  })

  it.for(['the same', 'another'])(
    'does not come back after a page that was set on %s handler',
    async (which, { fleet }) => {
      const a = serving(await fleet.node(), build(fleet))
      const request = a.request()
      expect((await request.get('/news', PAGE)).lastModified).toBeLessThan(clock() - 60_000)
      // `res.revalidate` does the latter.
      await (which === 'another' ? a.request() : request).set('/news', page('today', 'story'), FOR_EVER)
      expect(await a.stateOf('/news')).toBe('today')
      await request.revalidateTag('story')
      const b = serving(await fleet.node(), build(fleet))
      expect([await a.stateOf('/news'), await b.stateOf('/news')]).toEqual(['gone', 'gone'])
    },
  )

  it('stays stale when the render that would replace it is revalidated too', async ({ fleet }) => {
    const a = serving(await fleet.node(), build(fleet))
    await a.states()
    const request = a.request()
    await request.revalidateTag('shop', {})
    await request.get('/shop', PAGE)
    await request.revalidateTag('shop', {})
    await request.set('/shop', page('outdated'), FOR_EVER)
    expect(await a.stateOf('/shop')).toBe('stale')
  })

  it("is only stale if its replica's first request expires its tag", async ({ fleet }) => {
    const a = serving(await fleet.node(), build(fleet))
    await a.request().revalidateTag('shop', {})
    expect(await a.states()).toEqual(['built', 'stale'])
  })

  it("is not replaced by a render that shared another's stale read", async ({ fleet }) => {
    const cache = await fleet.node()
    const [a, { use, useCache }] = [serving(cache, build(fleet)), replica(cache)]
    await a.states()
    await use('name', 'old')
    await useCache.updateTags(['shop'], {})
    const request = a.request()
    await request.get('/shop', PAGE)
    const { tags, revalidate } = await useCache.get('name', [])
    expect(revalidate, 'what Next takes for a page').toBeGreaterThan(0)
    await request.set('/shop', page('old', tags.join()), { cacheControl: { revalidate } })
    expect((await a.request().get('/shop', PAGE)).value.html).toBe('built')
  })

  it.for(Object.keys(lateChanges))(
    'follows a change whose trace came after its first start: %s',
    async (what, { fleet }) => {
      const [change, expected] = lateChanges[what]
      const service = await fleet.node()
      const context = build(fleet, 'first', HOUR_AGO, true)
      const [held, { note }] = [[], Trace.prototype]
      const noting = vi.spyOn(Trace.prototype, 'note').mockImplementationOnce(function (changes, hold) {
        const { notes } = this
        this.notes = (item) => held.push(() => notes(item))
        note.call(this, changes, hold)
        this.notes = notes
      })
      fleet.defer(() => noting.mockRestore())
      let isDone = false
      const changed = change(service).then(() => (isDone = true))
      await waitFor(() => held.length > 0)
      // It follows the change on every link.
      await service.namespace('other').clear()
      const cache = await fleet.node()
      expect([await serving(cache, context).allStates(), isDone]).toEqual(['built built built', false])
      await cache.close()
      for (const send of held) send()
      await changed
      expect(await serving(await fleet.node(), context).allStates()).toBe(expected)
    },
  )

  it('is renewed after a clear', async ({ fleet }) => {
    const cache = await fleet.node()
    const a = serving(cache, build(fleet))
    await a.states()
    await cache.clear()
    expect(await a.stateOf('/shop')).not.toBe('built')
  })
})

describe("a build's page, when a shard is out of reach at its first start", () => {
  const it = testOn(() => startCluster())

  it('follows what the other shards have traced', async ({ fleet }) => {
    const { deployment, prefix } = fleet
    const service = await fleet.node()
    await service.invalidateTag('_N_T_/about')
    const own = await deployment.shardOf(await deployment.slotOf(`${prefix}:#_N_T_/about`))
    const { cache, proxy } = await fleet.proxied({ redisTimeout: 1000 })
    const server = (await deployment.primary((own + 1) % 3)).port
    proxy.refuse({ server })
    proxy.cut({ server })
    await waitFor(() => cache.health().redis === 'down')
    expect(await serving(cache, build(fleet)).stateOf('/about')).toBe('gone')
  })
})

describe("a build's page, when Redis fails", () => {
  const it = testOn(() => startRedis())
  const watchful = { maxStaleness: 300 }
  const allWatched = ({ deployment, prefix }) =>
    waitFor(async () => (await deployment.client.keys(`${prefix}:@next%3Awatched:*`)).length === 5)

  it('follows an invalidation whose message is lost', async ({ fleet }) => {
    const { cache, proxy } = await fleet.proxied(watchful)
    const a = serving(cache, build(fleet))
    await a.states()
    proxy.blackhole({ only: 'subscriber' })
    await (await fleet.node()).invalidateTag('shop')
    await expect.poll(a.states).toEqual(['built', 'gone'])
  })

  it('is served by a replica that is cut off, until that revalidates it', async ({ fleet }) => {
    const { cache, proxy } = await fleet.proxied({ ...watchful, redisTimeout: 1000 })
    const a = serving(cache, build(fleet))
    await a.states()
    await allWatched(fleet)
    const heal = proxy.refuse()
    proxy.cut()
    await expect.poll(a.states).toEqual(['built', 'stale'])
    await a.request().revalidateTag('_N_T_/about')
    expect(await a.stateOf('/about')).toBe('gone')
    heal()
    await expect.poll(a.states).toEqual(['gone', 'built'])
  })

  it('follows a booking whose writer died before any replica ran', async ({ fleet }) => {
    const [{ client }, service, due] = [fleet.deployment, await fleet.node(), `${fleet.prefix}:!bus:due`]
    await client.zadd(due, 0, JSON.stringify({ v: 1, id: 'dead', keys: ['#shop'] }))
    await waitFor(async () => (await client.zcard(due)) === 0)
    await service.close()
    expect(await serving(await fleet.node(), build(fleet)).states()).toEqual(['built', 'gone'])
  })

  it('follows an invalidation that was pending before any replica ran', async ({ fleet }) => {
    const { cache: service, proxy } = await fleet.proxied()
    const heal = proxy.refuse()
    proxy.cut()
    await expect(service.invalidateTag('shop')).rejects.toMatchObject({ code: 'INVALIDATION_PENDING' })
    heal()
    await waitFor(() => service.health().pendingInvalidations === 0)
    await service.close()
    expect(await serving(await fleet.node(), build(fleet)).states()).toEqual(['built', 'gone'])
  })

  it.for(['invalidateTag', 'a key that was read'])(
    'follows a change that is pending because Redis refused its trace: %s',
    async (what, { fleet }) => {
      const [[change, expected], { client }] = [changes[what], fleet.deployment]
      const [{ cache: service, proxy }, trace] = [await fleet.proxied(), `${fleet.prefix}:!trace`]
      await client.set(trace, 'not a sorted set')
      await expect(change(service)).rejects.toMatchObject({
        code: 'INVALIDATION_PENDING',
        message: expect.stringMatching(/WRONGTYPE/),
      })
      const heal = proxy.refuse()
      proxy.cut()
      await waitFor(() => service.health().redis !== 'up')
      await client.del(trace)
      const a = serving(await fleet.node(), build(fleet, 'first', HOUR_AGO, true))
      expect(await a.allStates()).toBe('built built built')
      heal()
      await service.ready()
      await expect.poll(a.allStates).toBe(expected)
    },
  )

  it('follows an invalidation that came while Redis was full', async ({ fleet }) => {
    const [{ client }, service] = [fleet.deployment, await fleet.node()]
    await service.invalidateTag('other')
    fleet.defer(() => client.config('SET', 'maxmemory', '0'))
    await client.config('SET', 'maxmemory', '1')
    await service.expireTag('shop')
    await service.close()
    await client.config('SET', 'maxmemory', '0')
    expect(await serving(await fleet.node(), build(fleet)).states()).toEqual(['built', 'stale'])
  })

  it('is served until a render is kept, if Redis fills up while one is being stored', async ({ fleet }) => {
    const { client } = fleet.deployment
    const a = serving(await fleet.node(), build(fleet))
    await a.stateOf('/news')
    await allWatched(fleet)
    const fill = () => client.config('SET', 'maxmemory', '1').then(() => true)
    const catchUp = vi.spyOn(Port.prototype, 'catchUp').mockImplementationOnce(fill)
    fleet.defer(() => client.config('SET', 'maxmemory', '0').then(() => catchUp.mockRestore()))
    for (const expected of ['built', 'today']) {
      await renew(a, '/news', 'today')
      expect(await a.stateOf('/news')).toBe(expected)
    }
  })

  it("follows a clear of the handlers' own namespace before any replica ran", async ({ fleet }) => {
    const service = await fleet.node()
    await service.namespace('site').clear()
    await service.close()
    const site = (await fleet.node()).namespace('site')
    expect(await serving(site, build(fleet)).states()).toEqual(['built', 'gone'])
  })

  it('is stale while the trace cannot be read, and follows it afterwards', async ({ fleet }) => {
    const service = await fleet.node()
    await service.invalidateTag('shop')
    await service.close()
    const read = vi
      .spyOn(Trace.prototype, 'read')
      .mockResolvedValue({ deletedAt: -Infinity, expiredAt: -Infinity, isWhole: false })
    fleet.defer(() => read.mockRestore())
    const a = serving(await fleet.node(), build(fleet))
    expect(await a.states()).toEqual(['built', 'stale'])
    read.mockRestore()
    await expect.poll(a.states).toEqual(['built', 'gone'])
  })

  it('has its records tried no more once the cache is closed', async ({ fleet }) => {
    const cache = await fleet.node()
    const find = vi.spyOn(Port.prototype, 'find').mockRejectedValue(new Error('Redis failed'))
    fleet.defer(() => find.mockRestore())
    const pause = vi.mocked(pauseBeforeRetry)
    const paused = new Promise<() => void>((resolve) => pause.mockImplementationOnce(() => new Promise(resolve)))
    serving(cache, build(fleet)).request()
    const resume = await paused
    await cache.close()
    find.mockClear()
    resume()
    await nextTurn()
    expect(find).not.toHaveBeenCalled()
  })

  it('outlives the eviction of its records', async ({ fleet }) => {
    const { client } = fleet.deployment
    const a = serving(await fleet.node({ l1: { maxEntries: 1 } }), build(fleet))
    await a.states()
    await allWatched(fleet)
    await client.del(await client.keys(`${fleet.prefix}:@next%3Achanges:*`))
    expect(await a.states()).toEqual(['built', 'built'])
  })

  it.for([
    ['', 0],
    [', though the bus is slow to confirm the link', 100],
  ])('stays revalidated for a new replica after a flush%s', async ([, busDelay], { fleet }) => {
    const { client } = fleet.deployment
    const context = build(fleet)
    const { cache, proxy } = await fleet.proxied(watchful)
    const a = serving(cache, context)
    await a.states()
    await a.request().revalidateTag('shop')
    await a.states()
    await allWatched(fleet)
    proxy.delay(busDelay, { only: 'subscriber', direction: 'replies' })
    await client.flushall()
    await allWatched(fleet)
    expect(await serving(await fleet.node(), context).states()).toEqual(['built', 'gone'])
  })
})

describe("a build's page, when Redis is emptied while no replica runs", () => {
  const it = testOn(() => startRedis())
  const onDisk = (context) => ({ ...context, flushToDisk: true })
  const notesOf = ({ serverDistDir }) => notesIn(serverDistDir)
  const noted = ({ serverDistDir }, ...fact: string[]) => waitFor(() => isNoted(serverDistDir, ...fact))

  async function restart(fleet, cache, context) {
    await cache.close()
    await fleet.deployment.client.flushall()
    return serving(await fleet.node(), context)
  }

  it.for([
    ['invalidateTag', 'shop', ['built', 'gone']],
    ['expireTag', 'shop', ['built', 'stale']],
    ['invalidateTag', '_N_T_/about', ['gone', 'built']],
  ])('still follows %s of %s, though nobody had asked for it', async ([how, tag, states], { fleet }) => {
    const [context, cache, service] = [onDisk(build(fleet)), await fleet.node(), await fleet.node()]
    serving(cache, context).request()
    await waitFor(() => service.namespace('next:watched').get(`#${tag}`))
    await service[how](tag)
    await Promise.all([noted(context, how === 'expireTag' ? 'stale' : 'gone', `#${tag}`), service.close()])
    expect(await (await restart(fleet, cache, context)).states()).toEqual(states)
  })

  it('is also gone for a replica with a new disk', async ({ fleet }) => {
    const [context, cache] = [onDisk(build(fleet)), await fleet.node()]
    const a = serving(cache, context)
    await a.request().revalidateTag('shop')
    await noted(context, 'gone', '#shop')
    await cache.close()
    await fleet.deployment.client.flushall()
    const fresh = serving(await fleet.node(), build(fleet))
    expect(await fresh.states()).toEqual(['built', 'built'])
    serving(await fleet.node(), context).request()
    await expect.poll(fresh.states).toEqual(['built', 'gone'])
  })

  it("leaves a later build's page alone, though its own copy is later still", async ({ fleet }) => {
    const first = serving(await fleet.node(), build(fleet))
    await first.request().revalidateTag('_N_T_/about')
    expect(await first.stateOf('/about')).toBe('gone')
    const after = Math.ceil(clock()) + 1
    await waitFor(() => clock() > after + 2)
    const laterBuild = build(fleet, 'later', new Date(after))
    const [copy, cache] = [onDisk(build(fleet, 'first', new Date(after + 1))), await fleet.node()]
    expect(await serving(cache, copy).stateOf('/about')).toBe('gone')
    await noted(copy, 'gone', '#_N_T_/about')
    expect(await (await restart(fleet, cache, copy)).stateOf('/about')).toBe('gone')
    expect(await serving(await fleet.node(), laterBuild).stateOf('/about')).toBe('built')
  })

  it('is only stale after an expiry that it heard while the cache was bypassed', async ({ fleet }) => {
    const [context, cache] = [onDisk(build(fleet)), await fleet.node()]
    const a = serving(cache, context)
    await a.states()
    await cache.setMode('bypass')
    await cache.expireTag('_N_T_/about')
    await a.request().revalidateTag('shop')
    await Promise.all([noted(context, 'stale', '#_N_T_/about'), noted(context, 'gone', '#shop')])
    expect(await (await restart(fleet, cache, context)).states()).toEqual(['stale', 'gone'])
  })

  it('stays gone after the `expire` of its revalidation, once it was rendered again', async ({ fleet }) => {
    const [context, cache] = [onDisk(build(fleet)), await fleet.node()]
    const a = serving(cache, context)
    await a.states()
    await a.request().revalidateTag('shop', { expire: 0.05 })
    await expect.poll(() => a.stateOf('/shop')).toBe('gone')
    await renew(a, '/shop', 'new')
    await noted(context, 'replaced')
    expect(await (await restart(fleet, cache, context)).stateOf('/shop')).toBe('gone')
  })

  it('follows a revalidation that Redis never took', async ({ fleet }) => {
    const [context, { cache, proxy }] = [onDisk(build(fleet)), await fleet.proxied()]
    const a = serving(cache, context)
    await a.states()
    proxy.refuse()
    proxy.cut()
    await a.request().revalidateTag('_N_T_/about')
    await Promise.all([noted(context, 'gone', '#_N_T_/about'), cache.close()])
    expect(await serving(await fleet.node(), context).states()).toEqual(['gone', 'built'])
  })

  it("is renewed after a revalidation that was its replica's first request, and that Redis never took", async ({
    fleet,
  }) => {
    const [context, { cache, proxy }] = [onDisk(build(fleet)), await fleet.proxied()]
    const a = serving(cache, context)
    proxy.refuse()
    proxy.cut()
    await a.request().revalidateTag('shop')
    await Promise.all([
      waitFor(() => ['stale', 'gone'].some((kind) => isNoted(context.serverDistDir, kind))),
      cache.close(),
    ])
    expect(await serving(await fleet.node(), context).stateOf('/shop')).not.toBe('built')
  })

  it('does not take the place of a later render, whichever replica made that', async ({ fleet }) => {
    const [contexts, caches] = [[onDisk(build(fleet)), onDisk(build(fleet))], await fleet.nodes(2)]
    await renew(serving(caches[0], contexts[0]), '/news', 'today')
    expect(await serving(caches[1], contexts[1]).stateOf('/news')).toBe('today')
    await Promise.all([
      ...contexts.map((context) => noted(context, 'replaced', '/news')),
      ...caches.map((cache) => cache.close()),
    ])
    for (const context of contexts)
      expect(await (await restart(fleet, caches[0], context)).stateOf('/news')).toBe('gone')
  })

  it('is still served if its renders only failed', async ({ fleet }) => {
    const [context, cache] = [onDisk(build(fleet)), await fleet.node()]
    const request = serving(cache, context).request()
    await request.set('/news', (await request.get('/news', PAGE)).value, { cacheControl: { revalidate: 30 } })
    const [otherContext, other] = [onDisk(build(fleet)), await fleet.node()]
    const b = serving(other, otherContext)
    expect((await b.request().get('/news', PAGE)).cacheControl.revalidate).toBe(30)
    // Notes are written in order.
    await b.request().revalidateTag('shop')
    await Promise.all([noted(context, 'gone', '#shop'), noted(otherContext, 'gone', '#shop')])
    await other.close()
    for (const each of [context, otherContext])
      expect(await (await restart(fleet, cache, each)).stateOf('/news')).toBe('built')
  })

  it('is still served after an error in storing its render', async ({ fleet }) => {
    const a = serving(await fleet.node(), build(fleet))
    const request = a.request()
    await request.get('/news', PAGE)
    const reserve = vi.spyOn(Port.prototype, 'reserve').mockRejectedValue(new Error('Redis failed'))
    const warn = vi.spyOn(console, 'warn').mockReturnValue()
    await request.set('/news', page('today'), FOR_EVER)
    for (const spy of [reserve, warn]) spy.mockRestore()
    expect(await a.stateOf('/news')).toBe('built')
  })

  it('does not take the place of a render that is too large to store', async ({ fleet }) => {
    const warn = vi.spyOn(console, 'warn').mockReturnValue()
    fleet.defer(() => warn.mockRestore())
    const a = serving(await fleet.node({ maxValueBytes: 1000 }), build(fleet))
    await renew(a, '/news', 'today'.repeat(1000))
    expect(await a.stateOf('/news')).toBe('gone')
  })

  it('reads past a line that a crash cut short, and keeps two builds apart', async ({ fleet }) => {
    const [context, cache] = [onDisk(build(fleet)), await fleet.node()]
    await serving(cache, context).request().revalidateTag('shop')
    await noted(context, 'gone', '#shop')
    appendFileSync(notesOf(context)[0], '\n["gone"]\n["lost","#shop",1]\n7\n["gone","#_N_T')
    await cache.close()
    const second = await fleet.node()
    await serving(second, context).request().revalidateTag('_N_T_/about')
    await noted(context, 'gone', '#_N_T_/about')
    const third = await restart(fleet, second, context)
    expect(await third.states()).toEqual(['gone', 'gone'])
    const other = onDisk(build(fleet, 'other', new Date()))
    copyFileSync(notesOf(context)[0], join(other.serverDistDir, basename(notesOf(context)[0])))
    expect(await serving(await fleet.node(), other).states()).toEqual(['built', 'built'])
  })

  it('is followed without notes if the disk takes none, or Next is told to write none', async ({ fleet }) => {
    const [context, cache] = [onDisk(build(fleet)), await fleet.node()]
    await serving(cache, context).request().revalidateTag('shop')
    await noted(context, 'gone', '#shop')
    const [[file], quiet] = [notesOf(context), build(fleet)]
    rmSync(file)
    mkdirSync(file)
    for (const each of [context, quiet]) {
      const a = serving(await fleet.node(), each)
      await renew(a, '/news', 'today')
      expect([await a.states(), await a.stateOf('/news')]).toEqual([['built', 'gone'], 'today'])
    }
    expect(notesOf(quiet)).toEqual([])
  })
})
