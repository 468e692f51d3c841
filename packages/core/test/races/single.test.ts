import { setTimeout as sleep } from 'node:timers/promises'
import type { LoadContext } from '@tierline/core'
import { connect, gate, type RedisServer, startProxy, startRedis, waitFor } from '@tierline/testkit'
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { fleet, owned } from './stage.ts'

let redis: RedisServer
beforeAll(async () => {
  redis = await startRedis()
})
afterAll(() => redis.stop())

describe('the subscription', () => {
  // Redis drops the subscriber, and its close is lost. Each echo then has no receiver, so nothing is ever owed on it.
  it('is renewed when Redis has dropped it without the node being told', async () => {
    const proxy = await owned(startProxy(redis.port))
    const node = await fleet({ redis: proxy.url, redisTimeout: 250 })()
    let gaps = 0
    node.on('gap', () => gaps++)
    const resume = proxy.stall({ only: 'command', direction: 'requests' })
    proxy.blackhole({ only: 'subscriber' })
    await redis.client.call('CLIENT', 'KILL', 'TYPE', 'pubsub')
    resume()

    await waitFor(() => gaps > 0 && node.health().bus === 'confirmed')
    expect(await redis.client.call('CLIENT', 'LIST', 'TYPE', 'pubsub')).not.toBe('')
  })
})

describe('a refresh that stores nothing', () => {
  // The refresh only gives its lease back. The value that it has just shown to be wrong lies beside that lease.
  it.each([
    ['finds no row', { negativeTtl: 0, skips: false }],
    ['skips the cache', { negativeTtl: 50, skips: true }],
  ])('ends the stale value when it %s', async (_, { negativeTtl, skips }) => {
    const loader = (_key: unknown, context: LoadContext) => {
      if (skips) context.skipCache()
      return null
    }
    const start = fleet({ redis: redis.url, ttl: 50, negativeTtl, staleWhileRevalidate: Number.POSITIVE_INFINITY })
    const [a, b] = [await start(), await start()]
    await a.getOrLoad('k', () => 'old')
    await b.getOrLoad('k', () => 'old')
    await waitFor(() => a.peek('k') === undefined)

    await waitFor(async () => (await a.getOrLoad('k', loader)) === null)
    await waitFor(() => b.stats().l1Entries === 0)
    expect(await b.getOrLoad('k', loader)).toBeNull()
  })
})

describe('Bloom filters', () => {
  // During a rolling deploy two sizes run side by side. A key added to one must not count as added to the other.
  it('get a key that was written through a filter of another size', async () => {
    const start = fleet({ redis: redis.url })
    const rows = ['first']
    const open = async (capacity: number) => {
      const shops = (await start()).namespace('shop', {
        bloom: { capacity, errorRate: 0.001, source: () => [...rows] },
      })
      await waitFor(() => shops.get('absent').then(() => shops.stats().bloomRejections > 0))
      return shops
    }
    const [small] = [await open(1000), await open(2000)]
    await small.update('second', () => rows.push('second'), { doubleDelete: false })

    const later = await open(2000)
    await waitFor(() => later.getOrLoad('second', () => 'row'))
    expect(await later.getOrLoad('second', () => 'row')).toBe('row')
  })

  // Neither size has been built, so each node takes the other's note of an added key for news of a missing one.
  it('of two sizes do not hand a key back and forth', async () => {
    const start = fleet({ redis: redis.url })
    const source = () => Promise.reject(new Error('the database is down'))
    const open = async (capacity: number) => (await start()).namespace('shop', { bloom: { capacity, source } })
    const [small] = [await open(1000), await open(2000)]
    const listener = connect(redis.settings)
    onTestFinished(() => listener.disconnect())
    let notes = 0
    listener.on('message', (_channel, text) => text.includes('bloom-added') && notes++)
    await listener.subscribe(`${start.prefix}:!bus`)

    await small.invalidate('k')
    // Long enough for ten rounds.
    await sleep(1000)
    expect(notes).toBeGreaterThan(0)
    expect(notes).toBeLessThanOrEqual(4)
  })
})

describe('close', () => {
  // A shutdown begins while an update's write is running, and the write commits a moment later.
  it('lets a running update send its invalidation', async () => {
    const start = fleet({ redis: redis.url })
    const [writer, reader] = [await start(), await start({ consistency: 'strong' })]
    await reader.getOrLoad('k', () => 'old')
    const commit = gate()
    const updated = writer.update('k', commit.wait)
    await commit.reached
    const closed = writer.close()
    setTimeout(commit.open, 100)
    await updated

    expect(await reader.getOrLoad('k', () => 'new')).toBe('new')
    expect(await closed).toEqual({ pendingInvalidations: 0 })
  })
})

describe('an evicted roll', () => {
  async function evictRoll(server: RedisServer): Promise<void> {
    await server.client.config('SET', 'maxmemory-policy', 'allkeys-random', 'maxmemory', '1')
    await waitFor(async () => (await server.info('stats')).evicted_keys !== '0')
    await server.client.config('SET', 'maxmemory', '0')
    await server.client.flushall()
  }

  it('does not make a writer wait out a lease when no node is strong', async () => {
    const server = await owned(startRedis())
    const node = await fleet({ redis: server.url })()
    await evictRoll(server)

    // With timers stopped, a wait would never end.
    vi.useFakeTimers({ toFake: ['setTimeout'] })
    onTestFinished(() => void vi.useRealTimers())
    await expect(node.invalidate('k')).resolves.toBeUndefined()
  })

  // The strong node hears nothing and cannot renew its lease, so nothing in Redis's data shows that it holds one.
  it('does not let a strong node serve after a write has resolved', async () => {
    const server = await owned(startRedis())
    const proxy = await owned(startProxy(server.port))
    const start = fleet({ redis: server.url })
    const [reader, writer] = [
      await start({ redis: proxy.url, consistency: 'strong', redisTimeout: 250 }),
      await start(),
    ]
    await waitFor(async () => (await reader.getOrLoad('k', () => 'old')) && reader.peek('k'))
    proxy.stall()
    await evictRoll(server)

    await writer.invalidate('k')
    expect(reader.peek('k')).toBeUndefined()
  })
})
