import { setTimeout as sleep } from 'node:timers/promises'
import { DAY_MS } from '@tierline/invalidation-bus/shared'
import { PORT, type Port } from '../../api/port.ts'
import type { Namespace, NamespaceOptions, TierlineError } from '../../index.ts'
import type { Parent } from '../keyv/connection.ts'
import type { Dependencies } from './tags.ts'

/** Next caches much for ever. This lets Redis drop what an old build left. */
export const LONGEST_LIFE_MS = 7 * DAY_MS
/** How long an entry is kept once it is stale. */
export const STALE_WINDOW_MS = DAY_MS
const RETRY_MS = 500

/** Next decides what is cached and for how long, so the defaults of the user's cache must not. */
const OPTIONS: NamespaceOptions<never> = {
  ttl: LONGEST_LIFE_MS,
  jitter: 0,
  staleWhileRevalidate: 0,
  staleIfError: 0,
  refreshAhead: false,
  copy: false,
  verify: false,
  validateKey: () => true,
  fallback: () => null,
  // No loader here asks an origin. One waits for a render, and other replicas wait for it until the timeout.
  origin: { concurrency: Infinity, ratePerSecond: Infinity, timeout: 10_000 },
}

export type Table<V> = Namespace<V, null | undefined> & { readonly [PORT]: Port<V> }

export function openTable<V>(parent: Parent, name: string, options?: NamespaceOptions<never>): Table<V> {
  return parent.namespace<V>(`next:${name}`, { ...OPTIONS, ...options }) as unknown as Table<V>
}

export const isTable = (namespace: string): boolean => /(^|\/)next:/.test(namespace)
export const isInTable = (name: string): boolean => /^\^@([^:]*\/)?next%3A/.test(name)

/** A result of Next's, as the cache holds it. */
export interface Stored<V> extends Dependencies {
  readonly value: V
  /** On Next's clock. */
  readonly createdAt: number
  readonly revalidateMs: number
  readonly expireMs: number
  /** For data: the route that it was made for, and the epoch in which that began. See epochs.ts. */
  readonly route?: string
  readonly epoch?: string
}

const { timeOrigin } = performance

/** The clock that Next compares timestamps with. */
export const nextNow = (): number => timeOrigin + performance.now()

/** With this `revalidate` and a time of `staleTimestamp`, Next serves an entry and renders it again. */
export const STALE_REVALIDATE_S = 1
export const staleTimestamp = (): number => nextNow() - 2000

/** Whether Next can tell from its age that it must be renewed. */
export const isDue = (
  entry: Pick<Stored<unknown>, 'createdAt' | 'revalidateMs' | 'expireMs'>,
  revalidateMs = entry.revalidateMs,
): boolean => nextNow() - entry.createdAt > Math.min(revalidateMs, entry.expireMs)

/** An invalidation that Redis did not take holds on this node, is retried, and is logged by the cache. */
const isPending = (error: unknown): boolean => (error as TierlineError).code === 'INVALIDATION_PENDING'

export const isUncacheable = (error: unknown): boolean =>
  ['VALUE_TOO_LARGE', 'UNCACHEABLE_VALUE'].includes((error as TierlineError).code)

/** Resolves to false if the write is pending. */
export function isTaken(write: Promise<unknown>): Promise<boolean> {
  return write.then(
    () => true,
    (error) => (isPending(error) ? false : Promise.reject(error)),
  )
}

/** For a write that Redis did not take. It does not keep the process alive. */
export const pauseBeforeRetry = (): Promise<void> => sleep(RETRY_MS, undefined, { ref: false })

/** Next fails the request if a `get` throws. */
export function reportUnread(error: unknown): undefined {
  console.warn('Tierline could not read an entry for Next.js, which renders it instead.', error)
}

/** A result that cannot be stored is still served. */
export function reportUnstored(error: unknown): undefined {
  if (!isPending(error)) console.warn('Tierline could not store an entry for Next.js.', error)
}
