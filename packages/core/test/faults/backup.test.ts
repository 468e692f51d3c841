import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { findProgram, type RedisServer, waitFor } from '@tierline/testkit'
import { testOn } from '@tierline/testkit/fixture'
import { describe, expect } from 'vitest'
import { healthy } from './support.ts'

const test = testOn(undefined)

async function backUp(redis: RedisServer) {
  const before = await redis.info('replication')
  const args = ['-h', '127.0.0.1', '-p', String(redis.port), '--rdb', join(redis.dir, 'backup.rdb')]
  await promisify(execFile)(findProgram('redis-cli') as string, args)
  expect((await redis.info('replication')).master_replid).not.toBe(before.master_replid)
}

describe('a backup, which makes Redis draw a new replication id,', () => {
  test('leaves the entries in use', async ({ fleet }) => {
    const redis = await fleet.single()
    await (await fleet.node()).set('k', 'kept')
    await backUp(redis)
    await waitFor(async () => (await redis.client.keys('*lineage*')).length > 0)
    expect(await (await fleet.node()).get('k')).toBe('kept')
  })

  test('does not let a node that missed a rewind put them back in use', async ({ fleet }) => {
    const redis = await fleet.single({ args: ['--repl-diskless-sync-delay', '0'] })
    const { cache, proxy } = await fleet.proxied()
    await cache.set('k', 'void')
    const [list] = await redis.client.keys('*!bus:roll:*')
    const resume = proxy.stall()
    await redis.client.set(list.replace('roll', 'rewinds'), '1 -1', 'PX', 60_000)
    await backUp(redis)
    resume()
    await waitFor(async () => (await redis.client.keys('*!bus:roll:*')).length > 1)
    await healthy(cache)
    expect(await redis.client.keys('*lineage*')).toEqual([])
    expect(await (await fleet.node()).get('k')).toBeUndefined()
  })
})
