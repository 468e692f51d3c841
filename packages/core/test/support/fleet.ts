import { randomBytes } from 'node:crypto'
import { type Cache, type CacheOptions, createCache } from '@tierline/core'
import { connect, type Deployment, type DeploymentProxy, proxyDeployment, redisOption } from '@tierline/testkit'
import { afterAll, beforeAll, expect, test } from 'vitest'

/**
 * For tests that are not about Redis's silence. A busy machine cannot pass for an outage, and a node that follows a
 * write has heard of it, since waiting out `maxStaleness` would take longer than the test may.
 */
export const PATIENT: CacheOptions = { redisTimeout: '10s', maxStaleness: '60s' }

export interface LogLine {
  level: 'info' | 'warn' | 'error'
  fields: object
  message: string
}

/** The caches of one test, under a prefix of their own. */
export class Fleet {
  readonly prefix = `t${randomBytes(6).toString('hex')}`
  /** What all of its caches logged. */
  readonly logs: LogLine[] = []
  readonly #members = new Map<Cache, CacheOptions>()
  readonly #cleanups: (() => unknown)[] = []
  #client: ReturnType<typeof connect> | undefined

  constructor(
    /** Undefined for in-process caches. */
    readonly deployment: Deployment | undefined,
    private readonly defaults: CacheOptions = {},
  ) {}

  /** A plain client, for looking behind the caches. */
  get redis() {
    this.#client ??= connect((this.deployment as Deployment).settings)
    return this.#client
  }

  /** A cache that may not have connected yet. */
  create(options: CacheOptions = {}): Cache {
    const log = (level: LogLine['level']) => (fields: object, message: string) => {
      this.logs.push({ level, fields, message })
    }
    const merged = {
      ...(this.deployment && { redis: redisOption(this.deployment.settings), prefix: this.prefix }),
      logger: { info: log('info'), warn: log('warn'), error: log('error') },
      ...this.defaults,
      ...options,
    }
    const cache = createCache(merged)
    this.#members.set(cache, merged)
    return cache
  }

  /** A connected cache. Without Redis there is only one node, so every call gives the first. */
  async node(options: CacheOptions = {}): Promise<Cache> {
    const [first] = this.#members.keys()
    const cache = this.deployment === undefined && first ? first : this.create(options)
    await cache.ready()
    return cache
  }

  nodes(count: number, options: CacheOptions = {}): Promise<Cache[]> {
    return Promise.all(Array.from({ length: count }, () => this.node(options)))
  }

  /** A connected cache behind a fault proxy of its own. */
  async proxied(options: CacheOptions = {}): Promise<{ cache: Cache; proxy: DeploymentProxy }> {
    const proxy = await proxyDeployment(this.deployment as Deployment)
    this.defer(() => proxy.stop())
    return { cache: await this.node({ redis: redisOption(proxy.settings), ...options }), proxy }
  }

  /** Runs after the caches have closed. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup)
  }

  /** Where Redis keeps the entry of a key that needs no escaping. */
  entryKey(key: string | number, namespace = ''): string {
    return `${this.prefix}:@${namespace}:${key}`
  }

  /** The keys on each primary that start with the prefix and then match `pattern`. */
  async keysByShard(pattern = '*'): Promise<string[][]> {
    const primaries = (await this.deployment?.primaries()) ?? []
    return Promise.all(primaries.map(({ client }) => client.keys(`${this.prefix}${pattern}`)))
  }

  async keys(pattern = '*'): Promise<string[]> {
    return (await this.keysByShard(pattern)).flat()
  }

  /** L1 is within its bounds, and nothing in Redis lives for ever. */
  async checkInvariants(): Promise<void> {
    for (const [cache, { l1 }] of this.#members) {
      const { l1Entries, l1Bytes } = cache.stats()
      expect(l1Entries).toBeLessThanOrEqual(l1?.maxEntries ?? 10_000)
      expect(l1Bytes).toBeLessThanOrEqual(l1?.maxBytes ?? 64 * 2 ** 20)
      expect(l1Bytes > 0, 'L1 counts bytes exactly when it has entries').toBe(l1Entries > 0)
    }
    for (const { client, responsive } of (await this.deployment?.primaries()) ?? []) {
      if (!responsive) continue
      const keys = await client.keys(`${this.prefix}*`)
      const lives = await Promise.all(keys.map((key) => client.pttl(key)))
      const immortal = keys.filter((_, index) => lives[index] === -1)
      expect(immortal, 'Redis keys without a TTL').toEqual([])
    }
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#members.keys(), (cache) => cache.close()))
    for (const cleanup of this.#cleanups) await cleanup()
    this.#client?.disconnect()
  }
}

/**
 * Starts a deployment for the enclosing file or `describe`. Returns a `test` whose `fleet` runs on it, and is checked
 * and closed after each test.
 */
export function testOn(start: (() => Promise<Deployment>) | undefined, defaults: CacheOptions = PATIENT) {
  let deployment: Deployment | undefined
  const unhandled: unknown[] = []
  const note = (reason: unknown) => unhandled.push(reason)
  beforeAll(async () => {
    process.on('unhandledRejection', note)
    deployment = await start?.()
  })
  afterAll(async () => {
    process.off('unhandledRejection', note)
    await deployment?.stop()
  })
  return test.extend<{ fleet: Fleet }>({
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    fleet: async ({}, use) => {
      const fleet = new Fleet(deployment, defaults)
      await use(fleet)
      await fleet.checkInvariants().finally(() => fleet.close())
      expect(unhandled.splice(0), 'unhandled rejections').toEqual([])
    },
  })
}

export type FleetTest = ReturnType<typeof testOn>
