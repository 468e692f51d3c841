import { createKeyv } from '@tierline/core/keyv'
import { gate, startProxy, waitFor } from '@tierline/testkit'
import { createCache as createCacheManager } from 'cache-manager'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { useNodes } from './nodes.ts'

const nodes = useNodes()

describe('the Keyv store', () => {
  it('serves repeat reads from L1, and purges other nodes on set, delete and clear', async () => {
    const reader = await nodes.start()
    const [a, b] = [createKeyv(await nodes.start()), createKeyv(reader)]
    await a.set('one', 1)
    await a.set('two', 2)
    await waitFor(async () => (await b.get('one')) === 1 && reader.stats().l1Hits > 0)
    expect(await b.get('two')).toBe(2)

    await a.set('one', 'new')
    await waitFor(async () => (await b.get('one')) === 'new')
    await a.delete('one')
    await waitFor(async () => !(await b.has('one')))
    await a.clear()
    await waitFor(async () => (await b.get('two')) === undefined)
  })

  it("clears only its own entries, and leaves the caller's cache open", async () => {
    const cache = await nodes.start()
    await cache.namespace('shop').set(1, 'native')
    const keyv = createKeyv(cache, { namespace: 'shop', useKeyPrefix: false })
    expect(await keyv.get('1')).toBeUndefined()
    await keyv.clear()
    await keyv.disconnect()
    expect(await cache.namespace('shop').get(1)).toBe('native')
  })

  it('closes a cache that it created, and applies its ttl where Keyv gives none', async () => {
    const keyv = createKeyv({ ...nodes.options(), ttl: 50 }, { throwOnErrors: true })
    await keyv.set('kept', 1, 60_000)
    await keyv.set('short', 1)
    await waitFor(async () => !(await keyv.has('short')))
    expect(await keyv.has('kept')).toBe(true)
    await keyv.disconnect()
    await expect(keyv.set('late', 1)).rejects.toMatchObject({ code: 'CLOSED' })
  })

  it("keeps Keyv's meaning of ttl: exact, endless if left out, and already over if negative", async () => {
    const keyv = createKeyv(await nodes.start({ ttl: 1, jitter: 0.99 }), { throwOnErrors: true })
    const keys = Array.from({ length: 50 }, (_, index) => `key-${index}`)
    expect(await keyv.setMany(keys.map((key) => ({ key, value: 1, ttl: 2_000.5 })))).toEqual(keys.map(() => true))
    await keyv.set('endless', 1)
    await keyv.set('over', 1)
    await keyv.set('over', 2, -1)
    await keyv.set('clock', 1, 300)
    await waitFor(async () => !(await keyv.has('clock')))
    expect(await keyv.hasMany([...keys, 'endless', 'over'])).toEqual([...keys.map(() => true), true, false])
  })

  it('keeps the order of calls that were not awaited, and sees keys that only Redis holds', async () => {
    const [a, b] = [createKeyv(await nodes.start()), createKeyv(await nodes.start())]
    await a.set('key', 'old')
    await a.set('other', 'old')
    expect(await Promise.all([b.delete('other'), b.get('other')])).toEqual([true, undefined])
    expect(await Promise.all([b.delete('key'), b.set('key', 'new')])).toEqual([true, true])
    expect(await createKeyv(await nodes.start()).get('key')).toBe('new')
  })

  it('reports a delete that Redis did not take, and delivers it later', async () => {
    const proxy = await startProxy(nodes.redis().port)
    onTestFinished(() => proxy.stop())
    const [a, b] = [createKeyv(await nodes.start({ redis: proxy.url })), createKeyv(await nodes.start())]
    const errors = []
    a.on('error', (error) => errors.push(error.code))
    await b.set('key', 'old')
    proxy.refuse()
    proxy.cut()
    expect(await a.delete('key')).toBe(false)
    expect(errors).toEqual(['INVALIDATION_PENDING'])
    proxy.accept()
    await waitFor(async () => (await b.get('key')) === undefined)
  })
})

describe('cache-manager on the Keyv store', () => {
  const manager = async () => createCacheManager({ stores: [createKeyv(await nodes.start())], ttl: 60_000 })

  it('shares wrap, mset, mget, mdel and ttl between nodes', async () => {
    const [a, b] = [await manager(), await manager()]
    const load = vi.fn(async () => ({ name: 'Bakery' }))
    expect([await a.wrap('shop', load), await b.wrap('shop', load)]).toEqual([{ name: 'Bakery' }, { name: 'Bakery' }])
    expect(load).toHaveBeenCalledTimes(1)
    expect(await b.ttl('shop')).toBeGreaterThan(Date.now())
    await a.mset([{ key: 'zero', value: 0 }])
    expect(await b.mget(['zero', 'none'])).toEqual([0, undefined])
    await a.mdel(['shop', 'zero'])
    await waitFor(async () => (await b.mget(['shop', 'zero'])).every((value) => value === undefined))
  })

  it('has no fence, as documented: a slow wrap stores its old value after a delete', async () => {
    const [a, b] = [await manager(), await manager()]
    const slow = gate()
    const read = a.wrap('shop', () => slow.wait().then(() => 'old'))
    await slow.reached
    await b.del('shop')
    slow.open()
    await read
    expect(await b.get('shop')).toBe('old')
  })
})
