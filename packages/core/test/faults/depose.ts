import { type RedisServer, type SentinelDeployment, waitFor } from '@tierline/testkit'

/**
 * Options for a node whose only Sentinel does not hear of a failover until `tell`, or names any server on `point`.
 * That Sentinel watches the primary under a second name, and cannot reconfigure a server under it.
 */
export async function uninformed(sentinel: SentinelDeployment) {
  const [{ client, port }] = sentinel.sentinels
  const name = 'uninformed'
  const watch = async (server: RedisServer) => {
    await client.call('SENTINEL', 'MONITOR', name, '127.0.0.1', server.port, 2)
    await client.call('SENTINEL', 'SET', name, 'rename-command', 'SLAVEOF', 'NOTHING')
  }
  const point = (server: RedisServer) => client.call('SENTINEL', 'REMOVE', name).then(() => watch(server))
  await watch(await sentinel.primary())
  return {
    redis: { name, sentinels: [{ host: '127.0.0.1', port }] },
    point,
    tell: () => sentinel.primary().then(point),
  }
}

/** Waits until every Sentinel names this server as the primary. */
export function allName({ tellAll, options }: SentinelDeployment, { port }: { port: number }) {
  const named = () => tellAll('GET-MASTER-ADDR-BY-NAME', options.name)
  return waitFor(async () => (await named()).every(([, each]) => +each === port), { timeout: 30_000 })
}

/**
 * Fails over, but keeps the old primary acting as one until `demote`. By default Sentinel leaves it so for some seconds,
 * and for as long as it cannot reach it.
 */
export async function depose(sentinel: SentinelDeployment) {
  const { primary, replica } = await sentinel.settled()
  const proofs = async () => (await replica.client.keys('*lineage*')).length
  const earlierProofs = await proofs()
  const { tellAll } = sentinel
  // Sentinel's own defaults. With the test's short periods, one that lags behind can undo the promotion.
  await tellAll('DEBUG', 'publish-period', '2000')
  await tellAll('SET', sentinel.options.name, 'down-after-milliseconds', '30000')
  await primary.client.call('ACL', 'SETUSER', 'default', '-slaveof', '-replicaof')
  await waitFor(() => sentinel.sentinels[0].client.call('SENTINEL', 'FAILOVER', sentinel.options.name))
  await allName(sentinel, replica)
  return {
    /** Resolves once a node has proved that the new primary lacks nothing, within the time that Sentinel would leave. */
    handedOver: () => waitFor(async () => (await proofs()) > earlierProofs, { timeout: 8000 }),
    /** Kills the successor, so that Sentinel goes back to the old primary, whose replication id stays. */
    async reelect() {
      await replica.kill()
      await tellAll('SET', sentinel.options.name, 'down-after-milliseconds', '1000')
      await allName(sentinel, primary)
      await tellAll('SET', sentinel.options.name, 'down-after-milliseconds', '30000')
    },
    async demote() {
      await primary.client.call('ACL', 'SETUSER', 'default', '+@all')
      await tellAll('DEBUG', 'publish-period', '200')
      await sentinel.settled()
    },
  }
}
