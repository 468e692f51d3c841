import { ignore } from '@tierline/invalidation-bus/shared'
import { PATH_TAG, tagName } from '../../shared/names.ts'
import type { Parent } from '../keyv/connection.ts'
import type { Epochs } from './epochs.ts'
import type { History } from './history.ts'
import { isTaken, nextNow, openTable, STALE_WINDOW_MS, type Table } from './stored.ts'
import { toCacheTags } from './tags.ts'
import type { Durations } from './types.ts'

/** A revalidation is an invalidation of tags. One that lets stale entries be served may set an end to that. */
export class Revalidations {
  readonly #deadlines: Table<number>
  readonly #underWay = new Map<string, Promise<unknown>>()

  constructor(
    parent: Parent,
    private readonly epochs: Epochs,
    private readonly history: History,
  ) {
    this.#deadlines = openTable(parent, 'deadline')
  }

  async revalidate(nextTags: readonly string[], durations?: Durations): Promise<void> {
    if (nextTags.length === 0) return
    const tags = toCacheTags(nextTags)
    const done = this.#invalidate(tags, durations)
    const landed = Promise.all([this.landing(tags), done.catch(ignore)])
    for (const tag of tags) this.#underWay.set(tag, landed)
    await landed
    for (const tag of tags) if (this.#underWay.get(tag) === landed) this.#underWay.delete(tag)
    await done
  }

  get isUnderWay(): boolean {
    return this.#underWay.size > 0
  }

  /** Next answers a route handler's request before it revalidates, so the next request can come while that is on its way. */
  landing(tags?: readonly string[]): Promise<undefined> | undefined {
    if (!this.isUnderWay) return undefined
    const waits = tags?.flatMap((tag) => this.#underWay.get(tag) ?? []) ?? [...this.#underWay.values()]
    return waits.length === 0 ? undefined : Promise.all(waits).then(() => undefined)
  }

  /** Whether a stale entry is past the `expire` that a revalidation gave one of its tags. */
  async isOverdue(tags: readonly string[], createdAt: number): Promise<boolean> {
    const deadlines = [...(await this.#deadlines.getMany(tags)).values()]
    return deadlines.some((deadline) => typeof deadline === 'number' && createdAt < deadline && deadline <= nextNow())
  }

  async #invalidate(tags: readonly string[], durations?: Durations): Promise<void> {
    const paths = tags.filter((tag) => tag.startsWith(PATH_TAG))
    if (paths.length > 0) await this.epochs.end(paths)
    const staleMs = durations === undefined ? 0 : (durations.expire ?? Infinity) * 1000
    const mayBeStale = staleMs >= STALE_WINDOW_MS || (staleMs > 0 && (await this.#setDeadlines(tags, staleMs)))
    // Redis may never take it.
    if (staleMs === 0) for (const tag of tags) this.history.tell(tagName(tag), { goneAt: nextNow() })
    await isTaken(mayBeStale ? this.#deadlines.expireTag(tags) : this.#deadlines.invalidateTag(tags))
  }

  /** Resolves to whether Redis has them. */
  #setDeadlines(tags: readonly string[], inMs: number): Promise<boolean> {
    return this.#deadlines.setMany(tags.map((tag) => [tag, nextNow() + inMs])).then(
      () => true,
      () => false,
    )
  }
}
