import { setTimeout as sleep } from 'node:timers/promises'
import { type ClusterDeployment, type Deployment, type SentinelDeployment, waitFor } from '@tierline/testkit'
import { describe, expect } from 'vitest'
import { depose } from './depose.ts'
import { startTraffic } from './traffic.ts'
import {
  DEFAULT_TIMEOUT,
  expectFreshWithinBound,
  healthy,
  MAX_STALENESS,
  range,
  test,
  timed,
  type World,
} from './world.ts'

const UNTOUCHED = range(600, 'untouched')

async function stocked(world: World, deployment: Deployment) {
  const nodes = await Promise.all([0, 1].map(() => world.node(deployment, DEFAULT_TIMEOUT)))
  const writer = await world.node(deployment)
  await writer.setMany(UNTOUCHED.map((key) => [key, 1]))
  // Otherwise it would repeat, as deletes, what it wrote in the last heartbeat before the failover.
  await writer.close()
  return nodes
}

/** The share of keys that a node with an empty L1 finds in Redis. */
async function warmShare(world: World, deployment: Deployment, keys = UNTOUCHED) {
  const found = await (await world.node(deployment)).getMany(keys)
  return [...found.values()].filter((value) => value === 1).length / keys.length
}

/** The test's sentinels demote ten times sooner than real ones, so the old primary is held for the usual time. */
async function failOver(deployment: SentinelDeployment | ClusterDeployment) {
  if (!('sentinels' in deployment)) return deployment.failover()
  const { handedOver, demote } = await depose(deployment)
  await handedOver()
  await demote()
}

describe.concurrent('a planned failover', { timeout: 60_000 }, () => {
  test.for([
    ['sentinel', 'idle'],
    ['sentinel', 'under writes'],
    ['cluster', 'idle'],
    ['cluster', 'under writes'],
  ] as const)('on %s, %s, keeps 90 percent of untouched entries warm', async ([kind, load], { world, annotate }) => {
    const deployment = await world[kind]()
    const nodes = await stocked(world, deployment)
    const traffic = startTraffic(world.db, load === 'idle' ? [] : nodes, range(20))
    world.defer(traffic.stop)
    await failOver(deployment)
    await sleep(MAX_STALENESS)
    await healthy(...nodes)
    const report = await traffic.stop()
    const share = await warmShare(world, deployment)
    await annotate(`warm share ${share}, ${report.pendingWrites} of ${report.writes} writes pending`)
    expect(report.errors).toEqual([])
    expect(share).toBeGreaterThanOrEqual(0.9)
    for (const node of nodes) expect(await world.db.readAll(node, range(20))).toEqual(range(20).map(world.db.version))
  })

  test.for(['sentinel', 'cluster'] as const)(
    'on %s: an invalidation just after it lands on the new primary, or rejects and lands later',
    async (kind, { world }) => {
      const deployment = await world[kind]()
      const writer = await world.node(deployment, DEFAULT_TIMEOUT)
      const keys = range(30)
      await (await world.node(deployment)).setMany(keys.map((key) => [key, 1]))
      await deployment.failover()
      await writer.invalidate(keys).catch((error) => {
        expect(error.code).toBe('INVALIDATION_PENDING')
        return healthy(writer)
      })
      for (const { client } of await deployment.primaries()) expect(await client.keys(world.entryKey('*'))).toEqual([])
    },
  )

  test('on Sentinel, there and back again, keeps entries warm', async ({ world }) => {
    const sentinel = await world.sentinel()
    const nodes = await stocked(world, sentinel)
    for (let count = 0; count < 2; count++) {
      await failOver(sentinel)
      await healthy(...nodes)
    }
    expect(await warmShare(world, sentinel)).toBeGreaterThanOrEqual(0.9)
  })
})

describe.concurrent('a deposed primary that still takes writes', { timeout: 60_000 }, () => {
  test('and then dies has them repeated on its successor, which other nodes filled meanwhile', async ({ world }) => {
    const sentinel = await world.sentinel()
    const deposed = await sentinel.primary()
    const { cache: unaware, link } = await world.proxied(sentinel, { redisTimeout: '3s' }, { sentinels: true })
    await world.warm(unaware, 'other')
    for (const { port } of sentinel.sentinels) link.stall({ server: port })
    await depose(sentinel)
    const moved = await world.node(sentinel)
    await world.warm(moved, 'key')
    await world.warm(moved, 'tagged', { tags: ['tag'] })
    world.db.commit('key', 'tagged')
    await Promise.all([unaware.invalidate('key'), unaware.invalidateTag('tag')])
    expect(await moved.get('key')).toBe(1)

    await deposed.kill()
    link.resume()
    await waitFor(async () => (await moved.get('key')) === undefined && (await moved.get('tagged')) === undefined)
  })

  test("is left by a node that missed Sentinel's announcement", async ({ world }) => {
    const sentinel = await world.sentinel()
    const { cache, link } = await world.proxied(sentinel, { redisTimeout: '3s' }, { sentinels: true })
    await world.warm(cache, 'key')
    for (const { port } of sentinel.sentinels) {
      link.refuse({ server: port })
      link.cut({ server: port })
    }
    await depose(sentinel)
    link.accept()
    world.db.commit('key')
    await (await world.node(sentinel)).invalidate('key')
    await waitFor(async () => (await world.db.read(cache, 'key')) === 2)
  })

  test('cannot acknowledge a delete that its successor lacks, once that has kept its entries', async ({ world }) => {
    const sentinel = await world.sentinel()
    const [moved] = await stocked(world, sentinel)
    const { cache: unaware, link } = await world.proxied(sentinel, { redisTimeout: '3s' }, { sentinels: true })
    for (const { port } of sentinel.sentinels) link.stall({ server: port })
    await (await depose(sentinel)).handedOver()
    expect(await warmShare(world, sentinel)).toBe(1)
    const [key] = UNTOUCHED
    world.db.commit(key)
    await expect(unaware.invalidate(key)).rejects.toMatchObject({
      code: 'INVALIDATION_PENDING',
      message: expect.stringMatching(/primary/),
    })
    link.resume()
    await healthy(unaware)
    await expectFreshWithinBound(() => world.db.read(moved, key), 2)
  })

  test('has the deletes that it took alone carried over, though their writer is gone', async ({ world }) => {
    const sentinel = await world.sentinel()
    const writer = await world.proxied(sentinel, { redisTimeout: '3s' }, { sentinels: true })
    const witness = await world.proxied(sentinel, { redisTimeout: '3s' }, { sentinels: true })
    await writer.cache.setMany(UNTOUCHED.map((key) => [key, 1]))
    for (const { link } of [writer, witness]) for (const { port } of sentinel.sentinels) link.stall({ server: port })
    const { handedOver } = await depose(sentinel)
    await writer.cache.invalidate(UNTOUCHED.slice(0, 60))
    await writer.cache.close()
    witness.link.resume()
    await handedOver()
    expect(await warmShare(world, sentinel, UNTOUCHED.slice(0, 60))).toBe(0)
    expect(await warmShare(world, sentinel, UNTOUCHED.slice(60))).toBe(1)
  })
})

describe.concurrent('a primary that fails', { timeout: 60_000 }, () => {
  test("on Cluster costs only its own shard's entries, during and after", async ({ world, annotate }) => {
    const cluster = await world.cluster()
    const [node] = await stocked(world, cluster)
    const slots = await Promise.all(UNTOUCHED.map((key) => cluster.slotOf(world.entryKey(key))))
    const elsewhere = UNTOUCHED.filter((_, index) => cluster.shardOf(slots[index]) !== 0)
    await cluster.settled()
    await (await cluster.primary(0)).kill()
    await waitFor(() => node.health().breaker === 'open')
    await world.db.readAll(node, elsewhere)
    expect(world.db.loads).toBeLessThan(elsewhere.length * 0.05)
    await cluster.primary(0)
    const { ms } = await timed(() => healthy(node))
    const share = await warmShare(world, cluster, elsewhere)
    await annotate(`other shards' warm share ${share}, healthy ${ms} ms after the promotion`)
    expect(share).toBeGreaterThan(0.95)
  })

  test.for(['sentinel', 'cluster'] as const)(
    'on %s by freezing fails no read, and the nodes move on without it',
    async (kind, { world, annotate }) => {
      const deployment = await world[kind]()
      const nodes = await stocked(world, deployment)
      await deployment.settled()
      const traffic = startTraffic(world.db, nodes, range(20))
      world.defer(traffic.stop)
      const [primary] = await deployment.primaries()
      await primary.freeze()
      await waitFor(async () => !(await deployment.primaries()).includes(primary), { timeout: 30_000 })
      const { ms } = await timed(() => healthy(...nodes))
      await primary.thaw()
      await deployment.settled()
      const report = await traffic.stop()
      await annotate(`healthy ${ms} ms after the promotion`)
      expect(report.errors).toEqual([])
      expect(report.worstStalenessMs).toBeLessThanOrEqual(MAX_STALENESS)
    },
  )
})
