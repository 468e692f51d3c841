import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import type { Cache, CacheOptions } from '@tierline/core'
import { findValkey, waitFor } from '@tierline/testkit'
import * as ioredis6 from 'ioredis'
import * as ioredis5 from 'ioredis5'
import { describe, expect } from 'vitest'
import { useEveryFeature } from './every-feature.ts'
import { expectFreshWithinBound, healthy, range, test, type World } from './world.ts'

async function pair(world: World, redis: CacheOptions['redis']) {
  const nodes = [0, 1].map(() => world.open({ redis, redisTimeout: '3s' })) as [Cache, Cache]
  await Promise.all(nodes.map((node) => node.ready()))
  return nodes
}

/** The cache must name the cause, keep the password to itself, and answer reads all the same. */
async function expectRefusal(world: World, redis: CacheOptions['redis'], cause: RegExp) {
  const cache = world.open({ redis })
  const error = await cache.ready().catch((thrown) => thrown)
  expect(error).toMatchObject({ name: 'TierlineError', code: 'REDIS_UNAVAILABLE' })
  expect(error.message).toMatch(cause)
  expect(error.message + JSON.stringify(cache.health())).not.toContain('hunter2')
  expect(await world.db.read(cache, 'key')).toBe(1)
}

describe('a wrong address, password or kind of server', () => {
  test('is named by ready(), while reads go on', async ({ world }) => {
    const [plain, locked, secure, sentinel, clustered] = await Promise.all([
      world.single(),
      world.single({ password: 'right' }),
      world.single({ tls: true }),
      world.sentinel(),
      world.single({ args: ['--cluster-enabled', 'yes'] }),
    ])
    const web = createServer((socket) =>
      socket
        .on('error', () => {})
        .resume()
        .end('HTTP/1.1 400 Bad Request\r\n\r\n'),
    )
    await once(web.listen(0, '127.0.0.1'), 'listening')
    world.defer(() => web.close())
    await plain.client.call('ACL', 'SETUSER', 'deaf', 'on', '>hunter2', '~*', 'resetchannels', '+@all')
    await plain.client.call('ACL', 'SETUSER', 'blind', 'on', '>hunter2', '~*', '&*', '+@all', '-@dangerous')
    await plain.client.call('ACL', 'SETUSER', 'foreign', 'on', '>hunter2', '~other:*', '&*', '+@all')
    const at = ({ port }: { port: number }) => `127.0.0.1:${port}`
    const { replica } = await sentinel.settled()
    const mistakes: Record<string, [CacheOptions['redis'], RegExp]> = {
      'a wrong password': [`redis://:hunter2@${at(locked)}`, /WRONGPASS/],
      'no password': [`redis://${at(locked)}`, /NOAUTH/],
      'a database that does not exist': [`redis://${at(plain)}/99`, /DB index/],
      'an untrusted certificate': [`rediss://${at(secure)}`, /certificate/],
      'no TLS to a TLS server': [`redis://${at(secure)}`, /TLS|rediss/],
      'TLS to a plain server': [`rediss://${at(plain)}`, /TLS|rediss/],
      'a web server': [`redis://${at(web.address() as AddressInfo)}`, /Check the address/],
      'a Sentinel as a server': [`redis://${at(sentinel.sentinels[0])}`, /is a Sentinel/],
      'a replica': [replica.url, /is a replica/],
      "a wrong primary's name": [{ ...sentinel.options, name: 'mian' }, /mian.*No such master/i],
      'a Cluster node as a server': [clustered.url, /is a Cluster node/],
      'a server as a Cluster': [
        new ioredis6.Cluster([plain.options], { lazyConnect: true }),
        /cluster support disabled/,
      ],
      'a user without channels': [`redis://deaf:hunter2@${at(plain)}`, /channel/],
      'a user without INFO': [`redis://blind:hunter2@${at(plain)}`, /'info'/],
      'a user without the keys': [`redis://foreign:hunter2@${at(plain)}`, /keys/],
    }
    const outcomes = Object.entries(mistakes).map(([name, [redis, cause]]) =>
      expectRefusal(world, redis, cause).catch((error) => `${name}: ${error}`),
    )
    expect((await Promise.all(outcomes)).filter(Boolean)).toEqual([])
  })

  test('is refused at once if it cannot be a Redis URL, without quoting the password', async ({ world }) => {
    const { port } = await world.single()
    for (const redis of [`http://:hunter2@127.0.0.1:${port}`, `redis://:hunter2@127.0.0.1:${port}/shop`]) {
      expect(() => world.open({ redis })).toThrow(
        expect.objectContaining({ code: 'INVALID_OPTION', message: expect.not.stringContaining('hunter2') }),
      )
    }
  })
})

describe.concurrent('every feature works', () => {
  test('over TLS, with a password that a URL must encode', async ({ world }) => {
    const redis = await world.single({ tls: true, password: 'p@ss/w:rd#%' })
    await useEveryFeature(...(await pair(world, redis.options)))
    const plain = await world.single({ password: 'p@ss/w:rd#%' })
    await useEveryFeature(...(await pair(world, plain.url)))
  })

  test('on Valkey, and a restart from a snapshot brings nothing back', async ({ world }) => {
    const valkey = await world.single({ binary: findValkey() })
    const nodes = await pair(world, valkey.url)
    await useEveryFeature(...nodes)
    await nodes[0].set('key', 1)
    await valkey.client.save()
    await nodes[0].invalidate('key')
    await valkey.restart()
    expect(await (await world.node(valkey)).get('key')).toBeUndefined()
  })

  test.for(['single', 'cluster'] as const)('on %s while SCRIPT FLUSH runs over and over', async (kind, { world }) => {
    const deployment = await world[kind]()
    const [first, second] = await Promise.all([world.node(deployment), world.node(deployment)])
    const flush = () => Promise.all(deployment.servers.map(({ client }) => client.script('FLUSH')))
    const timer = setInterval(flush, 5)
    await useEveryFeature(first, second).finally(() => clearInterval(timer))

    await flush()
    await Promise.all([first.set('ordered', 1), first.invalidate('ordered')])
    expect(await second.get('ordered')).toBeUndefined()
  })

  test('after FLUSHALL, and what L1 still holds follows invalidations', async ({ world }) => {
    const redis = await world.single()
    const [first, second] = await pair(world, redis.url)
    await useEveryFeature(first, second)
    await world.warm(second, 'key', { tags: ['kept'] })
    await redis.client.flushall()
    world.db.commit('key')
    await first.invalidateTag('kept')
    await expectFreshWithinBound(() => world.db.read(second, 'key'), 2)
    await useEveryFeature(first, second)
  })
})

describe.concurrent.for([
  ['5', ioredis5 as unknown as typeof ioredis6],
  ['6', ioredis6],
] as const)("the user's own ioredis %s", ([, { Redis, Cluster }]) => {
  test('Redis with a keyPrefix and a database: unrelated keys survive clear, and it stays open', async ({ world }) => {
    const redis = await world.single({ password: 'secret' })
    const client = new Redis({ ...redis.options, keyPrefix: 'mine:', db: 3 })
    world.defer(() => client.disconnect())
    await client.set('unrelated', 'kept')
    const nodes = await pair(world, client)
    await useEveryFeature(...nodes)
    await Promise.all(nodes.map((node) => node.close()))

    expect(await client.get('unrelated')).toBe('kept')
    expect(Object.keys(await redis.info('keyspace'))).toEqual(['db3'])
    expect((await client.keys('*')).filter((key) => !key.startsWith(`mine:${world.prefix}:`))).toEqual([
      'mine:unrelated',
    ])
    await waitFor(async () => (await redis.info('clients')).connected_clients === '2')
  })

  test('Redis through Sentinel follows a failover', { timeout: 60_000 }, async ({ world }) => {
    const sentinel = await world.sentinel()
    const nodes = await pair(world, new Redis({ ...sentinel.options, lazyConnect: true }))
    await sentinel.failover()
    await healthy(...nodes)
    await waitFor(() => nodes[0].set('key', 1).then(() => true))
    await waitFor(async () => (await nodes[1].get('key')) === 1)
  })

  test('Cluster with a keyPrefix: entries spread evenly, nothing is left by a batch, and it stays open', async ({
    world,
  }) => {
    const cluster = await world.cluster()
    const client = new Cluster([cluster.servers[0].url], { keyPrefix: 'mine:' })
    world.defer(() => client.disconnect())
    await client.set('unrelated', 'kept')
    const nodes = await pair(world, client)
    await useEveryFeature(...nodes)

    const primaries = await cluster.primaries()
    const counts = () =>
      Promise.all(primaries.map(async (each) => (await each.client.keys(`mine:${world.entryKey('*')}`)).length))
    await nodes[0].setMany(range(900).map((key) => [key, 1]))
    expect(Math.min(...(await counts()))).toBeGreaterThan(250)
    await nodes[1].invalidate(range(900))
    expect(await counts()).toEqual([0, 0, 0])
    await Promise.all(nodes.map((node) => node.close()))
    expect(await client.get('unrelated')).toBe('kept')
  })
})

describe.concurrent('applications that share a server', () => {
  test('do not hear each other across database numbers', async ({ world }) => {
    const redis = await world.single()
    const [[one, sameDatabase], [other]] = await Promise.all([
      pair(world, `${redis.url}/1`),
      pair(world, `${redis.url}/2`),
    ])
    await world.warm(other, 'key')
    const heard = new Promise((resolve) => sameDatabase.on('invalidate', resolve))
    await one.invalidate('key')
    await heard
    await other.get('never-stored')
    expect(other.peek('key')).toBe(1)
  })
})
