import type { Candidate } from '../coherence/candidate.ts'
import type { Keyspace, PendingWrite } from '../coherence/keyspace.ts'
import type { Tag } from '../coherence/tags.ts'
import type { VersionState } from '../coherence/version-state.ts'
import type { Lease, Mutation, Receipt, Write } from '../l2/l2.ts'

export const DELETE: Mutation = { is: 'delete' }
export const EXPIRE: Mutation = { is: 'expire' }
const NO_TAGS: readonly Tag[] = []

/**
 * A change of one key, on its way to L2. The key is fenced when it begins, and again when it lands, because a read of
 * the old value may have got in between. Readers that come meanwhile are held back, so they see the write (G2).
 */
export class KeyWrite implements Write, PendingWrite {
  readonly name: string
  isSuperseded = false
  private held: (() => void)[] | undefined = undefined

  constructor(
    protected readonly keyspace: Keyspace,
    readonly key: string,
    readonly mutation: Mutation,
  ) {
    this.name = keyspace.nameOf(key)
  }

  get tags(): readonly Tag[] {
    return NO_TAGS
  }

  begin(): void {
    this.keyspace.fence(this.key, this.name)
    this.keyspace.writes.set(this.key, this)
  }

  hold(resume: () => void): void {
    this.held ??= []
    this.held.push(resume)
  }

  supersede(): void {
    this.isSuperseded = true
  }

  landed(_receipt: Receipt | undefined, _lease?: Lease): void {
    this.keyspace.fenceReads(this.key, this.name)
    this.finish()
  }

  protected finish(): void {
    const { writes } = this.keyspace
    if (writes.get(this.key) === this) writes.delete(this.key)
    if (this.held !== undefined) for (const resume of this.held) resume()
  }
}

/** A write that leaves a value. That enters L1 only once L2 has it, and only if nothing else touched the key. */
export class ValueWrite extends KeyWrite {
  isStored = false

  constructor(
    keyspace: Keyspace,
    protected readonly version: VersionState,
    key: string,
    mutation: Mutation,
    protected candidate: Candidate,
  ) {
    super(keyspace, key, mutation)
  }

  override get tags(): readonly Tag[] {
    return this.candidate.tags
  }

  override landed(receipt: Receipt | undefined, _lease?: Lease): void {
    this.keyspace.fenceReads(this.key, this.name)
    this.keep(receipt)
  }

  protected keep(receipt: Receipt | undefined): void {
    const { keyspace, version, key } = this
    const { snapshot, expiry, config, tags } = this.candidate
    this.isStored = receipt !== undefined
    if (receipt !== undefined && !this.isSuperseded) {
      const evidence = keyspace.freshness.fromRedis(receipt, tags, receipt.subscription)
      version.admit(version.createEntry(key, snapshot, expiry, config, evidence, receipt.sentAt))
    }
    this.finish()
  }
}

/**
 * A `set` whose tokens this node lacks. Waiting for them would cost a round trip, and hold up the writes behind it. So
 * it replaces the old value with a lease at once, while the tokens are read, and then fills that lease like a load.
 */
export class TwoStepWrite extends ValueWrite {
  /** Resolves when Redis has answered the second step, if that has begun. */
  filled: Promise<unknown> | undefined = undefined
  private landing: { receipt: Receipt; lease: Lease } | undefined = undefined
  private hasLanded = false
  private outcome: { tags: readonly Tag[] | undefined } | undefined = undefined

  constructor(keyspace: Keyspace, version: VersionState, key: string, candidate: Candidate) {
    super(keyspace, version, key, { is: 'lease', version: version.version }, candidate)
  }

  override landed(receipt: Receipt | undefined, lease?: Lease): void {
    this.keyspace.fenceReads(this.key, this.name)
    this.hasLanded = true
    this.landing = receipt && lease && { receipt, lease }
    this.complete()
  }

  /** The tokens have been read. Without `tags` that failed, or a tag was invalidated since the call. */
  stamp(tags: readonly Tag[] | undefined): void {
    this.outcome = { tags }
    this.complete()
  }

  private complete(): void {
    const { landing, outcome } = this
    if (!this.hasLanded || outcome === undefined) return
    if (landing === undefined || outcome.tags === undefined) {
      landing?.lease.giveUp('discard')
      this.finish()
      return
    }
    this.candidate = { ...this.candidate, tags: outcome.tags }
    this.filled = new Promise<boolean>((answered) => landing.lease.fill(this.candidate, answered)).then((wasLost) => {
      // Another node may have taken the lease over, and its value is the one that everyone else has.
      if (wasLost && this.version.l1.peek(this.key)?.tags === this.candidate.tags) this.version.l1.delete(this.key)
    })
    this.keep(landing.receipt)
  }
}
