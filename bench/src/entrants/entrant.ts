import type { Cache, Key, Namespace } from '@tierline/core'
import type { RedisSettings } from '@tierline/testkit'
import type { Row } from '../records.ts'

/** Every entrant's entries live this long, which is Tierline's default. */
export const TTL_MS = 300_000

/** The database behind the caches. */
export interface Origin {
  load(key: Key): Promise<Row>
  loadMany(keys: Key[]): Promise<Row[]>
}

/** A way of using a cache other than the plain one. */
export type Feature =
  | 'get'
  | 'update'
  | 'namespace tags'
  | 'call tags'
  | 'call options'
  | 'wrap'
  | 'numeric keys'
  | 'copy'
  | 'keyv'
  | 'bloom'
  | 'strong'
  | 'many'
  | 'batched'
  | 'row tags'
  | 'expire'
  | 'reserve'

/** What a workload asks of one node. */
export interface NodeSpec {
  redis: RedisSettings
  l1Entries: number
  origin: Origin
  /** Every key that the origin has. */
  keys: Key[]
  feature?: Feature
  /** Tags on each row, with `row tags`. */
  size?: number
}

/** One replica's cache. Each method is the entrant's own call, with nothing awaited around it. */
export interface CacheNode {
  /** Reads L1, then Redis, then the origin. */
  read(key: Key): Promise<Row | null | undefined>
  /** The same for many keys, in any order. */
  readMany(keys: Key[]): Promise<{ values(): Iterable<Row | undefined> }>
  set(key: Key, row: Row): Promise<unknown>
  invalidate(key: Key): Promise<unknown>
  /** Only where a workload times it. */
  invalidateMany?(keys: Key[]): Promise<unknown>
  /** What L1 would serve. */
  peek(key: Key): Row | null | undefined
  close(): Promise<unknown>
}

/** Tierline's node, for the calls that no peer has. */
export interface TierlineNode extends CacheNode {
  cache: Cache
  shops: Namespace<Row>
}

/** One way to set a peer up. */
export interface Setting {
  autoPipelining?: boolean
  /** Whether L1 holds text, not objects. */
  serialize?: boolean
  cacheType?: 'lru-map' | 'lru-object' | 'fifo-map' | 'fifo-object'
}

/** Opens a node, and resolves when it is connected and subscribed. */
export type Open = (spec: NodeSpec, setting: Setting) => Promise<CacheNode>
