/*
 * Next reads with `get`, renders by itself, and then calls `set`, or never does. So nothing is held in between. A result
 * is stored if, once every earlier invalidation has arrived, none of its own has been heard of since its render began.
 */
import { PORT } from '../../api/port.ts'
import { catchUpReaders, mayReadersHaveHeard } from './reads.ts'
import type { Source } from './source.ts'
import {
  isUncacheable,
  LONGEST_LIFE_MS,
  nextNow,
  openTable,
  reportUnread,
  reportUnstored,
  STALE_WINDOW_MS,
  type Stored,
  type Table,
} from './stored.ts'
import { beginningOf, namesOf, toCacheTags, toDependencies, toKey } from './tags.ts'

export interface Found<V> {
  readonly entry: Stored<V>
  /** For a cause that Next cannot tell from its age. */
  readonly isStale: boolean
}

/** What Next has made. */
export interface Result<V> extends Pick<Stored<V>, 'value' | 'createdAt' | 'revalidateMs' | 'expireMs'> {
  /** As Next has them. */
  readonly tags: readonly string[]
  /** For data: the tags of the route that it was made for. */
  readonly softTags?: readonly string[] | undefined
  /** No later than its first read. */
  readonly beganAt: number
}

/** The entries of one handler. */
export class Entries<V> {
  readonly #source: Source
  readonly #table: Table<Stored<V>>
  /** On Next's own cache, a result can be read as soon as it is set. */
  readonly #storing = new Map<string, Promise<unknown>>()

  constructor(source: Source, name: string) {
    this.#source = source
    this.#table = openTable(source.parent, name, { staleWhileRevalidate: STALE_WINDOW_MS })
  }

  /** An entry that this node has at hand, and that is neither being replaced nor revalidated. */
  peek(text: string): Found<V> | undefined {
    const key = toKey(text)
    const entry = this.#storing.has(key) ? undefined : (this.#table.peek(key) as Stored<V> | null | undefined)
    return entry && !this.#source.revalidations.landing(entry.tags) ? toFound(entry, false) : undefined
  }

  /** Never rejects. For data, `softTags` are those of the route that reads it. */
  async find(text: string, softTags: readonly string[] = [], hasWaited = false): Promise<Found<V> | undefined> {
    const { revalidations, epochs, starting } = this.#source
    const key = toKey(text)
    try {
      if (starting || this.#storing.has(key)) await Promise.all([starting, this.#storing.get(key)])
      const held = this.#table.peek(key) as Stored<V> | null | undefined
      const lookup = held ? { value: held, isStale: false, isCutOff: false } : await this.#table[PORT].find(key)
      const { value: entry, isStale, isCutOff } = lookup
      // A render that began before a revalidation of its tags has landed could not be stored.
      if (!entry) return await revalidations.landing()
      const landing = revalidations.isUnderWay && revalidations.landing([...entry.tags, ...toCacheTags(softTags)])
      if (landing && !hasWaited) return await landing.then(() => this.find(text, softTags, true))
      if (isStale && (await revalidations.isOverdue(entry.tags, entry.createdAt))) return undefined
      const isOwn = softTags.length === 0 || softTags.join() === entry.route
      return isOwn || (await epochs.allows(entry.epoch, softTags, isCutOff)) ? toFound(entry, isStale) : undefined
    } catch (error) {
      return reportUnread(error)
    }
  }

  /** Never rejects. Resolves to true if Redis has it, or if it is one that cannot be stored at all. */
  store(text: string, result: Result<V>): Promise<boolean> {
    const key = toKey(text)
    const storing = this.#store(key, { ...result, beganAt: beginningOf(result.tags, result.beganAt) })
      .catch((error) => reportUnstored(error) ?? isUncacheable(error))
      .finally(() => this.#storing.get(key) === storing && this.#storing.delete(key))
    this.#storing.set(key, storing)
    return storing
  }

  async #store(key: string, { tags, softTags = [], beganAt, ...result }: Result<V>): Promise<boolean> {
    const { heard, epochs, revalidations } = this.#source
    const port = this.#table[PORT]
    const entry: Stored<V> = {
      ...result,
      ...toDependencies([...tags, ...softTags]),
      route: softTags.join(),
      epoch: epochs.at(beganAt),
    }
    const names = namesOf(entry)
    const hasReads = Boolean(entry.reads?.length)
    const ttl = Math.ceil(Math.min(LONGEST_LIFE_MS, entry.revalidateMs + STALE_WINDOW_MS))
    await revalidations.landing(entry.tags)
    const slot = await port.reserve(key, names, ttl)
    const hasCaughtUp = slot !== undefined && (!hasReads || (await catchUpReaders(names)))
    if (heard.mayHaveSince(beganAt, names) || (hasReads && mayReadersHaveHeard(beganAt, names))) return false
    if (hasCaughtUp) return slot.set(entry)
    port.keepLocally(key, names, ttl, entry, nextNow() - beganAt)
    return false
  }
}

const toFound = <V>(entry: Stored<V>, isStale: boolean): Found<V> => ({
  entry,
  isStale: isStale || nextNow() >= (entry.staleAt ?? Infinity),
})
