import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type CacheOptions, createCache, type Namespace } from '@tierline/core'
import {
  type Deployment,
  forkNode,
  gate,
  proxyDeployment,
  type RedisSettings,
  redisOption,
  type StartRedisOptions,
  startCluster,
  startRedis,
  startSentinel,
  waitFor,
} from '@tierline/testkit'
import { test as base, expect } from 'vitest'

type Target = { settings: RedisSettings }

export const MAX_STALENESS = 1000
/** For nodes whose patience is not under test, so that a busy machine is not taken for an outage. */
const PATIENT = { redisTimeout: '3s' }
export const DEFAULT_TIMEOUT = { redisTimeout: undefined }

const logger = { info() {}, warn() {}, error() {} }

export const range = (count: number, stem = 'k') => Array.from({ length: count }, (_, index) => `${stem}${index}`)

/** A database in which each row's value is its version, starting at 1. */
export class Origin {
  readonly #versions = new Map<unknown, number>()
  loads = 0

  version = (key: unknown) => this.#versions.get(key) ?? 1

  commit(...keys: string[]) {
    for (const key of keys) this.#versions.set(key, this.version(key) + 1)
  }

  load = async (key: unknown) => {
    this.loads++
    return this.version(key)
  }

  read = (cache: Namespace, key: string, options = {}) => cache.getOrLoad(key, this.load, options)

  readAll = (cache: Namespace, keys: string[]) => Promise.all(keys.map((key) => this.read(cache, key)))

  /** Starts a read whose loader has seen its row, and returns only on `finish`. */
  async pausedRead(cache: Namespace, key: string) {
    const pause = gate()
    const result = cache.getOrLoad(key, async () => {
      const version = this.version(key)
      await pause.wait()
      return version
    })
    result.catch(() => {})
    await pause.reached
    return {
      finish() {
        pause.open()
        return result
      },
    }
  }
}

/** The servers, proxies and nodes of one test, all ended after it. */
export class World {
  readonly prefix = `app-${randomUUID().slice(0, 8)}`
  readonly db = new Origin()
  readonly #endings: (() => unknown)[] = []

  defer(ending: () => unknown) {
    this.#endings.push(ending)
  }

  async own<T extends { stop(): Promise<void> }>(starting: Promise<T>) {
    const started = await starting
    this.defer(() => started.stop())
    return started
  }

  single = (options?: StartRedisOptions) => this.own(startRedis(options))
  sentinel = (options = {}) => this.own(startSentinel(options))
  cluster = (options = {}) => this.own(startCluster(options))

  /** A cache that may not be connected yet. */
  open(options: CacheOptions) {
    const cache = createCache({ prefix: this.prefix, logger, ...options })
    this.defer(() => void cache.close())
    return cache
  }

  async node({ settings }: Target, options: CacheOptions = {}) {
    const cache = this.open({ redis: redisOption(settings), ...PATIENT, ...options })
    await cache.ready()
    return cache
  }

  /** A node on default settings, with a fault proxy of its own. */
  async proxied(deployment: Deployment, options: CacheOptions = {}, through = {}) {
    const link = await this.own(proxyDeployment(deployment, through))
    return { link, cache: await this.node(link, { ...DEFAULT_TIMEOUT, ...options }) }
  }

  /** A node in a process of its own: see node.child.ts. */
  async child({ settings }: Target, options: CacheOptions = {}, clockSkewMs = 0) {
    const env = { CLOCK_SKEW_MS: String(clockSkewMs) }
    const child = await forkNode(new URL('./node.child.ts', import.meta.url), { env })
    this.defer(() => child.kill())
    await child.request('start', settings, { prefix: this.prefix, ...PATIENT, ...options })
    return child
  }

  /** The Redis key of one of the cache's own entries. */
  entryKey = (key: string) => `${this.prefix}:@:${key}`

  /** Reads until the key is in both Redis and this node's L1. */
  async warm(cache: Namespace, key: string, options = {}) {
    await waitFor(async () => {
      await this.db.read(cache, key, options)
      return cache.health().status === 'ok' && cache.peek(key) !== undefined
    })
    await flushed(cache)
  }

  async end() {
    for (const ending of this.#endings.reverse()) await ending()
  }
}

export const test = base.extend<{ world: World }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern
  world: async ({}, use) => {
    const world = new World()
    await use(world)
    await world.end()
  },
})

/** Resolves once Redis has this node's earlier fills: reads follow them on each shard's connection. */
export const flushed = (cache: Namespace) => cache.getMany(range(24, 'never-stored'))

export const healthy = (...caches: Namespace[]) =>
  waitFor(() => caches.every((cache) => cache.health().status === 'ok'), { timeout: 20_000 })

export async function timed<T>(work: () => Promise<T>) {
  const startedAt = performance.now()
  const value = await work()
  return { value, ms: Math.round(performance.now() - startedAt) }
}

/** Call when an invalidation has resolved. Reads throughout, and judges each read by when it began. */
export async function expectFreshWithinBound(read: () => Promise<unknown>, fresh: unknown) {
  const since = performance.now()
  for (let late = 0; late < 5; await sleep(20)) {
    const isLate = performance.now() - since >= MAX_STALENESS
    const value = await read()
    if (!isLate) continue
    expect(value, 'a read that began after maxStaleness').toEqual(fresh)
    late++
  }
}

/** Deletes the matching keys behind the nodes' backs, as eviction does. Returns how many there were. */
export async function evict(deployment: Deployment, pattern: string) {
  let count = 0
  for (const { client } of await deployment.primaries()) {
    for (const key of await client.keys(pattern)) count += await client.del(key)
  }
  return count
}
