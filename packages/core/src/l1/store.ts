import { LRUCache } from 'lru-cache'
import { Resident } from './resident.ts'

export { Resident }

/** The in-process tier: one budget and one eviction order, shared by its sections. */
export class Store<E extends Resident> {
  readonly sections: Section<E>[] = []
  readonly order = new LRUCache<E, E>({ maxSize: Number.MAX_SAFE_INTEGER, sizeCalculation: () => 1 })
  readonly limits: { maxEntries: number; maxBytes: number }
  bytes = 0

  constructor(limits: { maxEntries: number; maxBytes: number }) {
    this.limits = limits
  }

  /** Opens a key space of its own. */
  section(): Section<E> {
    const section = new Section(this, this.sections.length)
    this.sections.push(section)
    return section
  }
}

/** One namespace's keys and counters. */
export class Section<E extends Resident> {
  bytes = 0
  evictions = 0
  private readonly entries = new Map<string, E>()
  private readonly store: Store<E>
  private readonly index: number

  constructor(store: Store<E>, index: number) {
    this.store = store
    this.index = index
  }

  get size(): number {
    return this.entries.size
  }

  get(key: string): E | undefined {
    const entry = this.entries.get(key)
    if (entry !== undefined) entry.uses = 1
    return entry
  }

  peek(key: string): E | undefined {
    return this.entries.get(key)
  }

  put(entry: E): void {
    const { store } = this
    const { order, limits } = store
    this.delete(entry.key)
    if (entry.weight > limits.maxBytes || limits.maxEntries < 1) return
    while (order.size + 1 > limits.maxEntries || store.bytes + entry.weight > limits.maxBytes) {
      const oldest = order.pop() as E
      if (oldest.uses > 0) {
        oldest.uses = 0
        order.set(oldest, oldest)
      } else {
        store.sections[oldest.owner].delete(oldest.key)
        store.sections[oldest.owner].evictions++
      }
    }
    entry.owner = this.index
    order.set(entry, entry)
    this.entries.set(entry.key, entry)
    this.bytes += entry.weight
    store.bytes += entry.weight
  }

  delete(key: string): void {
    const entry = this.entries.get(key)
    if (entry === undefined) return
    this.entries.delete(key)
    this.store.order.delete(entry)
    this.bytes -= entry.weight
    this.store.bytes -= entry.weight
  }

  clear(): void {
    for (const key of this.entries.keys()) this.delete(key)
  }
}
