import { AsyncLocalStorage } from 'node:async_hooks'

/** Loads that are followed at the start, and after a timeout, to learn whether loaders call the cache. */
const TRIAL_LOADS = 100

/**
 * Tells which running loader a call comes from. Following a loader across `await` hooks every promise in the process
 * before Node 24, which slowed a mixed workload by a third. So once a trial has shown no loader calling the cache, only
 * a load that takes its namespace's last place is followed, which is enough to rule out a deadlock. The first nested
 * call that is seen turns it back on for good.
 */
export class Nesting<T> {
  /** Running loaders whose calls look like any other caller's. */
  unfollowed = 0
  private readonly storage = new AsyncLocalStorage<T>()
  private followed = 0
  private trialLoads = TRIAL_LOADS
  /** The loader that has not reached its first `await`. */
  private starting: T | undefined = undefined

  get current(): T | undefined {
    return this.starting ?? (this.followed === 0 ? undefined : this.storage.getStore())
  }

  get wantsToFollow(): boolean {
    return this.trialLoads > 0
  }

  sawNestedCall(): void {
    this.trialLoads = Number.POSITIVE_INFINITY
  }

  /** A load that timed out may have waited for itself. */
  sawTimeout(): void {
    this.trialLoads = Math.max(this.trialLoads, TRIAL_LOADS)
  }

  /** Pair it with `leave`. */
  enter<R>(owner: T, follows: boolean, work: () => R): R {
    const outer = this.starting
    this.starting = owner
    try {
      if (!follows) {
        this.unfollowed++
        return work()
      }
      this.followed++
      this.trialLoads--
      return this.storage.run(owner, work)
    } finally {
      this.starting = outer
    }
  }

  leave(wasFollowed: boolean): void {
    if (!wasFollowed) this.unfollowed--
    else if (--this.followed === 0) this.storage.disable()
  }
}
