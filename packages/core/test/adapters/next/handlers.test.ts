import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { createIncrementalCacheHandler, createUseCacheHandler } from '@tierline/core/next'
import { gate, startCluster, startRedis, waitFor } from '@tierline/testkit'
import { testOn } from '@tierline/testkit/fixture'
import { afterEach, describe, expect, vi } from 'vitest'
import * as edge from '../../../src/adapters/next/edge.ts'
import { aMillisecond, built, clock, entryOf, FOR_EVER, PAGE, page, replica, route } from './replica.ts'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

describe.each([
  ['in one process', undefined],
  ['on Redis', () => startRedis()],
  ['on Cluster', () => startCluster()],
])('%s', (_, deploy) => {
  const it = testOn(deploy)
  const pair = async (fleet) => [replica(await fleet.node()), replica(await fleet.node())]

  it('gives a page back whole, and lets Next change its headers', async ({ fleet }) => {
    const [a, b] = await pair(fleet)
    const request = a.request()
    expect(await request.get('/', PAGE)).toBeNull()
    await request.set('/', page('one'), FOR_EVER)
    const hit = await b.request().get('/', PAGE)
    expect(hit).toMatchObject({ value: page('one'), ...FOR_EVER })
    delete hit.value.headers['x-next-cache-tags']
    expect((await b.request().get('/', PAGE)).value).toEqual(page('one'))
  })

  it('serves a revalidated page as stale, and puts off the next attempt if its render fails', async ({ fleet }) => {
    const a = replica(await fleet.node())
    const [first, second, third] = [a.request(), a.request(), a.request()]
    await first.get('/', PAGE)
    await first.set('/', page('one'), FOR_EVER)
    await a.request().revalidateTag('shop', {})
    const [stale, alsoStale] = [await second.get('/', PAGE), await third.get('/', PAGE)]
    expect(stale).toMatchObject({ value: { html: 'one' }, cacheControl: { revalidate: 1 } })
    expect(clock() - stale.lastModified).toBeGreaterThan(1000)
    await second.set('/', stale.value, { cacheControl: { revalidate: 3 } })
    expect(await a.request().get('/', PAGE)).toMatchObject({ value: { html: 'one' }, cacheControl: { revalidate: 3 } })
    await a.request().set('/', page('two'), FOR_EVER)
    await third.set('/', alsoStale.value, { cacheControl: { revalidate: 3 } })
    expect((await a.request().get('/', PAGE)).value).toEqual(page('two'))
  })

  it('stores nothing that was begun before its revalidation', async ({ fleet }) => {
    const [a, b] = await pair(fleet)
    const request = a.request()
    await Promise.all([request.get('/', PAGE), a.useCache.get('k')])
    const entry = entryOf('old')
    await b.useCache.updateTags(['shop'])
    await Promise.all([request.set('/', page('old'), FOR_EVER), a.useCache.set('k', Promise.resolve(entry))])
    expect([await a.request().get('/', PAGE), await a.useCache.get('k')]).toEqual([null, undefined])
  })

  it('gives nothing old to a request that comes while a revalidation is on its way', async ({ fleet }) => {
    const a = replica(await fleet.node())
    await a.use('k', 'old', '/a')
    const revalidation = a.useCache.updateTags(['_N_T_/a'])
    expect([await a.use('k', 'new', '/a'), await a.use('k', 'newer', '/a')]).toEqual(['new', 'new'])
    await revalidation
  })

  it("holds a page to its request's get, though another handler has the set", async ({ fleet }) => {
    const a = replica(await fleet.node())
    async function render(html: string, meanwhile?: () => Promise<void>) {
      const [setter, getter] = [a.request(), a.request()]
      await getter.revalidateTag('shop')
      await getter.get('/', PAGE)
      await meanwhile?.()
      await setter.set('/', page(html), FOR_EVER)
      return (await a.request().get('/', PAGE))?.value.html
    }
    expect(await render('new')).toBe('new')
    expect(await render('outdated', () => a.request().revalidateTag('shop'))).toBeUndefined()
  })

  it.for(['a fill', 'a hit'])('stores no page that joined %s from before its revalidation', async (what, { fleet }) => {
    const a = replica(await fleet.node())
    if (what === 'a hit') await a.use('k', 'old')
    const hit = await a.useCache.get('k', route('/'))
    const entry = hit ?? entryOf('old')
    await a.useCache.updateTags(['shop'])
    const request = a.request()
    await request.get('/', PAGE)
    if (!hit) await a.useCache.set('k', Promise.resolve(entry))
    await request.set('/', page('old', entry.tags.join()), FOR_EVER)
    expect(await a.request().get('/', PAGE)).toBeNull()
  })

  it('shares data between routes, and revalidates it only for a route that reads it', async ({ fleet }) => {
    const [a, b] = await pair(fleet)
    await a.use('menu', 'old', '/a')
    expect(await b.use('menu', 'new', '/b')).toBe('old')
    await b.useCache.updateTags(['_N_T_/elsewhere'])
    expect([await b.use('menu', 'new', '/c'), await b.use('menu', 'new', '/b')]).toEqual(['old', 'old'])
    await b.useCache.updateTags(['_N_T_/b'])
    expect(await b.use('menu', 'new', '/b')).toBe('new')
  })

  it('revalidates data for a route that has not read it yet', async ({ fleet }) => {
    const [a, b] = await pair(fleet)
    await a.use('menu', 'old', '/a')
    await b.useCache.expireTags('_N_T_/b')
    expect(await b.use('menu', 'new', '/b')).toBe('new')
  })

  it('serves stale only until the expire of a revalidation', async ({ fleet }) => {
    const [a, b] = await pair(fleet)
    for (const key of ['early', 'late']) await a.use(key, 'old', '/', { tags: [key] })
    await b.useCache.updateTags(['early'], { expire: 3600 })
    await b.useCache.updateTags(['late'], { expire: 0.001 })
    await aMillisecond()
    expect([await b.use('early', 'new'), await b.use('late', 'new')]).toEqual(['old', 'new'])
  })
})

describe('revalidatePath on Cluster, where a path and the epoch of its data are on different shards', () => {
  const it = testOn(() => startCluster())

  /** The epoch's server, and a path whose tag is on another. */
  async function split({ deployment, prefix }) {
    const shardOf = async (name: string) => deployment.shardOf(await deployment.slotOf(`${prefix}:${name}`))
    const shard = await shardOf('@next%3Aepoch:epoch')
    let path = '/b'
    while ((await shardOf(`#_N_T_${path}`)) === shard) path += 'b'
    return { server: (await deployment.primary(shard)).port, path }
  }

  it('does not render the path on old data when its message comes first', async ({ fleet }) => {
    const { server, path } = await split(fleet)
    const { cache, proxy } = await fleet.proxied({ maxStaleness: '4s' })
    const [a, b] = [replica(await fleet.node()), replica(cache)]
    await b.use('menu', 'old', '/a')
    expect(await a.use('menu', 'new', '/a')).toBe('old')
    const heard = new Promise((resolve) => cache.on('invalidateTag', resolve))
    const heal = proxy.stall({ only: 'subscriber', server })
    await Promise.all([a.useCache.updateTags([`_N_T_${path}`]), heard])
    expect(await b.useCache.get('menu', route(path)).finally(heal)).toBeUndefined()
  })

  it('drops a page that was rendered while the caller could reach only the shard of its path', async ({ fleet }) => {
    const { server, path } = await split(fleet)
    const { cache, proxy } = await fleet.proxied({ maxStaleness: '1s' })
    const other = await fleet.node()
    const [a, b] = [replica(cache), replica(other)]
    await b.use('menu', 'old', '/a')
    const heard = new Promise((resolve) => other.on('invalidateTag', resolve))
    const heal = proxy.refuse({ server })
    proxy.cut({ server })
    await Promise.all([a.useCache.updateTags([`_N_T_${path}`]), heard])
    // This one has not heard of it, and finds the epoch unended.
    const c = replica(await fleet.node())
    const request = c.request()
    await request.get(path, PAGE)
    await request.set(path, page(await c.use('menu', 'new', path), `_N_T_${path}`), FOR_EVER)
    expect((await c.request().get(path, PAGE)).value).toMatchObject({ html: 'old' })
    heal()
    await waitFor(async () => (await c.request().get(path, PAGE)) === null)
    expect(await c.use('menu', 'new', path)).toBe('new')
  })
})

describe('the handlers', () => {
  const it = testOn(() => startRedis())

  it('do not store a page that was rendered on data whose revalidation was still on its way', async ({ fleet }) => {
    const { cache, proxy } = await fleet.proxied()
    const [a, b] = [replica(await fleet.node()), replica(cache)]
    await b.use('menu', 'old', '/a')
    const heal = proxy.stall({ only: 'subscriber' })
    await a.useCache.updateTags(['_N_T_/b'])
    // This node reads the path's new token here, and then the old data from its own memory.
    await cache.getOrLoad('other', () => 1, { tags: ['_N_T_/b'], ttl: '30d' })
    const request = b.request()
    await request.get('/b', PAGE)
    expect(await b.use('menu', 'new', '/b')).toBe('old')
    const stored = request.set('/b', page('old', '_N_T_/b'), FOR_EVER)
    await waitFor(() => fleet.deployment.client.exists(`${fleet.prefix}:@next%3Abuild%3Alocal:/b`))
    heal()
    await stored
    expect(await a.request().get('/b', PAGE)).toBeNull()
  })

  it("do not store a page on a value that the app's own cache has yet to hear is gone", async ({ fleet }) => {
    const { cache: own, proxy } = await fleet.proxied()
    const cache = await fleet.node()
    const a = replica(cache)
    await own.set('name', 'old')
    const heal = proxy.stall({ only: 'subscriber' })
    await cache.invalidate('name')
    const request = a.request()
    await request.get('/', { kind: 'PAGES' })
    expect(await own.getOrLoad('name', () => 'new')).toBe('old')
    const stored = request.set('/', { kind: 'PAGES' }, FOR_EVER)
    await waitFor(() => fleet.deployment.client.exists(`${fleet.prefix}:@next%3Abuild%3Alocal:/`))
    heal()
    await stored
    expect(await a.request().get('/', PAGE)).toBeNull()
  })

  it('hold a request that tries again to its first read', async ({ fleet }) => {
    const a = replica(await fleet.node())
    const context = { kind: 'FETCH', fetchCache: true, tags: ['shop'], softTags: route('/') }
    const request = a.request()
    expect(await Promise.all([request.get('k', context), request.get('k', context)])).toEqual([null, null])
    await request.revalidateTag(['shop'])
    expect(await request.get('k', context)).toBeNull()
    await request.set('k', { kind: 'FETCH', revalidate: 60 }, context)
    expect(await a.request().get('k', context)).toBeNull()
  })

  it('follow the tags of each reader of one fetch', async ({ fleet }) => {
    const a = replica(await fleet.node())
    const fetchAs = async (context) => {
      const request = a.request()
      const hit = await request.get('k', { kind: 'FETCH', ...context })
      if (!hit) await request.set('k', { kind: 'FETCH', revalidate: 60 }, { fetchCache: true, ...context })
      return hit === null ? 'miss' : 'fresh'
    }
    for (const tag of ['x', 'y']) await fetchAs({ tags: [tag] })
    await a.request().revalidateTag('y')
    expect([await fetchAs({ tags: ['x'] }), await fetchAs({ tags: ['y'] })]).toEqual(['fresh', 'miss'])
  })

  it('make a get wait for a pending set, and give each reader a stream', async ({ fleet }) => {
    const { useCache } = replica(await fleet.node())
    await useCache.get('k')
    const entry = entryOf('body')
    const rendered = gate()
    const set = useCache.set(
      'k',
      rendered.opened.then(() => entry),
    )
    const waiting = Promise.all([useCache.get('k'), useCache.get('k')])
    await useCache.get('asked later').then(rendered.open)
    const hits = await waiting
    expect(await Promise.all(hits.map((hit) => text(hit.value)))).toEqual(['body', 'body'])
    const tags = ['shop', expect.stringMatching(/^_TL_data:/), expect.stringMatching(/^_TL_began:\d/)]
    expect(hits[0]).toEqual({ ...entry, tags, value: expect.any(ReadableStream) })
    await set
  })

  it('give a navigation to a stale page its stale data before a render could join that read', async ({ fleet }) => {
    const a = replica(await fleet.node())
    await a.useCache.get('k', route('/'))
    const entry = entryOf('old')
    await a.useCache.set('k', Promise.resolve(entry))
    await a.request().set('/', page('old', [...route('/'), ...entry.tags].join()), FOR_EVER)
    await a.useCache.updateTags(['shop'], {})
    await a.request({ _requestHeaders: { rsc: '1' } }).get('/', { ...PAGE, isRoutePPREnabled: true })
    const nextTick = new Promise((resolve) => process.nextTick(resolve, 'too late'))
    expect(await Promise.race([a.useCache.get('k', route('/')), nextTick])).toMatchObject({ revalidate: 1 })
  })

  it('store nothing of a stream that fails midway', async ({ fleet }) => {
    const [a, b] = (await fleet.nodes(2)).map(replica)
    await a.useCache.get('k')
    const value = new ReadableStream({
      start: (controller) => controller.enqueue(Buffer.from('half')),
      pull: (controller) => controller.error(new Error('The render failed')),
    })
    await a.useCache.set('k', Promise.resolve(entryOf('', { value })))
    expect(await b.useCache.get('k')).toBeUndefined()
    await b.useCache.set('k', Promise.resolve(entryOf('whole')))
    expect(await b.use('k', 'again')).toBe('whole')
  })

  it.for(['is stored', 'fails'])('let others wait for the render of a page until it %s', async (end, { fleet }) => {
    const rendering = gate()
    const urls = []
    const caches = await fleet.nodes(2)
    for (const [i, one] of caches.map(replica).entries()) {
      const server = createServer(async ({ headers }, response) => {
        const request = one.request({ _requestHeaders: headers })
        const hit = await request.get('/', PAGE)
        if (hit === null && i === 0) await rendering.wait()
        if (hit === null && end === 'is stored') await request.set('/', page(`by ${i}`), FOR_EVER)
        response.end(hit?.value.html ?? 'rendered')
      }).listen(0, '127.0.0.1')
      fleet.defer(() => server.close().closeAllConnections())
      await once(server, 'listening')
      urls.push(`http://127.0.0.1:${(server.address() as AddressInfo).port}`)
    }
    const first = fetch(urls[0])
    await rendering.reached
    // A node that waits marks the lease.
    const turn = () => fleet.deployment.client.getBuffer(`${fleet.prefix}:@next%3Aturn%3Alocal:/`)
    const unwanted = await turn()
    const second = fetch(urls[1])
    await waitFor(async () => !unwanted.equals(await turn()))
    rendering.open()
    expect(await (await second).text()).toBe(end === 'fails' ? 'rendered' : 'by 0')
    await first
    expect(caches[0].stats().loadErrors, 'turns that timed out').toBe(0)
  })

  it('store a result that no get came before, as after res.revalidate', async ({ fleet }) => {
    const a = replica(await fleet.node())
    await a.use('k', 'old')
    await a.useCache.set('k', Promise.resolve(entryOf('forced')))
    expect(await a.use('k', 'new')).toBe('forced')
  })

  it('do not serve a result past its revalidate', async ({ fleet }) => {
    const a = replica(await fleet.node())
    await a.use('k', 'old', '/', { revalidate: 0.001 })
    await aMillisecond()
    expect([await a.use('k', 'new'), await a.use('k', 'newer')]).toEqual(['new', 'new'])
  })

  it('take any text as a key or a tag', async ({ fleet }) => {
    const a = replica(await fleet.node())
    const texts = ['', '[object Object]', '\0parts', 'x'.repeat(100_000), `${'x'.repeat(100_000)}y`]
    for (const [i, name] of texts.entries()) await a.use(name, `old ${i}`, '/', { tags: [name] })
    for (const [i, name] of texts.entries()) {
      expect(await a.use(name, 'new')).toBe(`old ${i}`)
      await a.useCache.updateTags([name])
      expect(await a.use(name, 'new')).toBe('new')
    }
  })

  it("ignore the cache's own defaults", async ({ fleet }) => {
    const options = { ttl: 1, validateKey: () => false, fallback: () => 'foreign', origin: { concurrency: 1 } }
    const a = replica(await fleet.node(options))
    await a.use('k', 'old')
    await aMillisecond()
    expect(await a.use('k', 'new')).toBe('old')
  })

  it('name the cause when a page cannot be stored, and go on', async ({ fleet }) => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
    const a = replica(await fleet.node({ maxValueBytes: 1000 }))
    const request = a.request()
    await request.get('/', PAGE)
    await request.set('/', page('x'.repeat(2000)), FOR_EVER)
    expect(String(warn.mock.calls[0][1])).toMatch(/maxValueBytes/)
    expect(await a.request().get('/', PAGE)).toBeNull()
  })

  it('keep a page with thousands of tags', async ({ fleet }) => {
    const [a, b] = (await fleet.nodes(2)).map(replica)
    const request = a.request()
    await request.get('/', PAGE)
    await request.set('/', page('wide', Array.from({ length: 3000 }, (_, i) => i).join()), FOR_EVER)
    expect((await b.request().get('/', PAGE)).value).toMatchObject({ html: 'wide' })
    await b.request().revalidateTag('2999')
    expect(await b.request().get('/', PAGE)).toBeNull()
  })

  it('cache nothing in the Edge runtime, and refuse to revalidate there', async () => {
    const request = new (edge.createIncrementalCacheHandler())({})
    await request.set('/', page('one'), FOR_EVER)
    expect(await request.get('/', PAGE)).toBeNull()
    await expect(request.revalidateTag(['shop'])).rejects.toThrow('Use the Node.js runtime')
    await expect(edge.createUseCacheHandler().updateTags(['shop'])).rejects.toThrow('Use the Node.js runtime')
  })

  it('keep builds apart that were given one id, unless their code is the same', async ({ fleet }) => {
    const shown = []
    for (const [i, code] of ['first', 'first', 'second'].entries()) {
      const context = built(fleet, { 'server/sw.js/route.js': code })
      const one = replica(await fleet.node())
      const request = one.request(context)
      const hit = await request.get('/', PAGE)
      if (hit === null) await request.set('/', page(`by ${i}`), FOR_EVER)
      shown.push([hit?.value.html, await one.use('k', `by ${i}`)])
    }
    expect(shown).toEqual([
      [undefined, 'by 0'],
      ['by 0', 'by 0'],
      [undefined, 'by 2'],
    ])
  })

  it('keep images', async ({ fleet }) => {
    const [a, b] = (await fleet.nodes(2)).map(replica)
    const image = { kind: 'IMAGE', buffer: Buffer.from([1, 2]), revalidate: 60 }
    await a.request().set('logo', image, {})
    expect((await b.request().get('logo', { kind: 'IMAGE' })).value).toEqual(image)
  })

  it('refuse bad options, and leave the source alone in a build or in development', () => {
    expect(() => createUseCacheHandler({ prefx: 'shop' } as object)).toThrow(/Did you mean 'prefix'/)
    const source = vi.fn(() => ({}))
    vi.stubEnv('NEXT_PHASE', 'phase-production-build')
    createIncrementalCacheHandler(() => source())
    vi.unstubAllEnvs().stubEnv('NODE_ENV', 'development')
    createIncrementalCacheHandler(() => source())
    expect(source).not.toHaveBeenCalled()
    vi.unstubAllEnvs()
    createIncrementalCacheHandler(source)
    createUseCacheHandler(source)
    expect(source).toHaveBeenCalledOnce()
  })
})
