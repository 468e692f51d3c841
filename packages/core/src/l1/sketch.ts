/** The most that a counter holds. */
export const MAX_FREQUENCY = 15

const BLOCK_WORDS = 16
const WORDS_PER_ENTRY = 4
const ROWS = 4
/** Counts are halved after this many increments per entry. */
const SAMPLE_PER_ENTRY = 16

function scramble(value: number): number {
  const mixed = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35)
  return again ^ (again >>> 16)
}

/** Hashes a section's key (FNV-1a, seeded by the section) to a small integer other than 0. */
export function hashKey(section: number, key: string): number {
  let hash = scramble(section + 1)
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193)
  return scramble(hash) >>> 2 || 1
}

/**
 * Estimates how often each key was used lately, whether or not it is in the store.
 *
 * A count-min sketch of 4-bit counters. A key's four counters lie in one 64-byte block, one in each
 * quarter of it: the hash picks the block, and each byte of the scrambled hash a word and a nibble.
 */
export class FrequencySketch {
  private words = new Int32Array(BLOCK_WORDS * 16)
  private entries = 1
  /** The most entries of late. A store that was just emptied must not forget faster. */
  private peak = 1
  private increments = 0

  /** Follows the number of entries in the store, keeping every estimate. */
  fit(entries: number): void {
    this.entries = entries
    this.peak = Math.max(this.peak, entries)
    const { words } = this
    if (entries * WORDS_PER_ENTRY <= words.length) return
    // One more bit of the hash now picks the block, so a key finds its counters in either half.
    this.words = new Int32Array(words.length * 2)
    this.words.set(words)
    this.words.set(words, words.length)
  }

  frequency(hash: number): number {
    const { words } = this
    let least = MAX_FREQUENCY
    let quarter = (hash << 4) & (words.length - 1)
    for (let row = 0, picks = scramble(hash); row < ROWS; row++, picks >>= 8, quarter += 4) {
      least = Math.min(least, (words[quarter + (picks & 3)] >>> (picks & 28)) & MAX_FREQUENCY)
    }
    return least
  }

  /** Raises only the counters that are below the new estimate, which spares the keys that share the others. */
  record(hash: number, uses: number): void {
    const before = this.frequency(hash)
    const after = Math.min(before + uses, MAX_FREQUENCY)
    const { words } = this
    let quarter = (hash << 4) & (words.length - 1)
    for (let row = 0, picks = scramble(hash); row < ROWS; row++, picks >>= 8, quarter += 4) {
      const word = quarter + (picks & 3)
      const lack = after - ((words[word] >>> (picks & 28)) & MAX_FREQUENCY)
      words[word] += (lack & ~(lack >> 31)) << (picks & 28)
    }
    this.increments += after - before
    // The table does not shrink, so its size sets a floor that keeps the cost of halving small per increment.
    if (this.increments >= Math.max(this.peak * SAMPLE_PER_ENTRY, words.length >> 3)) this.halve()
  }

  private halve(): void {
    const { words } = this
    for (let word = 0; word < words.length; word++) words[word] = (words[word] >>> 1) & 0x77777777
    this.peak = Math.max(this.peak >> 1, this.entries)
    this.increments = (this.peak * SAMPLE_PER_ENTRY) >> 1
  }
}
