/** The state of a node's connections. On Cluster each field shows the worst shard. */
export interface BusHealth {
  /** Whether commands reach Redis. */
  redis: 'up' | 'connecting' | 'down'
  /** `confirmed` while a heartbeat of the last `maxStaleness` proves that no message was missed. */
  bus: 'confirmed' | 'unconfirmed'
  /** Time since the last answered heartbeat was sent, or since the start if there was none. */
  heartbeatAgeMs: number
  /** Invalidations that Redis does not have yet. */
  pendingInvalidations: number
  /** Messages and booked deletes that could not be read. */
  malformedMessages: number
  /** Errors that Redis has replied with. */
  errorReplies: number
  /** Why Redis is not up, or else why the bus is not subscribed, or else an error reply of the last 10 s. */
  error?: string
}

/** What a listener sees of a change. */
export interface Changing {
  readonly name: string
  readonly edit?: object
}

/** Keeps a write from being done until the result is called. With a `failure`, these names of it are then pending. */
export type Hold = (names: readonly string[]) => (failure?: Error) => void

/** None of these may throw. */
export interface NodeListener {
  /** `local` keys are those that the bus deleted on its own account. A caller sees to its own writes. */
  invalidated(names: readonly string[], source: 'local' | 'remote'): void
  /** These are about to be sent: a caller's, or deletes on the bus's own account. */
  changing?(changes: readonly Changing[], hold: Hold): void
  note?(topic: string, names: readonly string[], isOwn: boolean): void
  /** Messages may be lost from now on. */
  gap(reason: string): void
  /** Messages may have been lost up to now, and Redis can be asked: nothing held from before should be trusted. */
  resync(): void
  pending(count: number, error: Error): void
  /** Redis replied with an error that it had not given before. */
  refused?(error: string): void
  /** `health().redis` or `.bus` changed, Redis began or ceased to refuse calls, or the last pending invalidation went through. */
  health(health: BusHealth): void
  /** The keys whose deletion stands for every other, once too many are pending. */
  everything(): readonly string[]
}
