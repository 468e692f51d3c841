import type { Resident } from './resident.ts'

/** Gaps allowed on top of one per entry, so that a short queue is not compacted all the time. */
const SPARE_GAPS = 32

/**
 * Entries in order of arrival, any of which can leave in constant amortised time.
 *
 * Each entry carries its own position. An lru-cache would look that up in a Map on every move,
 * and those Maps cost more than all the rest of an insertion.
 */
export class Queue<E extends Resident> {
  size = 0
  bytes = 0
  private readonly region: number
  private readonly places: (E | undefined)[] = []
  private head = 0
  private tail = 0

  constructor(region: number) {
    this.region = region
  }

  /** The entry that has waited longest. The queue must not be empty. */
  oldest(): E {
    while (this.places[this.head] === undefined) this.head++
    return this.places[this.head] as E
  }

  push(entry: E): void {
    if (this.tail > this.size * 2 + SPARE_GAPS) this.compact()
    entry.region = this.region
    entry.place = this.tail
    this.places[this.tail++] = entry
    this.size++
    this.bytes += entry.weight
  }

  remove(entry: E): void {
    this.places[entry.place] = undefined
    this.size--
    this.bytes -= entry.weight
  }

  private compact(): void {
    const { places, tail } = this
    let next = 0
    for (let place = this.head; place < tail; place++) {
      const entry = places[place]
      if (entry === undefined) continue
      places[place] = undefined
      entry.place = next
      places[next++] = entry
    }
    this.head = 0
    this.tail = next
    if (places.length > (next + SPARE_GAPS) * 4) places.length = next
  }
}
