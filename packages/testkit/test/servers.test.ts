import { existsSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { connect, forkNode, proxyDeployment, startCluster, startRedis, startSentinel, waitFor } from '../src/index.ts'

async function started(starting) {
  const deployment = await starting
  const proxy = await proxyDeployment(deployment)
  const client = connect(JSON.parse(JSON.stringify(proxy.settings)))
  onTestFinished(async () => {
    client.disconnect()
    await proxy.stop()
    await deployment.stop()
  })
  return { deployment, client, proxy }
}

describe('one server', () => {
  test('restarts from its last snapshot, over TLS with a password', async () => {
    const { deployment, client } = await started(startRedis({ tls: true, password: 'p@ss word' }))
    await client.set('key', 'saved')
    await deployment.client.save()
    await client.set('key', 'lost')
    await deployment.restart()
    expect(await client.get('key')).toBe('saved')
  })

  test('says why it could not start', async () => {
    await expect(startRedis({ args: ['--no-such-setting', '1'] })).rejects.toThrow(/no-such-setting/)
    await expect(startRedis({ binary: 'no-such-server' })).rejects.toThrow(/TIERLINE_REDIS_SERVER/)
  })

  test('dies with its owner, even when frozen', async () => {
    const owner = await forkNode(new URL('fixtures/owner.ts', import.meta.url))
    const { port, dir } = await owner.request('startFrozenRedis')
    await owner.kill()
    await expect(owner.request('startFrozenRedis')).rejects.toThrow(/has ended/)
    const client = connect({ kind: 'single', options: { host: '127.0.0.1', port } })
    onTestFinished(() => client.disconnect())
    await waitFor(() => client.status === 'reconnecting' && !existsSync(dir))
  })
})

test.each([
  ['Sentinel', startSentinel],
  ['Cluster', startCluster],
])('%s keeps writes in a planned failover, and loses them in a lossy one', async (_, start) => {
  const { deployment, client, proxy } = await started(start())
  const read = () => waitFor(() => client.get('b'))
  await client.set('b', 'kept')
  expect(proxy.connections()).toBeGreaterThan(0)
  const [first] = await deployment.primaries()

  await deployment.failover()
  const [second] = await deployment.primaries()
  expect(second.port).not.toBe(first.port)
  expect(await read()).toBe('kept')

  await deployment.lossyFailover({ during: () => second.client.del('b') })
  expect((await deployment.primaries())[0].port).toBe(first.port)
  expect(await read()).toBe('kept')

  if (!deployment.moveSlots) return
  await deployment.moveSlots([await deployment.slotOf('b')], 2)
  expect(await (await deployment.primary(2)).client.get('b')).toBe('kept')
})
