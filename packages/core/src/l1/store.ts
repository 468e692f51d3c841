import { Table } from '../shared/table.ts'
import { type Limits, Policy } from './policy.ts'
import { Resident } from './resident.ts'

export { Resident }

const FEWEST_VACANCIES = 8
const MOST_VACANCIES = 4096
const MAX_ID = 999_999_999
const MAX_ID_DIGITS = 9
const ZERO = 48

/** What a key is filed under. An id is filed as a number, so that looking one up takes no text. */
type Index = string | number

function indexOf(key: Index): Index {
  if (typeof key === 'number') return (key | 0) === key && key > 0 && key <= MAX_ID ? key : String(key)
  if (key.length > MAX_ID_DIGITS) return key
  let id = 0
  for (let i = 0; i < key.length; i++) {
    const digit = key.charCodeAt(i) - ZERO
    if (digit > 9 || digit < (i === 0 ? 1 : 0)) return key
    id = id * 10 + digit
  }
  return id
}

/** The in-process tier: one budget and one eviction policy, shared by its sections. It knows nothing of time or values. */
export class Store<E extends Resident> {
  /** Entries that left to make room. */
  evictions = 0
  private readonly sections: Section<E>[] = []
  /** The sections that have had entries since the last `clear`, so that its cost does not grow with idle ones. */
  private readonly used = new Set<Section<E>>()
  private readonly policy: Policy<E>

  constructor(limits: Limits) {
    this.policy = new Policy(limits, (entry) => {
      this.evictions++
      this.sections[entry.owner].evicted(entry)
    })
  }

  get size(): number {
    return this.policy.size
  }

  get bytes(): number {
    return this.policy.bytes
  }

  clear(): void {
    for (const section of this.used) section.clear()
    this.used.clear()
  }

  /** Opens a key space of its own, which lasts as long as the store. */
  section(): Section<E> {
    const section = new Section(this.policy, this.sections.length, this.used)
    this.sections.push(section)
    return section
  }
}

/** One namespace's keys and counters. */
export class Section<E extends Resident> {
  size = 0
  /** The sum of its entries' weights. */
  bytes = 0
  /** Entries that it lost to make room, for itself or for another section. */
  evictions = 0
  private readonly entries = new Table<E | undefined, Index>()
  /**
   * Deleted keys that keep an empty place in `entries` for a while. V8 leaves a deleted key in its bucket
   * until the Map is rebuilt, so a hot key that is invalidated and reloaded again and again would
   * otherwise make each lookup walk thousands of its own remains.
   */
  private vacancies: Index[] = []
  private readonly policy: Policy<E>
  private readonly owner: number

  constructor(
    policy: Policy<E>,
    owner: number,
    private readonly used: Set<Section<E>>,
  ) {
    this.policy = policy
    this.owner = owner
  }

  /** Finds an entry and counts a use of it. */
  get(key: string): E | undefined {
    const entry = this.peek(key)
    if (entry !== undefined) this.policy.touch(entry)
    return entry
  }

  /** Finds an entry without counting a use. A number stands for its text. */
  peek(key: string | number): E | undefined {
    return this.entries.get(indexOf(key))
  }

  /** Counts a use of an entry that `peek` found. */
  touch(entry: E): void {
    this.policy.touch(entry)
  }

  /** Inserts or replaces, within both bounds. An entry too heavy for the whole store only removes the old one. */
  put(entry: E): void {
    if (!this.policy.accepts(entry)) {
      this.delete(entry.key)
      return
    }
    const index = indexOf(entry.key)
    const previous = this.entries.get(index)
    if (previous !== undefined) this.subtract(previous)
    entry.owner = this.owner
    this.policy.add(entry, previous)
    this.entries.set(index, entry)
    if (this.size++ === 0) this.used.add(this)
    this.bytes += entry.weight
  }

  /** Removes an entry. Its key stays as popular as it was. */
  delete(key: string): void {
    const index = indexOf(key)
    const entry = this.entries.get(index)
    if (entry === undefined) return
    this.policy.invalidate(entry)
    this.subtract(entry)
    this.entries.set(index, undefined)
    this.vacancies.push(index)
    this.limitVacancies()
  }

  *values(): Iterable<E> {
    for (const entry of this.entries.values()) if (entry !== undefined) yield entry
  }

  /** Removes every entry of this section. */
  clear(): void {
    for (const entry of this.entries.values()) if (entry !== undefined) this.policy.invalidate(entry)
    this.entries.clear()
    this.vacancies = []
    this.size = 0
    this.bytes = 0
  }

  /** For the store alone: drops an entry that the policy has let go. */
  evicted(entry: E): void {
    this.subtract(entry)
    this.entries.delete(indexOf(entry.key))
    this.evictions++
    this.limitVacancies()
  }

  private limitVacancies(): void {
    const { entries, vacancies } = this
    if (vacancies.length <= Math.min(FEWEST_VACANCIES + (this.size >> 3), MOST_VACANCIES)) return
    for (const index of vacancies) if (entries.get(index) === undefined) entries.delete(index)
    this.vacancies = []
  }

  private subtract(entry: E): void {
    this.size--
    this.bytes -= entry.weight
  }
}
