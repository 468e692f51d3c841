import { EventEmitter } from 'node:events'
import { Keyv, type KeyvOptions } from 'keyv'
import type { Cache, Namespace } from '../api/cache.ts'
import type { CacheOptions } from '../api/options.ts'
import type { Duration } from '../api/values.ts'
import { createCache } from '../index.ts'

// biome-ignore lint/suspicious/noConfusingVoidType: Keyv's store type demands `void`, yet returns it as `boolean[]`.
type SetResults = boolean[] & void

/**
 * A Keyv store with an L1 in each process, which every write purges on all nodes. Keyv reads and writes in separate
 * calls, so loads are neither shared between nodes nor fenced: `getOrLoad` does that.
 */
export class TierlineStore extends EventEmitter {
  /** Keyv expects every store to have this. */
  readonly opts: Record<string, unknown> = {}
  /** Set by Keyv. Entries live in the Tierline namespace `keyv:<namespace>`. */
  namespace: string | undefined = undefined
  readonly #parent: Namespace
  readonly #ownCache: Cache | undefined
  readonly #defaultTtl: Duration = Number.POSITIVE_INFINITY
  #opened: { name: string | undefined; entries: Namespace } | undefined

  /** Takes a cache or namespace, which stays yours to close, or the options for a cache that `disconnect` closes. */
  constructor(source: Namespace | CacheOptions = {}) {
    super()
    if (isNamespace(source)) {
      this.#parent = source
    } else {
      this.#ownCache = createCache(source)
      this.#parent = this.#ownCache
      this.#defaultTtl = source.ttl ?? this.#defaultTtl
    }
  }

  /** Reads L1, then Redis. */
  async get<Value>(key: string): Promise<Value | undefined> {
    return (await this.#entries.get(key)) as Value | undefined
  }

  /** Reads many keys in one round trip. */
  async getMany<Value>(keys: string[]): Promise<(Value | undefined)[]> {
    const found = await this.#entries.getMany(keys)
    return keys.map((key) => found.get(key) as Value | undefined)
  }

  /** Whether a key has a value. */
  async has(key: string): Promise<boolean> {
    return this.#entries.has(key)
  }

  /** The same for many keys. */
  async hasMany(keys: string[]): Promise<boolean[]> {
    return Promise.all(keys.map((key) => this.has(key)))
  }

  /** Stores a value and purges the other nodes. As in Keyv, `ttl` is exact, and without one the value stays. */
  async set(key: string, value: unknown, ttl?: number): Promise<boolean> {
    if (ttl !== undefined && ttl < 0) await this.#entries.invalidate(key)
    else await this.#entries.set(key, value, { ttl: ttl || this.#defaultTtl, jitter: 0 })
    return true
  }

  /** Stores many values, each with its own `ttl`, in one round trip. */
  async setMany(entries: { key: string; value: unknown; ttl?: number }[]): Promise<SetResults> {
    return (await Promise.all(entries.map(({ key, value, ttl }) => this.set(key, value, ttl)))) as SetResults
  }

  /** Removes a key from every node, and tells whether it had a value. */
  async delete(key: string): Promise<boolean> {
    // Both start now, so that a `set` made right after this call still lands after it.
    const [existed] = await Promise.all([this.#entries.has(key), this.#entries.invalidate(key)])
    return existed
  }

  /** Removes keys from every node, and tells whether any had a value. */
  async deleteMany(keys: string[]): Promise<boolean> {
    return (await Promise.all(keys.map((key) => this.delete(key)))).includes(true)
  }

  /** Removes this Keyv namespace's entries from every node, in constant time. */
  async clear(): Promise<void> {
    await this.#entries.clear()
  }

  /** Closes the cache, if this store created it. */
  async disconnect(): Promise<void> {
    await this.#ownCache?.close()
  }

  get #entries(): Namespace {
    const name = this.namespace
    if (this.#opened === undefined || this.#opened.name !== name) {
      this.#opened = { name, entries: this.#parent.namespace(`keyv:${name ?? ''}`) }
    }
    return this.#opened.entries
  }
}

function isNamespace(source: Namespace | CacheOptions): source is Namespace {
  return typeof (source as Partial<Namespace> | null)?.getOrLoad === 'function'
}

/** Makes a Keyv on a `TierlineStore`, for use alone or in the `stores` of cache-manager or @nestjs/cache-manager. */
export function createKeyv<Value = unknown>(
  source?: Namespace | CacheOptions,
  options?: Omit<KeyvOptions, 'store'>,
): Keyv<Value> {
  return new Keyv<Value>({ ...options, store: new TierlineStore(source) })
}
