import { buffer } from 'node:stream/consumers'
import { ignore } from '@tierline/invalidation-bus/shared'
import { LRUCache } from 'lru-cache'
import type { Found } from './entries.ts'
import { standInForRemote } from './internals.ts'
import { currentCollector } from './reads.ts'
import { openSource, type Source } from './source.ts'
import { nextNow, STALE_REVALIDATE_S, staleTimestamp } from './stored.ts'
import { isBeganTag, routeTags, tagOfBeginning, tagOfData, withoutCommas } from './tags.ts'
import type { Durations, NextSource, UseCacheEntry, UseCacheHandler } from './types.ts'
import { type Data, idOfData, UseCacheEntries } from './use-cache-entries.ts'

const MAX_OPEN_KEYS = 10_000

/**
 * Makes a handler for Next's `cacheHandlers`, which keep the results of `'use cache'`.
 *
 * @example
 * export default createUseCacheHandler({ redis: process.env.REDIS_URL, prefix: 'storefront' })
 */
export function createUseCacheHandler(source: NextSource): UseCacheHandler {
  const handler = handlerFor(openSource(source))
  standInForRemote(handler)
  return handler
}

/** Its methods need no `this`. */
export function handlerFor(source: Source): UseCacheHandler {
  const entries = new UseCacheEntries(source)
  /** The latest `get` of each id that Next may follow with a `set`. */
  const reads = new LRUCache<string, { softTags: string[]; isStale: boolean }>({ max: MAX_OPEN_KEYS })
  const sets = new Map<string, Promise<unknown>>()

  async function get(key: string, allSoftTags?: string[]): Promise<UseCacheEntry | undefined> {
    const [id, softTags, askedAt] = [idOfData(key), routeTags(allSoftTags), nextNow()]
    if (sets.has(id)) await sets.get(id)
    const found = await entries.find(id, softTags)
    // Like Next's own handler, it serves nothing that is past its time.
    const isLive = found !== undefined && nextNow() <= endOf(found)
    if (!isLive || found.isStale) {
      await source.epochs.current().catch(ignore)
      reads.set(id, { softTags, isStale: isLive })
    }
    return isLive ? toEntry(found, askedAt) : undefined
  }

  async function set(key: string, pendingEntry: Promise<UseCacheEntry>): Promise<void> {
    const id = idOfData(key)
    const read = reads.get(id)
    const done = store(id, pendingEntry, read?.softTags)
    // Readers who have a stale entry to get do not wait for its successor.
    if (!read?.isStale) sets.set(id, done)
    await done
    if (sets.get(id) === done) sets.delete(id)
  }

  async function store(id: string, pendingEntry: Promise<UseCacheEntry>, softTags?: string[]): Promise<void> {
    // Next reports a render's failure by itself.
    const entry = await pendingEntry.catch(ignore)
    if (!entry) return
    const { tags, stale, revalidate, expire, timestamp } = entry
    const added = [tagOfData(id), ...withoutCommas(tags)].filter((tag) => !tags.includes(tag))
    // Next has handed the tags to the page already, or will take them from this array.
    currentCollector()?.add(added)
    tags.push(...added, tagOfBeginning(timestamp))
    const bytes = await buffer(entry.value).catch(ignore)
    if (!bytes || expire <= 0) return
    await entries.store(id, {
      value: { bytes, tags: tags.filter((tag) => !isBeganTag(tag)), stale, revalidate, expire },
      tags,
      softTags,
      beganAt: timestamp,
      createdAt: timestamp,
      revalidateMs: revalidate * 1000,
      expireMs: expire * 1000,
    })
  }

  const updateTags = (tags: string[], durations?: Durations) => source.revalidations.revalidate(tags, durations)
  return {
    get,
    set,
    // The bus keeps tags up to date.
    refreshTags: async () => {},
    // Tells Next that `get` checks the route's tags.
    getExpiration: async () => Infinity,
    updateTags,
    expireTags: (...tags) => updateTags(tags),
  }
}

const endOf = ({ entry }: Found<Data>): number =>
  Math.min(entry.createdAt + Math.min(entry.revalidateMs, entry.expireMs), entry.staleAt ?? Infinity)

function toEntry({ entry, isStale }: Found<Data>, askedAt: number): UseCacheEntry {
  const { bytes, tags, stale, revalidate, expire } = entry.value
  const value = new ReadableStream<Uint8Array>({
    start(controller) {
      controller.enqueue(bytes)
      controller.close()
    },
  })
  const found = { value, stale, expire, tags: [...tags, tagOfBeginning(isStale ? 0 : askedAt)] }
  if (!isStale) return { ...found, timestamp: entry.createdAt, revalidate }
  // A page that joins this read would inherit a negative `revalidate`, and then answer 500.
  return { ...found, timestamp: Math.min(entry.createdAt, staleTimestamp()), revalidate: STALE_REVALIDATE_S }
}
