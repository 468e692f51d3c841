/* One app, built in each of Next's modes, on Tierline and on Next's own cache. For longer runs, set NEXT_SEEDS and NEXT_STEPS. */
import { readFileSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { proxyDeployment } from '@tierline/testkit'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { build, FIXTURE, IS_15, type Replica, standalone, startCatalog } from './app.ts'
import { play } from './differential.ts'
import { describeReplicas } from './replicas.ts'
import { eventually, isNoted, ownWorld, shows, startWorld, WATCHFUL, type World } from './world.ts'

const SEEDS = (process.env.NEXT_SEEDS ?? '1').split(',').map(Number)
const STEPS = Number(process.env.NEXT_STEPS ?? 120)

export function describeMode(name: string, config: object, env?: object) {
  describe(name, { timeout: 300_000 }, () => testMode(name, config, env))
}

function testMode(name: string, config: object, env?: object) {
  const isClassic = name === 'classic'
  let built: Awaited<ReturnType<typeof build>>
  let servers: ReturnType<typeof standalone>

  beforeAll(async () => {
    const { url, names, stop } = await startCatalog()
    names.set('absent', 'gone')
    const all = { ...env, CONFIG: JSON.stringify(config), CATALOG_URL: url, ONLY_IN_BUILD: 'built' }
    const without = isClassic ? '(components)' : '(classic)'
    built = await build(name, FIXTURE, all, without).finally(stop)
    servers = standalone(built.dir)
  }, 500_000)

  afterAll(() => void built?.remove())

  it.each(SEEDS)("answers as Next's own cache does, seed %i", async (seed) => {
    const { run, catalog } = await ownWorld()
    const [own, ours] = await Promise.all([run(standalone(built.dir).own), run(servers.ours)])
    const buildId = readFileSync(join(built.dir, '.next/BUILD_ID'), 'utf8')
    const routes = ['products', 'whole', 'feed', isClassic ? 'fixed' : 'shell']
    const emptyShells = name === 'prefetching' ? ['products', 'whole'] : []
    const seen = await play({ own, ours, catalog, buildId, routes, emptyShells }, seed, STEPS)
    expect(Object.keys(seen)).toEqual(expect.arrayContaining(['HIT', 'MISS', '200', '404']))
    expect(ours.log()).not.toMatch(/Tierline|MaxListeners|unhandledRejection/)

    for (const id of ['1', 'unknown']) catalog.names.set(id, 'newest')
    await ours.call('/api/revalidate', { path: '/', type: 'layout' })
    expect([await ours.name('/products/1'), await ours.name('/whole/unknown')]).toEqual(['newest', 'newest'])
  })

  it.runIf(isClassic)("serves the build's pages until they are revalidated, whatever came first", async () => {
    const { run, catalog, redis, service } = await ownWorld()
    const paths = ['/', '/products/1', '/products/2', '/whole/1', '/feed/1', '/read/1', '/read/2']
    const namesOn = (replica: Replica) => Promise.all(paths.map(replica.name))
    const a = await run(servers.ours)
    for (const id of ['1', '2']) catalog.names.set(id, 'new')
    catalog.isDown = true
    expect(await namesOn(a)).toEqual(['built', 'old', 'old', 'old', 'old', 'old', 'old'])
    expect((await a.visit('/sitemap.xml')).html).toContain('shop.example/built')
    catalog.isDown = false

    await a.call('/api/revalidate', { path: '/products/2' })
    await a.settle()
    await a.stop()
    await service.invalidateTag('product:1')
    await service.namespace('product').invalidate('1')
    // As a copy of the build that is made now has it.
    const idFile = join(servers.ours, '.next/BUILD_ID')
    const { mtime } = statSync(idFile)
    onTestFinished(() => utimesSync(idFile, mtime, mtime))
    utimesSync(idFile, new Date(), new Date())
    const b = await run(servers.ours, WATCHFUL)
    expect(await namesOn(b)).toEqual(['built', 'new', 'new', 'new', 'new', 'new', 'old'])

    await redis.client.flushall()
    await eventually(async () => (await redis.client.keys('*watched*product:1')).length > 0)
    expect([await b.name('/'), await b.name('/products/1'), await b.name('/products/2')]).toEqual([
      'built',
      'new',
      'new',
    ])
  })

  it("answers as Next's own cache does after a restart of its host, which empties Redis", async () => {
    const { run, catalog, redis } = await ownWorld()
    const dirs = [standalone(built.dir).own, servers.ours]
    const paths = ['/', '/products/1', '/feed/1', '/products/2', '/legacy/1']
    const namesOn = (replica: Replica) => Promise.all(paths.map(replica.name)).finally(replica.settle)
    const expected = ['built', 'new', 'new', 'old', 'new']
    const replicas = await Promise.all(dirs.map((dir) => run(dir)))
    for (const id of ['1', '2']) catalog.names.set(id, 'new')
    for (const replica of replicas) {
      await replica.call('/api/revalidate', { tag: 'product:1' }).then(replica.settle)
      await replica.call('/api/regenerate', { path: '/legacy/1' }).then(replica.settle)
      expect(await namesOn(replica)).toEqual(expected)
    }
    const disk = join(servers.ours, '.next/server')
    await eventually(() => isNoted(disk, 'gone', '#product:1') && isNoted(disk, 'replaced'))
    await Promise.all(replicas.map((replica) => replica.stop()))
    await redis.kill()
    await redis.restart()
    await redis.client.flushall()
    for (const dir of dirs) expect(await namesOn(await run(dir, { keepsDisk: true }))).toEqual(expected)
  })

  it.runIf(name === 'prefetching')('stores a render that is asked for while Redis takes a revalidation', async () => {
    const { run, catalog, redis } = await ownWorld()
    const proxy = await proxyDeployment(redis)
    onTestFinished(() => proxy.stop())
    const replica = await run(servers.ours, { redis: `redis://127.0.0.1:${proxy.settings.options.port}` })
    await replica.visit('/products/3').then(replica.settle)
    catalog.names.set('3', 'new')
    proxy.delay(50)
    await replica.call('/api/revalidate', { tag: 'product:3' })
    await replica.visit('/products/3').then(replica.settle)
    const { name, headers } = await replica.visit('/products/3')
    expect([name, headers.get('x-nextjs-cache')]).toEqual(['new', 'HIT'])
  })

  it('follows another service between the build and its first start', async () => {
    const { run, catalog, service } = await ownWorld()
    for (const id of ['1', '2']) catalog.names.set(id, 'new')
    await service.invalidateTag('product:1')
    await service.namespace('product').invalidate('1')
    await service.close()
    const first = await run(servers.ours)
    // Next's own cache also answers once from the route's shell, which holds the build's data without its tags.
    if (name === 'prefetching') await first.visit('/whole/1').then(first.settle)
    const names = await Promise.all(['/', '/products/1', '/whole/1', '/feed/1', '/products/2'].map(first.name))
    expect(names).toEqual(['built', 'new', 'new', 'new', 'old'])
    expect([await first.name('/read-legacy/1'), await first.name('/legacy/1')]).toEqual(['new', 'old'])
  })

  describe.skipIf(name === 'prefetching')('on two replicas', () => {
    let world: World
    let a: Replica
    let b: Replica

    beforeAll(async () => {
      world = await startWorld()
      ;[a, b] = await Promise.all([world.run(servers.ours), world.run(servers.ours)])
    }, 120_000)

    afterAll(() => world?.stop())

    /** Both have the pages, and the product has since been renamed behind their backs. */
    async function outdated(id: string, routes: string[]) {
      const paths = routes.map((route) => `/${route}/${encodeURIComponent(id)}`)
      for (const path of paths) await a.visit(path).then(a.settle)
      world.catalog.names.set(id, 'new')
      for (const path of paths) expect([path, await a.name(path), await b.name(path)]).toEqual([path, 'old', 'old'])
      const renewed = () => Promise.all(paths.flatMap((path) => [shows(a, path, 'new'), shows(b, path, 'new')]))
      return { paths, renewed }
    }

    const READERS = ['read-cached', 'read-report', ...(isClassic ? ['read', 'read-legacy'] : [])]

    it('makes a cache during a static render', async () => {
      expect(await a.visit(isClassic ? '/read/first' : '/query')).toMatchObject({ status: 200, name: 'old' })
    })

    it.each(['key', 'tag', 'namespace'])('ties a page to the %s that it read', async (by) => {
      const { renewed } = await outdated(by, READERS)
      const products = world.service.namespace('product')
      await (by === 'key'
        ? products.invalidate(by)
        : by === 'tag'
          ? products.invalidateTag('row:tag')
          : products.clear())
      await renewed()
    })

    it('keeps nothing for longer than the ttl of what it read', async () => {
      const paths = [...READERS.map((route) => `/${route}/brief`), ...(isClassic ? [] : ['/query'])]
      for (const path of paths) expect(await a.name(path)).toBe('old')
      for (const id of ['brief', 'brief-query']) world.catalog.names.set(id, 'new')
      await Promise.all(paths.map((path) => shows(b, path, 'new')))
    })

    it.each(['Malmö 🙂', 'a,b', '50%C3%B6', '50%C3%B6 Malmö'])('has one tag %s everywhere', async (id) => {
      const { renewed } = await outdated(id, ['products', 'whole', 'report', 'cached'])
      await world.service.set('row', 1, { tags: [`product:${id}`] })
      await a.call('/api/revalidate', { tag: `product:${id}` })
      await renewed()
      await eventually(async () => (await world.service.get('row')) === undefined)
      world.catalog.names.set(id, 'newer')
      await world.service.invalidateTag(`product:${id}`)
      for (const route of ['products', 'whole', 'cached'])
        await shows(b, `/${route}/${encodeURIComponent(id)}`, 'newer')
    })

    it("follows updateTag in 'use cache: remote'", async () => {
      const { renewed } = await outdated('far', ['remote'])
      await a.rename('far')
      await renewed()
    })

    it('holds nobody up behind data that may not be stored', async () => {
      for (const route of ['live', 'report', 'cached']) {
        const held = world.catalog.hold(`slow-${route}`, { status: 404 })
        const slow = a.visit(`/${route}/slow-${route}`)
        await held.reached
        expect(await b.name(`/${route}/slow-${route}`)).toBe('old')
        held.open()
        await slow
      }
    })

    it.skipIf(isClassic)("holds nobody up behind another user's hole", async () => {
      const held = world.catalog.hold('ada')
      const slow = a.visit('/shell/hole', { 'x-user': 'ada' })
      await held.reached
      expect([await a.name('/shell/hole'), await b.name('/shell/hole')]).toEqual(['old', 'old'])
      held.open()
      await slow
    })

    it.skipIf(isClassic)('stores no page that joined a render from before its revalidation', async () => {
      const held = world.catalog.hold('joined')
      const slow = a.visit('/cached/joined')
      await held.reached
      world.catalog.names.set('joined', 'new')
      await a.call('/api/revalidate', { tag: 'product:joined' })
      const joining = a.visit('/whole/joined')
      // Nothing shows that it has joined, so another page is rendered meanwhile.
      for (const id of ['beside', 'after']) await a.visit(`/whole/${id}-joined`)
      held.open()
      await Promise.all([slow, joining]).then(a.settle)
      expect([await a.name('/whole/joined'), await b.name('/whole/joined')]).toEqual(['new', 'new'])
    })

    it.skipIf(IS_15)('renews a stale page at once, though another replica only prefetched it', async () => {
      const { paths } = await outdated('linked', ['products'])
      await a.call('/api/revalidate', { tag: 'product:linked', profile: 'max' }).then(a.settle)
      await a.visit(paths[0], { purpose: 'prefetch' })
      await eventually(async () => (await b.visit(paths[0])).headers.get('x-nextjs-cache') === 'STALE')
      await b.settle()
      expect(await b.name(paths[0])).toBe('new')
    })

    it.skipIf(IS_15)('renews a stale page that a navigation asks for first', async () => {
      // Chance decides whether the page's render shares the navigation's stale read.
      for (const id of Array.from({ length: 12 }, (_, i) => `nav-${i}`)) {
        const [path] = (await outdated(id, ['whole'])).paths
        await a.call('/api/revalidate', { tag: `product:${id}`, profile: 'max' }).then(a.settle)
        await a.visit(path, { rsc: '1' }).then(a.settle)
        const [first, second] = [await a.visit(path).finally(a.settle), await a.visit(path)]
        expect([first.status, second.status, second.name]).toEqual([200, 200, 'new'])
      }
    })

    it('serves the last pages while Redis and the origin are both down', async () => {
      const { paths } = await outdated('last', ['products', 'whole', 'live', 'report', 'cached', 'legacy'])
      await Promise.all([a.stop(), b.stop()])
      a = await world.run(servers.ours, WATCHFUL)
      // Next remembers this in the process.
      await a.call('/api/revalidate', { path: '/report/[id]', type: 'layout' }).then(a.settle)
      world.catalog.names.set('last', 'old')
      // A replica that was held up for a second stores nothing that it began before.
      await eventually(async () => {
        const reads = world.catalog.reads('last')
        for (const path of paths) await a.visit(path).then(a.settle)
        return world.catalog.reads('last') === reads
      })
      world.catalog.names.set('last', 'new')
      world.catalog.isDown = true
      await world.redis.kill()
      const reads = world.catalog.reads('last')
      // Each is asked of the origin again, and then served again.
      await eventually(async () => (await a.visit(paths[0])) && world.catalog.reads('last') > reads)
      for (const path of [...paths, ...paths])
        expect([path, await a.name(path).finally(a.settle)]).toEqual([path, 'old'])
      expect([await a.name('/').finally(a.settle), await a.name('/')]).toEqual(['built', 'built'])
      world.catalog.isDown = false
      for (const path of paths) await shows(a, path, 'new')
      expect(a.log()).not.toMatch(/Tierline could not|MaxListeners|unhandledRejection/)
    })
  })

  if (isClassic) describeReplicas(() => built.dir)
}
