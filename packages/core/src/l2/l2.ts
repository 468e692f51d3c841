/*
 * The shared tier, as the rest of the cache sees it. `RedisL2` keeps entries in Redis and hears of other nodes' writes.
 * `LocalL2` keeps nothing, for a cache that is alone. Names are those of `shared/names.ts`, and times are on this
 * node's clock. L2 only stores and compares: whether a record may be served is decided above it.
 */
import type { Changing, Hold } from '@tierline/invalidation-bus/engine'
import type { Expiry } from '../shared/entry-config.ts'
import type { Health } from '../types/events.ts'
import type { Stamp, StoredRecord } from './record.ts'

/** An unbroken subscription to the bus. Every invalidation that resolved long enough before has been applied… */
export interface Subscription {
  /** …for a read that begins before this time, where "long enough" is `maxStaleness`… */
  readonly trustedUntil: number
  /** …and for a read that begins before this one, however lately it resolved. */
  readonly strongUntil: number
}

const always = (time: number): Subscription => ({ trustedUntil: time, strongUntil: time })
export const NOT_SUBSCRIBED = always(Number.NEGATIVE_INFINITY)
/** For a cache that has no other node to miss a message from. */
export const ALWAYS_SUBSCRIBED = always(Number.POSITIVE_INFINITY)

/** When L2 was asked, and the subscription that would bring any later invalidation. */
export interface Receipt {
  readonly sentAt: number
  readonly receivedAt: number
  readonly subscription: Subscription
}

/** A value on its way to L2. */
export interface Draft {
  /** From `draftRecord`. Undefined where L2 keeps no values. */
  readonly record: Buffer | undefined
  readonly mayCompress: boolean
  /** A fill reads their tokens at once, and a write only as it is sent. */
  readonly tags: readonly Stamp[]
  readonly expiry: Expiry
}

/** The right to fill a key. An invalidation takes it away (G1), and while it lasts other nodes wait (G4). */
export interface Lease {
  /** Whether it was taken before all its tokens were known, so that others cannot tell yet if a tag has voided it. */
  readonly lacksTokens: boolean
  /** `done` is told whether another node waits for it. */
  renew(tags: readonly Stamp[], done: (isWanted: boolean) => void): void
  /** Stores the value if the lease is still there. `done` is told whether it had been taken away. */
  fill(draft: Draft, done: (wasLost: boolean) => void): void
  /** `release` leaves an expired value in the key for others to fall back on, and `discard` removes that too. */
  giveUp(how: 'release' | 'discard'): void
}

/** What a key holds for one version. */
export interface Answer {
  readonly receipt: Receipt
  /** A value that is intact, and not from before a restart of Redis. */
  readonly value: StoredRecord | undefined
  /** Another load's lease that has not run out. */
  readonly holder: StoredRecord | undefined
  /** The lease, if it was asked for and granted. */
  readonly lease: Lease | undefined
  /** No lease can be had, because L2 has no room or keeps nothing. */
  readonly isFull: boolean
  /** Why something in the key could not be read. */
  readonly damage: string | undefined
  /** Every record of the version that was there, of use or not. */
  readonly seen: readonly StoredRecord[]
}

/** What a lookup has made of the records that it has seen. */
export interface Claim {
  /** Those that do not keep it from taking the lease. */
  readonly useless: readonly StoredRecord[]
  /** Whether the value among them is void. Then no node has a copy that the next fill must displace. */
  readonly dropsValue: boolean
}

export interface Lookup {
  readonly name: string
  readonly version: number
  /** A guess at the size of the value. */
  readonly size: number
  /** A compressed value that would inflate to more counts as damaged. */
  readonly maxBytes: number
  /** What a lease is stamped with. */
  readonly tags: readonly Stamp[]
  /** Gets nothing if L2 cannot be reached. It may be called before the request returns. */
  answered(answer: Answer | undefined): void
}

/** A tag's token: a random number that entries are stamped with, and that an invalidation of the tag deletes. */
export interface Token {
  /** 0 if Redis has no room for one. */
  readonly token: number
  /** Redis keeps it at least until then. */
  readonly keptUntil: number
  /** Earlier tokens that `expireTag` replaced, each with the time when it did. */
  readonly expired: ReadonlyMap<number, number> | undefined
}

export interface TokenRequest {
  readonly name: string
  /** Called as the request is sent. Returns the life of the longest entry that the token must outlast. */
  sending(): number
  answered(token: Token | undefined, receipt: Receipt | undefined): void
}

/** Shows that a key has not been invalidated since it was drawn. */
export type Ticket = number

export class Storing {
  readonly is = 'store'

  constructor(
    readonly version: number,
    readonly draft: Draft,
  ) {}
}

export type Mutation =
  | { readonly is: 'delete' }
  /** Makes a key's values, or a tag's entries, stale. After a demotion they only stand in for a load that fails. */
  | { readonly is: 'expire'; readonly isDemotion?: true }
  | Storing
  /** Replaces the key's content with a lease, for a value that will follow in a moment. */
  | { readonly is: 'lease'; readonly version: number }
  /** Removes the key's values, and stores the draft if the ticket is still good. Other holders' tickets stay good. */
  | {
      readonly is: 'redeem'
      readonly version: number
      readonly draft: Draft | undefined
      readonly ticket: Ticket
      /** Storing ends the ticket. If it has ended already, whatever did that is newer, and the key is left alone. */
      readonly isFinal: boolean
    }

/** A change to one key, which every node is told of. If L2 does not take it, it is retried as a delete (G6). */
export interface Write {
  readonly name: string
  readonly mutation: Mutation
  /** Whether a later change of the key has begun. */
  readonly isSuperseded: boolean
  /** The key has changed, or may have. There is a `receipt` only if the mutation took place as asked. */
  landed(receipt: Receipt | undefined, lease?: Lease): void
}

/** Either may be `NEVER`, or a little ahead. What was only expired may still be served as stale. */
export interface LastInvalidated {
  readonly deletedAt: number
  readonly expiredAt: number
  /** Whether every primary answered. If not, the true times may be later. */
  readonly isWhole: boolean
}

/** How a guarded write went. `invalidation` is the error of the delete that followed it. */
export type Guarded<R> = ({ result: R } | { error: unknown }) & { invalidation: unknown }

/** A delete that is booked until it is released, and takes more names meanwhile. */
export interface HeldDelete {
  /** Resolves once they are booked, or could not be. */
  add(names: readonly string[]): Promise<void>
  /** Runs `invalidate`, and deletes again after the delay. Resolves to the error of the first. */
  release(invalidate: () => Promise<void>): Promise<unknown>
}

/** Deletes that take place later, even if this process dies first. */
export interface DelayedDeletes {
  /** Records the names, runs `write`, then `invalidate` whatever came of it, then deletes again unless `delayMs` is 0. */
  guard<R>(
    names: readonly string[],
    delayMs: number,
    write: () => R | PromiseLike<R>,
    invalidate: () => Promise<void>,
  ): Promise<Guarded<R>>
  hold(delayMs: number): HeldDelete
  /** Resolves once the delete is recorded, or could not be. */
  schedule(names: readonly string[], delayMs: number): Promise<void>
}

export type L2Health = Omit<Health, 'status' | 'breaker' | 'checks' | 'mode' | 'modes'>

export interface L2 {
  /** If not, values need no encoding, and L1 has the only copy. */
  readonly keepsValues: boolean
  /** The cache and each namespace have a token for each partition, and an entry uses those of its own. */
  readonly partitions: readonly string[]
  readonly delayedDeletes: DelayedDeletes
  partitionOf(name: string): number

  get(lookup: Lookup): void
  /** The same, but it takes the lease if the key is empty. */
  getOrClaim(lookup: Lookup): void
  /** Takes the lease unless the key has a record beyond the useless ones. Then it asks any holder for a message. */
  claim(lookup: Lookup, claim: Claim): void
  /** Calls back once the fills made so far are on their way, so that what the caller does next cannot overtake them. */
  afterSending(callback: () => void): void

  /** Reads a token, creating it if it is missing. */
  readToken(request: TokenRequest, waitsForConnect: boolean): void
  /** Resolves to nothing if L2 cannot be reached. With `isNew`, it replaces the key's ticket rather than share it. */
  drawTicket(name: string, lifeMs: number, isNew: boolean): Promise<Ticket | undefined>
  /** The subscription that brings the invalidations of a name. */
  subscriptionFor(name: string): Subscription
  /** Resolves to whether every invalidation of the name so far, and every flush, has been applied here. */
  catchUp(name: string): Promise<boolean>

  /** Sends the writes in the order of the calls. `done` gets `INVALIDATION_PENDING` or `REDIS_UNAVAILABLE`. */
  write(writes: readonly Write[], done: (error?: Error) => void): void
  /** The bus is about to send these: for a write, or as a retry, a second delete or a booking. */
  changing(changes: readonly Changing[], hold: Hold): void
  /** The latest times over the names, which have no partition. */
  lastInvalidated(names: readonly string[]): Promise<LastInvalidated>
  /** From now on, writers wait for this node before they resolve a change of a name that starts like this (G8). */
  requireAcknowledgement(prefix: string): void

  /** Redis answers again. */
  recovered(): void
  health(): L2Health
  ready(): Promise<void>
  /** Resolves to the number of invalidations that L2 never took. */
  close(): Promise<number>
}
