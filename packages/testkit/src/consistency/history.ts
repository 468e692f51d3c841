/** Milliseconds on the machine's monotonic clock, which all processes share. */
export function now(): number {
  const [seconds, nanoseconds] = process.hrtime()
  return seconds * 1e3 + nanoseconds / 1e6
}

const STALL = 100

/**
 * Reports each time that this process gets no turn for 100 ms. A starved process is a paused one, which cannot be held
 * to the deadlines for retries. Returns a function that stops it.
 */
export function watchStalls(report: (from: number, until: number) => void): () => void {
  let last = now()
  const timer = setInterval(() => {
    const from = last
    last = now()
    if (last - from > STALL) report(from, last)
  }, STALL / 10)
  return () => clearInterval(timer)
}

/** What the guarantees depend on. Times are in milliseconds. */
export interface Terms {
  mode: 'bounded' | 'strong'
  maxStaleness: number
  doubleDelete: number
  /** How far the origin's read replica is behind. */
  lag: number
}

/** A cached value, which says where it came from. */
export interface Row {
  /** `namespace/id`. */
  key: string
  version: number
  /** The node that loaded or set it. */
  by: string
  /** When a loader read it from the origin. */
  loadedAt?: number
  /** The id of the `set` that stored it. */
  setBy?: string
}

/** One key's answer. Reads that found nothing in the cache, or failed, make no claim and are only counted. */
export interface Read {
  /** One life of a process: a restarted node has a new name. */
  node: string
  method: string
  key: string
  /** Taken before the call. */
  began: number
  ended: number
  /** `null` is "not found". */
  row: Row | null
  /** The tier that answered, where the workload asked. */
  tier?: string
  /** It came from Redis by a request of its own, not by joining an earlier one. */
  direct?: boolean
  /** It was answered under `staleIfError`. */
  afterError?: boolean
}

/** A change that the origin has committed. */
export interface Commit {
  id: string
  node: string
  method: string
  /** The keys, tags and namespaces that it changed. */
  scopes: string[]
  version: number
  /** Taken before the cache was first called. */
  began: number
  committed: number
  secondDelete: boolean
  /** It is inside an `update` that began on a healthy node, so Redis should hold a booking. */
  booked: boolean
}

/** How the invalidation that follows a commit ended. */
export interface Outcome {
  /** Taken before the invalidation could start. */
  issued: number
  /** Taken after its promise settled. */
  settled: number
  /** Redis did not take it: it rejected, or it is an `update` that left it pending. */
  pending: boolean
}

/** A commit with what is known of its invalidation. A writer that was killed leaves no outcome. */
export interface Write extends Commit {
  outcome?: Outcome
  /** When its node next reported that nothing was pending. */
  drained?: number
}

/** Nodes write these to disk at once, so that SIGKILL loses none. */
export type JournalEntry =
  | { type: 'commit'; commit: Commit }
  | { type: 'outcome'; id: string; outcome: Outcome }
  | { type: 'drained'; node: string; at: number }
  | { type: 'stall'; node: string; from: number; until: number }

/** A period in which something was wrong. */
export interface Disturbance {
  /**
   * `link`: a node is paused or its links are faulty. `death`: it was killed. `outage`: Redis is in trouble.
   * `stall`: a node, or the process that runs the proxies, was kept from the processor.
   * `rollback`: Redis may lose writes, too. `deposed`: a node may be talking to a deposed primary. `none`: no excuse.
   */
  effect: 'link' | 'stall' | 'death' | 'outage' | 'rollback' | 'deposed' | 'none'
  description: string
  /** Undefined if it touches all nodes. */
  node?: string
  from: number
  /** Infinity while it lasts. */
  until: number
}
