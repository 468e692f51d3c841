import type { Namespace } from '@tierline/core'
import { waitFor } from '@tierline/testkit'
import type { FleetTest } from '@tierline/testkit/fixture'
import { expect } from 'vitest'
import { atOnce, dropped, each, filled, noLoad, range, record } from '../support/reads.ts'

async function held(cache: Namespace, keys: string[]) {
  const found = await cache.getMany(keys)
  return keys.filter((key) => found.get(key) !== undefined)
}

export function bulkInvalidation(test: FleetTest) {
  test.for(['clear', 'invalidateTag'])('a listener of %s can store a value again', async (type, { fleet }) => {
    const cache = await fleet.node()
    const stored = new Promise((resolve) => cache.on(type, () => resolve(cache.set('k', 'new', { tags: ['tag'] }))))
    await Promise.all([type === 'clear' ? cache.clear() : cache.invalidateTag('tag'), stored])
    expect(await cache.get('k')).toBe('new')
  })

  test('a tag from a namespace, a call or a loader removes its entries everywhere, and no others', async ({
    fleet,
  }) => {
    const [a, b, c] = await fleet.nodes(3)
    const keys = ['namespace', 'set', 'call', 'batch', 'loader', 'absent', 'other', 'plain']
    const tags = ['x', 'tag']
    await a.namespace('n', { tags }).set('namespace', 'v', { tags: ['more'] })
    const shops = a.namespace('n')
    await shops.set('set', 'v', { tags })
    await shops.getOrLoad('call', () => 'v', { tags })
    await shops.getOrLoadMany(['batch'], each('v'), { tags })
    await shops.getOrLoad('loader', (_key, context) => context.addTags(...tags) ?? 'v')
    await shops.getOrLoad('absent', () => null, { tags })
    await shops.set('other', 'v', { tags: ['x'] })
    await shops.set('plain', 'v')
    await filled(fleet)
    expect(await held(b.namespace('n'), keys)).toEqual(keys)

    await c.namespace('elsewhere').invalidateTag('tag')
    await dropped('set', shops, b.namespace('n'))
    for (const node of [a, b, c]) expect(await held(node.namespace('n'), keys)).toEqual(['other', 'plain'])
  })

  test('a tag can be used again at once, without reviving its older entries', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2, { tags: ['tag'] })
    for (const round of range(5)) {
      await b.invalidateTag(['unused', 'tag'])
      await b.getOrLoad(`k${round}`, () => 'v')
    }
    await filled(fleet)
    expect(await held(a, ['k0', 'k1', 'k2', 'k3', 'k4'])).toEqual(['k4'])
  })

  test('a value set without its former tag no longer answers to it', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    await a.set('k', 'v1', { tags: ['tag'] })
    await a.set('k', 'v2')
    await a.invalidateTag('tag')
    expect([a.peek('k'), await b.get('k')]).toEqual(['v2', 'v2'])
  })

  test('tagged L1 hits cost no round trip', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2, { tags: ['own'] })
    await a.getOrLoad('k', (_key, context) => context.addTags('late') ?? 'v', { tags: range(20).map(String) })
    await filled(fleet)
    await b.get('k')
    await a.invalidateTag('unrelated')
    for (const node of [a, b]) expect(await atOnce(node.getOrLoad('k', noLoad))).toBe('v')
  })

  test("a namespace's clear spares the others, and the cache's covers even those it never opened", async ({
    fleet,
  }) => {
    const [a, b] = await fleet.nodes(2)
    const spaces = [a.namespace('shop'), a.namespace('shops'), a]
    const keys = range(40).map(String)
    const counts = () => Promise.all(spaces.map(async (space) => (await held(space, keys)).length))
    for (const space of spaces) await space.getOrLoadMany(keys, each('v'))
    await b.namespace('shop').clear()
    await waitFor(async () => (await counts())[0] === 0)
    expect(await counts()).toEqual([0, 40, 40])
    await b.clear()
    await waitFor(async () => String(await counts()) === '0,0,0')
  })

  test("a namespace's clear covers the namespaces opened within it", async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    const shopsOf = (tenant: string, cache = a) => cache.namespace(tenant).namespace('shop')
    await Promise.all([shopsOf('t1').set('k', 'v'), shopsOf('t2').set('k', 'v')])
    await b.namespace('t1').clear()
    expect([await shopsOf('t1', b).get('k'), await shopsOf('t2', b).get('k')]).toEqual([undefined, 'v'])
    await dropped('k', shopsOf('t1'))
  })

  test('invalidateTag and clear are each announced once', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    const [tags, clears] = [record(b, 'invalidateTag'), record(b, 'clear')]
    const source = a === b ? 'local' : 'remote'
    await a.invalidateTag('{tag}')
    await a.namespace('a:b').clear()
    await waitFor(() => clears.length > 0)
    await a.clear()
    await waitFor(() => tags.length > 0 && clears.length > 1)
    expect(tags).toEqual([{ type: 'invalidateTag', tag: '{tag}', source }])
    expect(clears).toEqual(['a:b', undefined].map((namespace) => ({ type: 'clear', namespace, source })))
  })
}
