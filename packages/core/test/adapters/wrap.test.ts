import { gate, waitFor } from '@tierline/testkit'
import { describe, expect, it, vi } from 'vitest'
import { useNodes } from './nodes.ts'

const nodes = useNodes()

describe('cache.wrap', () => {
  it('shares one call between nodes, and invalidates one set of arguments on all of them', async () => {
    let version = 1
    const search = vi.fn(async (city, filter) => ({ city, filter, version }))
    const [a, b] = [(await nodes.start()).wrap('search', search), (await nodes.start()).wrap('search', search)]
    await Promise.all([a('Oslo', { open: true, page: 1 }), b('Oslo', { page: 1, open: true })])
    expect(search).toHaveBeenCalledTimes(1)
    await b('Rome', {})

    version = 2
    await a.invalidate('Oslo', { page: 1, open: true })
    expect(await a('Oslo', { open: true, page: 1 })).toMatchObject({ version: 2 })
    await waitFor(async () => (await b('Oslo', { open: true, page: 1 })).version === 2)
    expect(await b('Rome', {})).toMatchObject({ version: 1 })

    await a.clear()
    await waitFor(async () => (await b('Rome', {})).version === 2)
  })

  it('runs on the arguments as they were at the call', async () => {
    const list = (await nodes.start()).wrap('list', (filter) => filter.page)
    const filter = { page: 1 }
    const first = list(filter)
    filter.page = 2
    expect(await Promise.all([first, list(filter), list({ page: 1 })])).toEqual([1, 2, 1])
  })

  it('does not keep a result that was invalidated while it ran', async () => {
    const slow = gate()
    const find = vi.fn().mockReturnValue('new')
    find.mockImplementationOnce(() => slow.wait().then(() => 'old'))
    const cached = (await nodes.start()).wrap('find', find)
    const first = cached(1)
    await slow.reached
    await cached.invalidate(1)
    slow.open()
    await first
    expect(await cached(1)).toBe('new')
  })

  it('caches calls with no arguments and with arguments far over the key limit', async () => {
    const measure = vi.fn((text = '') => text.length)
    const cached = (await nodes.start()).wrap('measure', measure)
    const long = '語'.repeat(100_000)
    expect([await cached(), await cached(long), await cached(), await cached(long)]).toEqual([0, 1e5, 0, 1e5])
    expect(measure).toHaveBeenCalledTimes(2)
  })

  it("is not hidden by the cache's validateKey, which knows nothing of argument keys", async () => {
    const cache = await nodes.start({ validateKey: (key) => /^\d+$/.test(String(key)) })
    expect(await cache.wrap('greet', (name) => `Hello, ${name}`)('Oslo')).toBe('Hello, Oslo')
  })

  it('rejects arguments that have no key, and passes errors on uncached', async () => {
    const failure = new Error('origin is down')
    const find = vi.fn().mockRejectedValueOnce(failure).mockResolvedValue('found')
    const cached = (await nodes.start()).wrap('find', find)
    await expect(cached(() => {})).rejects.toMatchObject({ code: 'INVALID_KEY' })
    await expect(cached.invalidate(Symbol())).rejects.toMatchObject({ code: 'INVALID_KEY' })
    await expect(cached(1)).rejects.toBe(failure)
    expect(await cached(1)).toBe('found')
  })
})
