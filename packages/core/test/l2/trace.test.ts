import { createCache } from '@tierline/core'
import { redisOption, startCluster, startRedis, waitFor } from '@tierline/testkit'
import { PATIENT, testOn } from '@tierline/testkit/fixture'
import { Cluster } from 'ioredis'
import { expect } from 'vitest'
import { portOf } from '../../src/api/port.ts'
import { partitions } from '../../src/l2/partitions.ts'
import { range } from '../support/reads.ts'

const test = testOn(() => startRedis())

const isNoted = async (cache, name: string) => (await portOf(cache).lastInvalidated([name])).deletedAt > 0

test('the trace has the stored form that the manual gives', async ({ fleet }) => {
  const cache = await fleet.node()
  await Promise.all([cache.invalidateTag(['shop', '_N_T_/about']), cache.expireTag('news')])
  await Promise.all([cache.namespace('items').setMany(range(300).map((id) => [id, 'v'])), cache.clear()])
  await cache.close()
  const members = async (name: string) => (await fleet.redis.zrange(`${fleet.prefix}:${name}`, 0, -1)).sort()
  expect(await members('!trace')).toEqual(['*', 'd3446485367', 'e2094326917', 'n', 'w1948720735'])
  expect(await members('!trace:paths')).toEqual(['d1400461646', 'n'])
  expect(await fleet.redis.pttl(`${fleet.prefix}:!trace`)).toBeGreaterThan(364 * 86_400_000)
})

test('a reading leaves a mark, and only a change that it overtook is repeated', async ({ fleet }) => {
  const [writer, reader] = await fleet.nodes(2)
  const heard = [writer, reader].map((node) => {
    const tags: string[] = []
    node.on('invalidateTag', ({ tag }) => tags.push(tag))
    return tags
  })
  const key = `${fleet.prefix}:!trace`
  await isNoted(reader, '#any')
  expect(await fleet.redis.pttl(key)).toBeGreaterThan(0)
  // Far enough from the note for any delay of its reply.
  await fleet.redis.zincrby(key, -3_600_000, 'r')
  await writer.invalidateTag('after')
  await portOf(writer).catchUp(['#after'])
  await fleet.redis.zincrby(key, 7_200_000, 'r')
  await writer.invalidateTag('overtaken')
  await writer.close()
  await portOf(reader).catchUp(['#overtaken'])
  expect(heard).toEqual(Array(2).fill(['after', 'overtaken', 'overtaken']))
})

test('a write that a reading overtook keeps its values', async ({ fleet }) => {
  const [cache, keys] = [await fleet.node(), range(20)]
  const heard: string[] = []
  cache.on('invalidateTag', ({ tag }) => heard.push(tag))
  await isNoted(cache, '#any')
  await fleet.redis.zincrby(`${fleet.prefix}:!trace`, 3_600_000, 'r')
  await cache.namespace('items').setMany(keys.map((key) => [key, 'v']))
  const values = await (await fleet.node()).namespace('items').getMany(keys)
  expect([heard, [...values.values()]]).toEqual([['_TL_late:@items:'], keys.map(() => 'v')])
})

test('a reading gives the notes that are under way a head start', async ({ fleet }) => {
  const cache = await fleet.node()
  const [seconds, microseconds] = (await fleet.redis.time()).map(Number)
  await isNoted(cache, '#any')
  const readAt = Number(await fleet.redis.zscore(`${fleet.prefix}:!trace`, 'r')) - 365 * 86_400_000
  expect(readAt).toBeGreaterThanOrEqual(seconds * 1000 + Math.floor(microseconds / 1000) + 25)
})

test.for([
  ['!trace', 'tag:', '#_N_T_/other'],
  ['!trace:paths', '_N_T_/', '#other'],
])('%s stays bounded, and what it drops still counts', async ([key, stem, unrelated], { fleet }) => {
  const cache = await fleet.node()
  await cache.invalidateTag(`${stem}first`)
  expect(await isNoted(cache, `#${stem}never`)).toBe(false)
  await cache.invalidateTag(range(25_000).map((index) => stem + index))
  expect([await isNoted(cache, `#${stem}first`), await isNoted(cache, unrelated)]).toEqual([true, false])
  expect(await fleet.redis.zcard(`${fleet.prefix}:${key}`)).toBeLessThanOrEqual(10_000)
})

test('the note of a namespace covers the next second, and a later write renews it', async ({ fleet }) => {
  const items = (await fleet.node()).namespace('items')
  const notedUntil = async () => Number(await fleet.redis.zscore(`${fleet.prefix}:!trace`, 'w1948720735'))
  const [seconds, microseconds] = (await fleet.redis.time()).map(Number)
  await items.set(1, 'v')
  const first = await waitFor(notedUntil)
  expect(first).toBeGreaterThanOrEqual(seconds * 1000 + Math.floor(microseconds / 1000) + 1000)
  await waitFor(async () => (await items.set(1, 'v').then(notedUntil)) > first)
})

test("a follower's demotion counts as a delete, and an expiry does not", async ({ fleet }) => {
  const cache = await fleet.node()
  await Promise.all([portOf(cache).follower.demote(['demoted']), cache.expireTag('expired')])
  expect([await isNoted(cache, '#demoted'), await isNoted(cache, '#expired')]).toEqual([true, false])
})

test('a note that comes late does not make a time earlier', async ({ fleet }) => {
  const [cache, key] = [await fleet.node(), `${fleet.prefix}:!trace`]
  const later = Date.now() + 60_000
  await fleet.redis.zadd(key, later, 'd3446485367', later, 'n')
  await cache.invalidateTag('shop')
  expect(Number(await fleet.redis.zscore(key, 'd3446485367'))).toBe(later)
})

const onCluster = testOn(() => startCluster())

onCluster.for([0, 1, 2])(
  'a change is noted on its own primary while shard %i is out of reach',
  async (shard, { fleet }) => {
    const { deployment, prefix } = fleet
    const proxy = await fleet.proxy()
    proxy.refuse({ server: (await deployment.primary(shard)).port })
    const tags: string[] = []
    for (const tag of range(200).map((index) => `tag:${index}`)) {
      if ((await deployment.shardOf(await deployment.slotOf(`${prefix}:#${tag}`))) !== shard) tags.push(tag)
    }
    // It does not know the primaries yet.
    const writer = createCache({ redis: redisOption(proxy.settings), prefix, ...PATIENT })
    fleet.defer(() => writer.close())
    await writer.invalidateTag(tags)
    const reader = await fleet.node()
    expect(await Promise.all(tags.map((tag) => isNoted(reader, `#${tag}`)))).not.toContain(false)
    expect(await isNoted(reader, '#never')).toBe(false)
  },
)

onCluster('readings that go together are right if a keyPrefix puts all sets in one slot', async ({ fleet }) => {
  const redis = new Cluster([fleet.deployment.servers[0].url], { keyPrefix: '{app}:' })
  fleet.defer(() => redis.disconnect())
  const [cache, tags] = [await fleet.node({ redis }), range(20).map((index) => `tag:${index}`)]
  await cache.invalidateTag(tags)
  expect(await Promise.all(tags.map((tag) => isNoted(cache, `#${tag}`)))).not.toContain(false)
})

const onOwnCluster = testOn(() => startCluster())

onOwnCluster('a primary that holds no set has its changes noted on one that can be reached', async ({ fleet }) => {
  const { deployment, prefix } = fleet
  async function onLastShard(names: string[]) {
    const slots = await Promise.all(names.map((name) => deployment.slotOf(name)))
    const shards = await Promise.all(slots.map((slot) => deployment.shardOf(slot)))
    return names.flatMap((name, index) => (shards[index] === 2 ? { name, slot: slots[index] } : []))
  }
  const slots = (await onLastShard(partitions(true))).map(({ slot }) => slot)
  await deployment.moveSlots(slots, 1)
  const [{ name }] = await onLastShard(range(30).map((index) => `${prefix}:#${index}`))
  const tag = name.split('#')[1]
  const proxy = await fleet.proxy()
  proxy.refuse({ server: (await deployment.primary(0)).port })
  const writer = createCache({ redis: redisOption(proxy.settings), prefix, ...PATIENT })
  fleet.defer(() => writer.close())
  await writer.invalidateTag(tag)
  expect(await isNoted(await fleet.node(), `#${tag}`)).toBe(true)
})
