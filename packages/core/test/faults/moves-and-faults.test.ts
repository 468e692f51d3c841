import { setTimeout as sleep } from 'node:timers/promises'
import { type ClusterDeployment, type RedisServer, waitFor } from '@tierline/testkit'
import { type Fleet, testOn } from '@tierline/testkit/fixture'
import { describe, expect } from 'vitest'
import { DEFAULT_TIMEOUT, LONG_TIMEOUT, MAX_STALENESS, range } from './support.ts'

const test = testOn(undefined, LONG_TIMEOUT)

/** Keys on a shard, with their slots. None is the shard's last, which has the bus's own keys. */
async function keysOn(fleet: Fleet, cluster: ClusterDeployment, shard: number) {
  const all = await Promise.all(
    range(60).map(async (key) => ({ key, slot: await cluster.slotOf(fleet.entryKey(key)) })),
  )
  return all.filter(({ slot }) => cluster.shardOf(slot) === shard && cluster.shardOf(slot + 1) === shard)
}

async function beginMove(slot: number, from: RedisServer, to: RedisServer) {
  await to.client.cluster('SETSLOT', slot, 'IMPORTING', await from.client.cluster('MYID'))
  await from.client.cluster('SETSLOT', slot, 'MIGRATING', await to.client.cluster('MYID'))
}

describe.concurrent('when a slot moves', { timeout: 60_000 }, () => {
  test.for(['has no subscriber on the new shard', 'starts after the move'])(
    "a writer that %s waits out a strong node's lease on the old one",
    async (fate, { fleet }) => {
      const { db } = fleet
      const cluster = await fleet.cluster()
      const [{ key, slot }] = await keysOn(fleet, cluster, 0)
      const target = { server: (await cluster.primary(1)).port }
      const [strong, deaf] = await Promise.all([
        fleet.proxied({ consistency: 'strong', ...DEFAULT_TIMEOUT }),
        fleet.proxied(),
      ])
      await db.warm(strong.cache, key)
      for (const { proxy } of [strong, deaf]) proxy.refuse(target)
      strong.proxy.cut(target)
      deaf.proxy.cut({ ...target, only: 'subscriber' })
      // Its lease on the new shard runs out.
      await sleep(1.5 * MAX_STALENESS)
      await db.read(strong.cache, key)
      strong.proxy.stall()
      await cluster.moveSlots([slot], 1)
      const writer = fate === 'starts after the move' ? await fleet.node() : deaf.cache
      // A heartbeat tells it of the move, so that no redirection does.
      if (writer === deaf.cache) await sleep(0.4 * MAX_STALENESS)
      db.commit(key)
      await writer.invalidate(key)
      expect(await db.read(strong.cache, key)).toBe(2)
    },
  )

  test('a dead former primary that is still listed keeps no node from being ready', async ({ fleet }) => {
    const cluster = await fleet.cluster()
    await cluster.lossyFailover({ shard: 0, rejoin: false })
    const [{ slot }] = await keysOn(fleet, cluster, 1)
    await beginMove(slot, await cluster.primary(1), await cluster.primary(2))
    const node = await fleet.node()
    await sleep(MAX_STALENESS)
    expect(node.health()).toMatchObject({ redis: 'up' })
  })

  test.for([
    ['another shard', 2],
    ['that shard', 0],
  ] as const)('from %s, a deposed primary cannot acknowledge an invalidation late', async ([, source], { fleet }) => {
    const { db } = fleet
    const cluster = await fleet.cluster({ nodeTimeout: 30_000 })
    const pairs = await cluster.settled()
    const [{ primary, replica }, ...others] = pairs
    const [{ key }, { key: other }] = await keysOn(fleet, cluster, 0)
    const [reader, writer] = await Promise.all([fleet.node(DEFAULT_TIMEOUT), fleet.proxied({ redisTimeout: '20s' })])
    const { slot } = (await keysOn(fleet, cluster, source))[2]
    await beginMove(slot, pairs[source].primary, pairs[1].primary)
    await waitFor(() => writer.cache.health().bus === 'unconfirmed')

    await primary.freeze()
    // On thawing, it reads first from the socket that was written first: the writer's, not the news of the failover.
    await sleep(0.4 * MAX_STALENESS)
    // The writer hears of the failover only after it has sent its invalidation to the frozen primary.
    const inform = others.map((pair) => writer.proxy.stall({ server: pair.primary.port }))
    await replica.client.cluster('FAILOVER', 'TAKEOVER')
    await waitFor(async () => {
      await db.readAll(reader, [key, other])
      return (await replica.client.exists(fleet.entryKey(key))) && replica.client.exists(fleet.entryKey(other))
    })
    db.commit(key)
    const invalidated = writer.cache.invalidate(key).catch(({ code }) => expect(code).toBe('INVALIDATION_PENDING'))
    await sleep(20)
    for (const heal of inform) heal()
    await waitFor(() => writer.proxy.connections({ server: replica.port, only: 'subscriber' }) > 0)
    await waitFor(() => writer.cache.get(other))
    await primary.thaw()
    await invalidated
    await waitFor(async () => (await db.read(reader, key)) === 2)
  })
})
