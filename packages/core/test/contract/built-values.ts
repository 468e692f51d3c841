import type { LoadContext, Namespace } from '@tierline/core'
import { gate, waitFor } from '@tierline/testkit'
import type { Fleet, FleetTest } from '@tierline/testkit/fixture'
import { expect } from 'vitest'
import { atOnce, dropped, each, filled, noLoad, outlive, range, record, trace } from '../support/reads.ts'

/** A site whose home page is built from a product's page, which is built from the product. */
export function site(cache: Namespace, fleet: Fleet) {
  const [products, pages] = [cache.namespace('product', { tags: ['catalogue'] }), cache.namespace('page')]
  const product = () => products.getOrLoad('p', fleet.db.load)
  const page = () => pages.getOrLoad('page', async () => `page of ${await product()}`)
  const home = () => pages.getOrLoad('home', async () => `home with ${await page()}`)
  return { products, pages, product, page, home }
}

export const PART_CHANGES: Record<string, (products: Namespace) => Promise<unknown>> = {
  invalidate: (products) => products.invalidate('p'),
  update: (products) => products.update('p', () => {}, { doubleDelete: false }),
  set: (products) => products.set('p', 2),
  expire: (products) => products.expire('p'),
  reload: (products) => products.getOrLoad('p', () => 2, { reload: true }),
  'its tag': (products) => products.invalidateTag('catalogue'),
  "its namespace's clear": (products) => products.clear(),
}

/** The ways in which a part's reload can end, each of which the page then shows. */
const RELOADS = {
  'a value': [() => 'old', {}],
  '"not found"': [() => undefined, {}],
  'an error': [noLoad, {}],
  'a fallback': [noLoad, { fallback: () => 'fallback' }],
}

export function builtValues(test: FleetTest) {
  for (const [name, [load, options]] of Object.entries(RELOADS)) {
    test(`a part that is invalidated while a reload brings ${name} leaves that to earlier readers`, async ({
      fleet,
    }) => {
      const cache = await fleet.node()
      const pause = gate()
      const first = cache.getOrLoad('page', async () => {
        const part = cache.getOrLoad('part', () => pause.wait().then(load), { reload: true, ...options })
        return `page of ${await part.catch(() => 'nothing')}`
      })
      await pause.reached
      await cache.invalidate('part')
      const late = cache.getOrLoad('page', () => 'page of new')
      pause.open()
      expect(await first).not.toBe('page of new')
      expect([await late, await cache.get('page')]).toEqual(['page of new', 'page of new'])
    })
  }

  test('expiring a value together with its part removes it', async ({ fleet }) => {
    const cache = (await fleet.node()).namespace('stale', { staleIfError: '1h' })
    await cache.getOrLoad('page', async () => `page of ${await cache.getOrLoad('part', () => 'old')}`)
    await filled(fleet)
    await cache.expire(['part', 'page'])
    const read = (key: string) => cache.getOrLoad(key, noLoad, { fallback: () => 'gone' })
    expect([await read('page'), await read('part')]).toEqual(['gone', 'old'])
  })

  for (const [name, change] of Object.entries(PART_CHANGES)) {
    test(`changing only the part removes what was built on it, at any depth and on every node: ${name}`, async ({
      fleet,
    }) => {
      const [a, b, writer] = (await fleet.nodes(3)).map((cache) => site(cache, fleet))
      expect(await a.home()).toBe('home with page of 1')
      expect(await trace(b.pages, 'home')).toEqual(['home with page of 1', fleet.deployment ? 'l2' : 'l1'])
      for (const node of [a, b]) expect(await atOnce(node.home())).toBe('home with page of 1')

      fleet.db.commit('p')
      await change(writer.products)
      const newcomer = site(await fleet.node(), fleet)
      expect([await newcomer.pages.get('home'), await newcomer.pages.get('page')]).toEqual([undefined, undefined])
      await dropped('home', a.pages, b.pages)
      expect(await b.home()).toBe('home with page of 2')
    })

    test(`a part that changes while the value is being built keeps it from being stored: ${name}`, async ({
      fleet,
    }) => {
      const [a, writer] = (await fleet.nodes(2)).map((cache) => site(cache, fleet))
      const pause = gate()
      const building = a.pages.getOrLoad('page', async () => {
        const product = await a.product()
        await pause.wait()
        return `page of ${product}`
      })
      await pause.reached
      fleet.db.commit('p')
      await change(writer.products)
      pause.open()
      await building
      await filled(fleet)
      expect(await writer.pages.get('page')).toBeUndefined()
      await waitFor(async () => (await a.page()) === 'page of 2')
    })
  }

  test('other keys of the same namespace, and the expiry of a part, leave it alone', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    await a.getOrLoad('page', () => a.getOrLoad('part', () => 'v', { ttl: 50 }))
    await Promise.all([b.invalidate('other'), outlive(50)])
    await b.getOrLoad('part', () => 'loaded again')
    expect([await a.getOrLoad('page', noLoad), await b.getOrLoad('page', noLoad)]).toEqual(['v', 'v'])
  })

  const READS: Record<string, (parts: Namespace) => unknown> = {
    get: (parts) => parts.get('k'),
    has: (parts) => parts.has('k'),
    peek: (parts) => parts.peek('k'),
    getMany: (parts) => parts.getMany(['k']),
    getOrLoadMany: (parts) => parts.getOrLoadMany(['k'], each(null)),
    batched: (parts) => parts.batched(each('v'))('k'),
  }
  for (const [name, read] of Object.entries(READS)) {
    test(`a key that was read with ${name} is a part, found or not`, async ({ fleet }) => {
      const [a, b] = await fleet.nodes(2)
      await a.getOrLoad('page', async () => `page of ${await read(a.namespace('part'))}`)
      expect(await b.getOrLoad('page', noLoad)).toMatch(/^page of/)
      await b.namespace('part').set('k', 'created')
      expect(await b.get('page')).toBeUndefined()
      await dropped('page', a)
    })
  }

  test('what is read inside untracked is no part, a lazy query included', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    // biome-ignore lint/suspicious/noThenProperty: a lazy query is a thenable
    const lazy = { then: (resolve) => resolve(a.getOrLoad('lazy', () => 'l')) } as PromiseLike<string>
    await a.getOrLoad('page', async (_key, { untracked }) => [
      await untracked(() => a.getOrLoad('rates', noLoad, { fallback: () => 'r' })),
      await untracked(() => lazy),
      await a.getOrLoad('tracked', () => 't'),
    ])
    await b.invalidate(['rates', 'lazy'])
    expect(await b.getOrLoad('page', noLoad)).toEqual(['r', 'l', 't'])
    await b.invalidate('tracked')
    expect(await b.get('page')).toBeUndefined()
  })

  const UNCACHED: Record<string, (cache: Namespace) => Promise<unknown>> = {
    'a fallback': (cache) => cache.getOrLoad('part', noLoad, { fallback: () => 'v' }),
    'a skipped value': (cache) => cache.getOrLoad('part', (_key, context: LoadContext) => context.skipCache() ?? 'v'),
    'a value that is too large': (cache) => cache.namespace('small', { maxValueBytes: 1 }).getOrLoad('part', () => 'v'),
    'a stale value': (cache) => cache.getOrLoad('old', noLoad, { staleIfError: '1h' }),
  }
  for (const [name, read] of Object.entries(UNCACHED)) {
    test(`what is built on ${name} is returned but not stored, nor what is built on that`, async ({ fleet }) => {
      const [a, b] = await fleet.nodes(2)
      await a.set('old', 'v', { ttl: 1, staleIfError: '1h' })
      await outlive(1)
      expect(await a.getOrLoad('home', () => a.getOrLoad('page', () => read(a)))).toBe('v')
      await filled(fleet)
      for (const node of [a, b])
        expect([await node.get('home'), await node.get('page')]).toEqual([undefined, undefined])
    })
  }

  test('a value with 3,000 parts follows any one of them, and its hits cost no round trip', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    const total = async () => (await a.namespace('part').getOrLoadMany(range(3000), each(1))).size
    await a.getOrLoad('total', total)
    expect(await b.getOrLoad('total', noLoad)).toBe(3000)
    for (const node of [a, b]) expect(await atOnce(node.getOrLoad('total', noLoad))).toBe(3000)
    await b.namespace('part').invalidate(1234)
    expect(await b.get('total')).toBeUndefined()
    await dropped('total', a)
  })

  test('one with more parts than the limit is returned uncached, with an event', async ({ fleet }) => {
    const cache = await fleet.node()
    const events = record(cache, 'uncached')
    const value = await cache.getOrLoad('total', () => range(50_001).filter((id) => cache.peek(id)).length)
    expect([value, await cache.get('total')]).toEqual([0, undefined])
    expect(events).toMatchObject([{ key: 'total', error: { message: expect.stringContaining('untracked') } }])
  })
}
