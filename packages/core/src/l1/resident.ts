/** What the store keeps. Subclasses add the value; the mutable fields belong to the store and allocate nothing. */
export class Resident {
  readonly key: string
  /** Estimated bytes, all overhead included. */
  readonly weight: number
  /** A "not found" entry, which may take only a small share of a full store. */
  readonly minor: boolean
  /** Reads that the sketch has not been told of yet. */
  uses = 0
  /** The policy's clock at its last use. */
  usedAt = 0
  /** The index of its section. */
  owner = 0
  /** The hash of its section and key. */
  hash = 0
  /** The queue that it stands in. */
  region = 0
  /** Its position in that queue. */
  place = 0
  /** Whether a newcomer was turned away to keep it. */
  spared = false

  constructor(key: string, weight: number, minor: boolean) {
    this.key = key
    this.weight = weight
    this.minor = minor
  }
}
