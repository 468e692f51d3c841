/*
 * When each name that a build's pages depend on was last invalidated. Those pages lie on every replica's disk, where no
 * invalidation reaches them. So each such name has two records:
 *
 *   changes   The times. It is stored under the name itself, so an invalidation by any service removes it.
 *   watched   Says that there was such a record.
 *
 * Whoever finds only the second takes the name to have been invalidated just now, and stores that. Running replicas do
 * so as soon as they hear of it, which keeps the time close. They also put back what Redis has lost.
 *
 * A name that is new with a build had no records between the build and its start. The cache's trace covers that time.
 * Nodes of 0.2 add nothing to it, so the replica that makes the records also asks those of older builds what they heard.
 */
import { DAY_MS, ignore, now } from '@tierline/invalidation-bus/shared'
import { PORT } from '../../api/port.ts'
import { entryStem, isPathName, parseName, partName } from '../../shared/names.ts'
import type { Parent } from '../keyv/connection.ts'
import type { Heard } from './heard.ts'
import { LONGEST_LIFE_MS, nextNow, openTable, pauseBeforeRetry, type Table } from './stored.ts'
import { toKey } from './tags.ts'

const LIFE_MS = 365 * DAY_MS
const AT_A_TIME = 200
/** How long after its trace the message of an expiry may come. */
const HEARD_WITHIN_MS = 1000

/** What was built before `goneAt` must not be served. What was built before `staleAt` must be renewed. */
export interface Changes {
  readonly goneAt: number
  readonly staleAt: number
}

const NONE: Changes = { goneAt: 0, staleAt: 0 }

const latest = (a: Changes, b: Partial<Changes> = NONE): Changes => ({
  goneAt: Math.max(a.goneAt, b.goneAt ?? 0),
  staleAt: Math.max(a.staleAt, b.staleAt ?? 0),
})

const covers = (a: Changes, b: Changes): boolean => a.goneAt >= b.goneAt && a.staleAt >= b.staleAt

/** A message does not say whether it was only an expiry. The trace does, unless the writer leaves none. */
const toChanges = (heardAt: number, traced = NONE): Partial<Changes> =>
  heardAt > traced.staleAt + HEARD_WITHIN_MS ? { goneAt: heardAt } : NONE

/** What this node knows of one name. */
class Watch {
  readonly key: string
  /** What Redis has had, or must have. */
  changes: Changes | undefined
  /** How often it has had cause to think that `changes` lack something, and that count when they were last read. */
  notices = 0
  noticesWhenRead = -1
  reading: { readonly notices: number; readonly result: Promise<Changes> } | undefined
  /** When it heard of an invalidation that `changes` may lack. */
  heardAt = 0

  constructor(readonly name: string) {
    this.key = toKey(name)
  }

  get isSure(): boolean {
    return this.notices === this.noticesWhenRead
  }
}

export class History {
  readonly #changes: Table<Changes>
  readonly #watched: Table<boolean>
  /** It holds nothing. The invalidation of a key here is the question. */
  readonly #questions: Table<never>
  readonly #questionStem: string
  readonly #watches = new Map<string, Watch>()
  readonly #due = new Set<Watch>()
  #isReviewing = false
  /** They are told what is certain of the names that are watched. */
  readonly listeners: ((name: string, changes: Changes) => void)[] = []

  constructor(
    parent: Parent,
    private readonly heard: Heard,
    /** The namespaces whose `clear` covers the handlers. */
    private readonly above: readonly string[],
  ) {
    this.#changes = openTable(parent, 'changes', { staleWhileRevalidate: LONGEST_LIFE_MS })
    this.#watched = openTable(parent, 'watched', { ttl: LIFE_MS + LONGEST_LIFE_MS })
    this.#questions = openTable(parent, 'question')
    this.#questionStem = partName(entryStem(this.#questions.name))
  }

  /** Sees to it, in the background, that any invalidation of the names from now on shows. */
  watch(names: Iterable<string>): void {
    for (const name of names) if (!this.#watches.has(name)) this.#review(this.#watchOf(name))
  }

  /** Without a name, messages may have been lost. */
  hear(name: string | undefined): void {
    if (name === undefined) for (const watch of this.#watches.values()) this.#notice(watch)
    else if (name.startsWith(this.#questionStem)) void this.#answer(name)
    else if (this.#watches.has(name)) this.#notice(this.#noteHeard(this.#watchOf(name), nextNow()))
  }

  /** Hands what is certain to the listeners, whether or not Redis has it. */
  tell(name: string, changes: Partial<Changes>): void {
    if (this.#watches.has(name)) for (const listener of this.listeners) listener(name, latest(NONE, changes))
  }

  /** Takes in what is known from elsewhere, and sees to it that Redis has it. */
  learn(name: string, changes: Partial<Changes>): void {
    const known = this.#watches.get(name)?.changes ?? NONE
    if (covers(known, latest(NONE, changes))) return
    this.#notice(Object.assign(this.#watchOf(name), { changes: latest(known, changes) }))
  }

  async of(names: readonly string[]): Promise<Changes> {
    let changes = NONE
    const reads: Promise<Changes>[] = []
    for (const name of names) {
      const watch = this.#watchOf(name)
      const held = watch.isSure && this.#changes.peek(watch.key)
      if (held) changes = latest(latest(changes, held), watch.changes)
      else reads.push(this.#read(watch))
    }
    return reads.length === 0 ? changes : (await Promise.all(reads)).reduce(latest, changes)
  }

  #watchOf(name: string): Watch {
    let watch = this.#watches.get(name)
    if (watch !== undefined) return watch
    watch = new Watch(name)
    this.#watches.set(name, watch)
    return this.#noteHeard(watch, this.heard.at(name))
  }

  #noteHeard(watch: Watch, at: number): Watch {
    watch.heardAt = at
    if (at > 0) this.tell(watch.name, { staleAt: at })
    return watch
  }

  async #answer(question: string): Promise<void> {
    const { key: name } = parseName(question.slice(1)) as { key: string }
    const heardAt = this.heard.at(name)
    if (heardAt > 0) this.learn(name, toChanges(heardAt, await this.#trace(name)))
  }

  #notice(watch: Watch): void {
    watch.notices++
    this.#review(watch)
  }

  #review(watch: Watch): void {
    this.#due.add(watch)
    if (this.#isReviewing) return
    this.#isReviewing = true
    setImmediate(async () => {
      const { lifecycle } = this.#changes[PORT].cache
      while (this.#due.size > 0 && !lifecycle.isClosed) {
        const reads: Promise<boolean>[] = []
        for (const due of this.#due) if (reads.push(this.#readDue(due)) === AT_A_TIME) break
        if ((await Promise.all(reads)).includes(false)) await pauseBeforeRetry()
      }
      this.#isReviewing = false
    })
  }

  /** Resolves to false if Redis does not take the record. It then stays due, since no request may come for it. */
  async #readDue(watch: Watch): Promise<boolean> {
    const { notices } = watch
    this.#due.delete(watch)
    await this.#read(watch).catch(ignore)
    if (watch.noticesWhenRead >= notices) return true
    this.#due.add(watch)
    return false
  }

  /** One reading at a time, since two would void each other's reservation. One from before a notice may miss its cause. */
  async #read(watch: Watch): Promise<Changes> {
    const asked = watch.notices
    while (watch.reading !== undefined && watch.reading.notices < asked) await watch.reading.result.catch(ignore)
    watch.reading ??= {
      notices: watch.notices,
      result: this.#readNow(watch).finally(() => (watch.reading = undefined)),
    }
    return watch.reading.result
  }

  async #readNow(watch: Watch): Promise<Changes> {
    const { key, notices, changes: known } = watch
    // Whoever made the first record may have died before the second.
    const [{ value, isStale, isCutOff }, isWatched] = await Promise.all([
      this.#changes[PORT].find(key),
      known !== undefined || this.#watched.get(key),
    ])
    const isComplete = value && !isStale && isWatched && covers(value, known ?? NONE)
    const { changes, isStored } = isComplete ? { changes: value, isStored: true } : await this.#restore(watch, isCutOff)
    if (!isStored) return changes
    this.tell(watch.name, changes)
    watch.changes = latest(changes, watch.changes)
    watch.noticesWhenRead = notices
    if (watch.isSure) watch.heardAt = 0
    return changes
  }

  /** Works the times out from what is left, and stores them if Redis can be reached. */
  async #restore(watch: Watch, wasCutOff: boolean): Promise<{ changes: Changes; isStored: boolean }> {
    const { key, name } = watch
    const port = this.#changes[PORT]
    const known = watch.changes ?? NONE
    if (this.#changes.health().mode !== 'on') return { changes: latest(known, { goneAt: nextNow() }), isStored: false }

    const slot = wasCutOff ? undefined : await port.reserve(key, [name], LIFE_MS)
    // In the opposite order of their writing, so that a record which is being made is not taken for an invalidated one.
    const watched = await this.#watched[PORT].find(key)
    const { value, isStale, isCutOff } = await port.find(key)
    const at = nextNow()
    const { heardAt } = watch
    // A page with no tags of its own may need what only the build had, so it is not rendered on a suspicion.
    const doubted = isPathName(name) ? known : latest(known, { staleAt: at })
    const suspected = latest(doubted, toChanges(heardAt))
    if (isCutOff || watched.isCutOff) {
      // Another shard may have the trace.
      return { changes: latest(suspected, watch.changes ?? (await this.#trace(name))), isStored: false }
    }

    const isNew = !value && !watched.value && watch.changes === undefined
    let changes: Changes
    if (value) changes = latest(latest(known, value), { staleAt: isStale ? at : 0 })
    // Redis has evicted it.
    else if (watch.isSure && slot !== undefined) changes = known
    else if (watched.value) changes = latest(known, { goneAt: at })
    else {
      const traced = await this.#trace(name)
      if (!traced.isWhole) return { changes: latest(suspected, traced), isStored: false }
      changes = latest(latest(isNew ? known : doubted, traced), toChanges(heardAt, traced))
    }
    const isStored = (await slot?.set(changes).catch(() => false)) === true
    if (isStored) await this.#watched.set(key, true).catch(ignore)
    if (isStored && isNew && !isPathName(name)) this.#questions.invalidate(key).catch(ignore)
    return { changes, isStored }
  }

  /** What Redis knows of the time when the name had no records. */
  async #trace(name: string): Promise<Changes & { isWhole: boolean }> {
    const last = await this.#changes[PORT].lastInvalidated(isPathName(name) ? [name] : [name, ...this.above])
    const onNextClock = (time: number): number => Math.max(0, nextNow() - Math.max(0, now() - time))
    return { goneAt: onNextClock(last.deletedAt), staleAt: onNextClock(last.expiredAt), isWhole: last.isWhole }
  }
}
