/*
 * `revalidatePath` also covers the data that the route reads, even if another route made it, so that it lacks this
 * route's tags. To tell which came first without comparing clocks, each call ends an epoch before it invalidates the
 * path, and data remembers the epoch in which it began. A route may use the data if this node saw that epoch, and has
 * heard of no revalidation of the route since. What it cannot vouch for is fetched again.
 */
import { drawBytes, ignore } from '@tierline/invalidation-bus/shared'
import { isPathName, PATH_TAG } from '../../shared/names.ts'
import type { Parent } from '../keyv/connection.ts'
import { Heard } from './heard.ts'
import { isTaken, nextNow, openTable, pauseBeforeRetry, type Table } from './stored.ts'
import { namesOf, toCacheTags } from './tags.ts'

const KEY = 'epoch'
const MAX_EPOCHS = 10_000
const MAX_PATHS = 10_000
/** Every page of the App Router has it. */
const ROOT_LAYOUT = `${PATH_TAG}/layout`

export class Epochs {
  readonly #table: Table<string>
  readonly #heard = new Heard()
  /** Oldest first: when each was first asked for, and when the answer came. */
  readonly #seen = new Map<string, { askedAt: number; knownAt: number }>()
  #latest: string[] = []
  /** Paths that were invalidated before Redis took the end of their epoch. */
  readonly #early = new Set<string>()

  constructor(
    parent: Parent,
    /** This node hears its own revalidation again when that lands, and would then doubt an epoch asked for before. */
    private readonly landing: () => Promise<unknown> | undefined,
  ) {
    this.#table = openTable(parent, 'epoch')
  }

  /** Without a name, messages may have been lost. */
  hear(name: string | undefined): void {
    if (name === undefined) this.#seen.clear()
    else if (!isPathName(name)) return
    this.#heard.note(name)
    if (name === undefined) return
    // Data that others make from now on is in the next epoch.
    setImmediate(async () => {
      await this.landing()
      await this.current().catch(ignore)
    })
  }

  async current(): Promise<string | undefined> {
    const askedAt = nextNow()
    const epoch = (await this.#table.getOrLoad(KEY, () => drawBytes().toString('base64url', 0, 15))) ?? undefined
    if (epoch === undefined || this.#seen.has(epoch)) return epoch
    this.#seen.set(epoch, { askedAt, knownAt: nextNow() })
    this.#latest = [epoch, ...this.#latest.slice(0, 15)]
    if (this.#seen.size > MAX_EPOCHS) this.#seen.delete(this.#seen.keys().next().value as string)
    return epoch
  }

  /** One that had begun by `time`. */
  at(time: number): string | undefined {
    return this.#latest.find((epoch) => (this.#seen.get(epoch)?.knownAt ?? Infinity) <= time)
  }

  /** Whether the route with these tags is known not to have been revalidated since the epoch began. */
  async allows(epoch: string | undefined, softTags: readonly string[], isCutOff: boolean): Promise<boolean> {
    const isCurrent = !isCutOff && epoch === (await this.current())
    const seen = this.#seen.get(epoch as string)
    if (seen === undefined) return false
    if (!this.#heard.mayHaveSince(seen.askedAt, namesOf({ tags: toCacheTags(softTags) }))) {
      return isCurrent || isCutOff || this.#table.health().bus !== 'unconfirmed'
    }
    // Otherwise the data that replaces it would be refused too.
    if (isCurrent) await isTaken(this.#table.invalidate(KEY))
    return false
  }

  /** Call it before `paths` are invalidated. If Redis does not take it now, they are invalidated again once it has. */
  async end(paths: readonly string[]): Promise<void> {
    if (await isTaken(this.#table.invalidate(KEY))) return
    if (this.#early.size === 0) this.#repeat().catch(ignore)
    for (const path of paths) this.#early.add(this.#early.size < MAX_PATHS ? path : ROOT_LAYOUT)
  }

  /** Ends with an error once the cache is closed. */
  async #repeat(): Promise<void> {
    do await pauseBeforeRetry()
    while (!(await isTaken(this.#table.invalidate(KEY))))
    const paths = [...this.#early]
    this.#early.clear()
    await this.#table.invalidateTag(paths)
  }
}
