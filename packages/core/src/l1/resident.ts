/** What the store keeps. Subclasses add the value; the mutable fields here belong to the store. */
export class Resident {
  readonly key: string
  /** Estimated bytes, all overhead included. */
  readonly weight: number
  /** A "not found" entry, which may take only a small share of a full store. */
  readonly minor: boolean
  /** Reads since the policy last looked at this entry. */
  uses = 0
  /** Index of the section that holds it. */
  owner = 0

  constructor(key: string, weight: number, minor: boolean) {
    this.key = key
    this.weight = weight
    this.minor = minor
  }
}
