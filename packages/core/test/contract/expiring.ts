import type { Namespace } from '@tierline/core'
import { waitFor } from '@tierline/testkit'
import type { FleetTest } from '@tierline/testkit/fixture'
import { expect } from 'vitest'
import { dropped, each, failure, filled, noLoad, outlive, paused, trace } from '../support/reads.ts'

const EXPIRIES: Record<string, (cache: Namespace) => Promise<void>> = {
  expire: (cache) => cache.expire(['k', 'unused']),
  expireTag: (cache) => cache.expireTag(['tag', 'unused']),
}

export function expiring(test: FleetTest) {
  for (const [name, expire] of Object.entries(EXPIRIES)) {
    test(`${name} leaves a value to its stale window on every node, until one refresh replaces it`, async ({
      fleet,
    }) => {
      const [a, b, c] = await fleet.nodes(3, { tags: ['tag'], staleWhileRevalidate: '1h' })
      await a.set('k', 'old')
      await b.get('k')
      await expire(c)
      await expire(c)
      await dropped('k', a, b)
      const slow = paused('new')
      for (const node of [a, b, c]) {
        expect([await node.get('k'), await trace(node, 'k', slow.loader)]).toEqual([undefined, ['old', 'stale']])
      }
      await slow.reached
      slow.open()
      for (const node of [a, b, c]) await waitFor(async () => (await node.get('k')) === 'new')
      expect(slow.loader).toHaveBeenCalledOnce()
    })

    test(`${name} does not undo what a listener of its event writes`, async ({ fleet }) => {
      const cache = await fleet.node({ tags: ['tag'], staleIfError: '1h' })
      for (const [write, expected] of [
        [() => cache.invalidate('k'), 'gone'],
        [() => cache.invalidateTag('tag'), 'gone'],
        [() => cache.clear(), 'gone'],
        [() => cache.set('k', 'new'), 'new'],
      ]) {
        await cache.set('k', 'old')
        const written = new Promise((resolve) => {
          const off = cache.on(name === 'expire' ? 'invalidate' : 'invalidateTag', () => {
            off()
            resolve(write())
          })
        })
        await Promise.all([expire(cache), written])
        expect(await cache.getOrLoad('k', noLoad, { fallback: () => 'gone' }), String(write)).toBe(expected)
      }
    })

    test(`after ${name}, a value without a stale window, or past it, or invalidated, is gone`, async ({ fleet }) => {
      const [a, b] = await fleet.nodes(2, { tags: ['tag'] })
      const steps = {
        'no window': [0, async () => {}],
        'window passed': [30, () => outlive(40)],
        invalidated: ['1h', () => a.invalidate('k')],
        'tag invalidated': ['1h', () => a.invalidateTag('tag')],
      } as const
      for (const [label, [staleIfError, next]] of Object.entries(steps)) {
        await a.set('k', 'old', { staleIfError })
        await expire(a)
        await next()
        const reader = fleet.deployment ? await fleet.node({ tags: ['tag'] }) : b
        expect(await reader.getOrLoad('k', noLoad, { staleIfError, fallback: () => 'gone' }), label).toBe('gone')
      }
    })

    test(`a reload that ${name} overtakes still ends the old value`, async ({ fleet }) => {
      const options = { tags: ['tag'], staleWhileRevalidate: '1h' } as const
      const [a, b] = await fleet.nodes(2, options)
      await a.set('k', 'old')
      const slow = paused('reloaded')
      const read = a.getOrLoad('k', slow.loader, { reload: true })
      await slow.reached
      await expire(b)
      slow.open()
      await read
      expect(await a.getOrLoad('k', () => 'loaded')).not.toBe('old')
    })

    test(`${name} fences a load in flight`, async ({ fleet }) => {
      const [a, b] = await fleet.nodes(2, { tags: ['tag'] })
      const slow = paused('old')
      const read = a.getOrLoad('k', slow.loader)
      await slow.reached
      await expire(b)
      slow.open()
      await read
      await filled(fleet)
      expect(await b.get('k')).toBeUndefined()
      await dropped('k', a)
    })
  }

  test('reload loads now, and the others keep the old value until it is replaced', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    await b.setMany([1, 2].map((key) => [key, 'old']))
    const slow = paused('new', (context) => context.addTags('tag'))
    const read = a.getOrLoad(1, slow.loader, { reload: true })
    await slow.reached
    for (const node of [a, b]) expect(await node.getOrLoad(1, noLoad)).toBe('old')
    slow.open()
    expect([await read, a.peek(1), await (await fleet.node()).get(1)]).toEqual(['new', 'new', 'new'])
    await a.getOrLoadMany([2], each('new'), { reload: true })
    await waitFor(async () => String([await b.get(1), await b.get(2)]) === 'new,new')
    await b.invalidateTag('tag')
    expect(await b.get(1)).toBeUndefined()
  })

  test('a reload that fails leaves the old value, and one that is overtaken stores nothing', async ({ fleet }) => {
    const [a, b] = await fleet.nodes(2)
    await b.set('k', 'v1')
    await failure(a.getOrLoad('k', noLoad, { reload: true }))
    expect(await a.get('k')).toBe('v1')
    for (const overtake of [() => b.invalidate('k'), () => b.getOrLoad('k', () => 'v3', { reload: true })]) {
      const slow = paused('v2')
      const read = a.getOrLoad('k', slow.loader, { reload: true })
      await slow.reached
      await overtake()
      slow.open()
      await read
      for (const node of [a, await fleet.node()]) expect(await node.get('k')).not.toBe('v2')
    }
  })
}
