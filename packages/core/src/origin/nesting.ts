import { AsyncLocalStorage } from 'node:async_hooks'

/**
 * Tells which running loader a call comes from. Before Node 24 that hooks every promise in the process, at about
 * 75 ns each, so it is switched off whenever no loader runs.
 */
export class Nesting<T> {
  private readonly storage = new AsyncLocalStorage<T>()
  private running = 0

  get current(): T | undefined {
    return this.running === 0 ? undefined : this.storage.getStore()
  }

  /** Pair it with `leave`. */
  enter<R>(owner: T, work: () => R): R {
    this.running++
    return this.storage.run(owner, work)
  }

  leave(): void {
    if (--this.running === 0) this.storage.disable()
  }
}
