/*
 * Judges each read as it arrives, and then forgets it. Every value says when it was loaded, so a read is stale
 * exactly if some write to its key, tags or namespace was invalidated after that; `Rules` says whether that was
 * still allowed. Only recent writes are kept, plus one old one per scope, which outdates all that the rest did.
 */
import { createHistogram } from 'node:perf_hooks'
import type { JournalEntry, Read, Terms, Write } from '../history.ts'
import { scopesOf } from '../spaces.ts'
import { type Deadline, Rules } from './rules.ts'
import type { Timeline } from './timeline.ts'

/** Longer than any fault, and any deadline that follows one. */
const MEMORY = 30_000
/** A write is found by its commit time, and no pause or slow `write` delays its invalidation by more than this. */
const LONGEST_WRITE = 6_000
const EXAMPLES_PER_GUARANTEE = 3

/** A read that broke a guarantee. */
export interface Violation {
  guarantee: Deadline['guarantee'] | 'G9'
  reason: string
  read: Read
  /** The write that it missed, and from when on it had to see it. */
  missed?: { write: Write; deadline: number }
}

export class Checker {
  /** How many reads broke each guarantee. */
  readonly counts: Partial<Record<Violation['guarantee'], number>> = {}
  /** The first few of each guarantee, each about another write. */
  readonly examples: Violation[] = []
  /** Microseconds from a resolved invalidation to each read that still got the older value. */
  readonly staleness = createHistogram()
  /** Reads past the bound, by the stated limit that allowed it. They are not in `staleness`. */
  readonly excused: Record<string, number> = {}
  judged = 0

  readonly #terms: Terms
  readonly #timeline: Timeline
  readonly #rules: Rules
  readonly #byScope = new Map<string, Write[]>()
  readonly #byKey = new Map<string, Write[][]>()
  readonly #unsettled = new Map<string, Write>()
  readonly #pendingByNode = new Map<string, Write[]>()
  readonly #setsResolved = new Map<string, number>()

  constructor(terms: Terms, timeline: Timeline) {
    this.#terms = terms
    this.#timeline = timeline
    this.#rules = new Rules(terms, timeline)
  }

  /** Takes note of a write. Call it for the whole journal before judging the reads that have ended. */
  record(entry: JournalEntry): void {
    if (entry.type === 'commit') {
      const write = { ...entry.commit }
      this.#unsettled.set(write.id, write)
      for (const scope of write.scopes) this.#remember(this.#writesTo(scope), write)
    } else if (entry.type === 'outcome') {
      const write = this.#unsettled.get(entry.id) as Write
      this.#unsettled.delete(entry.id)
      write.outcome = entry.outcome
      if (entry.outcome.pending) {
        const pending = this.#pendingByNode.get(write.node) ?? []
        this.#pendingByNode.set(write.node, pending)
        pending.push(write)
      } else if (write.method.startsWith('set')) this.#setsResolved.set(write.id, entry.outcome.settled)
    } else if (entry.type === 'stall') {
      this.#timeline.addStall(entry.node, entry.from, entry.until)
    } else {
      for (const write of this.#pendingByNode.get(entry.node) ?? []) write.drained = entry.at
      this.#pendingByNode.delete(entry.node)
    }
  }

  judge(read: Read): void {
    this.judged++
    if (read.row && read.row.key !== read.key) {
      this.#report({ guarantee: 'G9', reason: `it got the value of ${read.row.key}`, read })
      return
    }
    const { lag, doubleDelete, maxStaleness, mode } = this.#terms
    const born = this.#birth(read)
    // "Not found" does not say when it was loaded, and a lagging replica may have given it after the commit.
    const maybeLagging = !read.row && lag > 0 && read.tier !== 'rejected'
    let broken: (Deadline & { write: Write }) | undefined
    let staleSince = Infinity
    let lagSince = Infinity
    const apply = (write: Write, rule: 'forInvalidation' | 'forSecondDelete', earliest: number): void => {
      // Working out a deadline is costly, and most stale reads come well before any.
      if (read.began <= earliest) return
      const deadline = this.#rules[rule](read, write)
      if (deadline.at < (broken?.at ?? read.began)) broken = { ...deadline, write }
    }

    const scopes = this.#scopesOf(read.key)
    for (const writes of read.row ? scopes : scopes.slice(0, 1)) {
      for (let index = writes.length - 1; index >= 0 && writes[index].committed > born - LONGEST_WRITE; index--) {
        const write = writes[index]
        const { outcome } = write
        if ((outcome?.settled ?? write.committed) >= read.began) continue
        const resolved = outcome && !outcome.pending ? outcome.settled : Infinity
        if (born < (outcome?.issued ?? write.committed) && !maybeLagging) {
          const mayBindAtOnce = mode === 'strong' || read.direct || read.node === write.node
          apply(write, 'forInvalidation', write.committed + (mayBindAtOnce ? 0 : maxStaleness))
          staleSince = Math.min(staleSince, resolved)
        } else if (write.secondDelete && (read.row?.version ?? 0) < write.version && born < write.committed + lag) {
          apply(write, 'forSecondDelete', write.committed + doubleDelete + maxStaleness)
          lagSince = Math.min(lagSince, resolved + doubleDelete)
        }
      }
    }

    const staleness = read.began - Math.min(staleSince, lagSince)
    if (broken) {
      const { guarantee, reason, write, at } = broken
      this.#report({ guarantee, reason, read, missed: { write, deadline: at } })
    }
    const isPastBound = read.began - staleSince > (mode === 'strong' ? 0 : maxStaleness)
    if (!broken && (isPastBound || staleness > maxStaleness)) {
      const limit = !isPastBound ? 'delayed second delete' : read.afterError ? 'staleIfError' : 'deposed primary'
      this.excused[limit] = (this.excused[limit] ?? 0) + 1
    } else if (staleness > 0) this.staleness.record(Math.ceil(staleness * 1_000))
  }

  /** The latest time at which the value can have been made. The last `set` to arrive wins, whatever it holds. */
  #birth({ row }: Read): number {
    if (!row) return -Infinity
    return row.loadedAt ?? this.#setsResolved.get(row.setBy as string) ?? Infinity
  }

  #remember(writes: Write[], write: Write): void {
    writes.splice(writes.findLastIndex((other) => other.committed <= write.committed) + 1, 0, write)
    const horizon = write.committed - MEMORY
    if (writes[0].committed > horizon - MEMORY) return
    const keeper = writes.findLastIndex((other) => other.committed < horizon && other.outcome?.pending === false)
    if (keeper > 0) writes.splice(0, keeper)
  }

  #writesTo(scope: string): Write[] {
    if (!this.#byScope.has(scope)) this.#byScope.set(scope, [])
    return this.#byScope.get(scope) as Write[]
  }

  #scopesOf(key: string): Write[][] {
    let scopes = this.#byKey.get(key)
    if (!scopes) {
      scopes = scopesOf(key).map((scope) => this.#writesTo(scope))
      this.#byKey.set(key, scopes)
    }
    return scopes
  }

  #report(violation: Violation): void {
    this.counts[violation.guarantee] = (this.counts[violation.guarantee] ?? 0) + 1
    const alike = this.examples.filter(({ guarantee }) => guarantee === violation.guarantee)
    const repeats = alike.some(({ missed }) => missed?.write === violation.missed?.write)
    if (alike.length < EXAMPLES_PER_GUARANTEE && !repeats) this.examples.push(violation)
  }
}
