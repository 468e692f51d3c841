import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createCache } from '@tierline/core'
import { startRedis, waitFor } from '@tierline/testkit'
import { PATIENT } from '@tierline/testkit/fixture'
import { onTestFinished } from 'vitest'
import { type Replica, start, startCatalog } from './app.ts'

export type World = Awaited<ReturnType<typeof startWorld>>

/** For a replica that must notice a fault. The others take no delay for one. */
export const WATCHFUL = { maxStaleness: '1s' }

export const eventually = <T>(condition: () => T, message?: string) => waitFor(condition, { timeout: 60_000, message })

export const shows = (replica: Replica, path: string, name: string) =>
  eventually(async () => (await replica.name(path)) === name, `${path} to show ${name}`)

/** The files in which replicas note what is outdated in their build. */
export const notesIn = (serverDistDir: string) =>
  readdirSync(serverDistDir).flatMap((name) => (name.startsWith('tierline-') ? join(serverDistDir, name) : []))

export const isNoted = (serverDistDir: string, ...fact: string[]) =>
  notesIn(serverDistDir).some((file) => readFileSync(file, 'utf8').includes(JSON.stringify(fact).slice(0, -1)))

/** A Redis, an origin, and another service that shares the cache. */
export async function startWorld() {
  const [redis, catalog] = await Promise.all([startRedis(), startCatalog()])
  const service = createCache({ redis: redis.url, prefix: 'storefront', ...PATIENT })
  const replicas: Replica[] = []
  let probes = 0

  /** Resolves once the replica stores what it renders. It starts as from a new copy of the build, unless it `keepsDisk`. */
  async function run(dir: string, { redis: url = redis.url, keepsDisk = false, ...options } = {}) {
    if (!keepsDisk) for (const file of notesIn(join(dir, '.next/server'))) rmSync(file)
    const given = JSON.stringify({ prefix: 'storefront', ...PATIENT, ...options })
    const env = Object.keys(options).length > 0 && { TIERLINE_NEXT_OPTIONS: given }
    const replica = await start(dir, { REDIS_URL: url, CATALOG_URL: catalog.url, ...env })
    replicas.push(replica)
    await eventually(async () => {
      const id = `probe-${++probes}`
      for (const _ of [1, 2]) await replica.visit(`/live/${id}`).then(replica.settle)
      return catalog.reads(id) === 1
    })
    return replica
  }

  async function stop() {
    await Promise.all([service.close(), ...replicas.map((replica) => replica.stop())])
    await Promise.all([redis.stop(), catalog.stop()])
  }
  return { redis, catalog, service, run, stop }
}

export async function ownWorld() {
  const world = await startWorld()
  onTestFinished(world.stop)
  return world
}
