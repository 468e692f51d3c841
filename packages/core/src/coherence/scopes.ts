import { AsyncLocalStorage } from 'node:async_hooks'
import type { Place } from '../origin/place.ts'
import type { Freshness } from './freshness.ts'
import type { Parts } from './parts.ts'
import type { Tag } from './tags.ts'

/** A running loader, as the calls that it makes see it. */
export interface RunningLoader {
  readonly place: Place
  readonly parts: Parts
  /** The rule that its result has to meet. */
  readonly freshness: Freshness
  readonly isOver: boolean
  /** The loaders that wait for this one directly. */
  waitingLoaders(): Iterable<RunningLoader>
  isLoading(name: string, version: number): boolean
}

/** An open `cache.transaction`, as the calls inside it see it. */
export interface OpenTransaction {
  readonly isOver: boolean
  /** Whether the transaction has invalidated the entry or one of its tags, so that only it can see the new data. */
  hasChanged(name: string, tags: readonly Tag[]): boolean
  /** Runs `invalidate` now and when the transaction ends, and sees to it that this outlives the process. */
  record(names: readonly string[], delayMs: number, isStrict: boolean, invalidate: () => Promise<void>): Promise<void>
}

/** Where a call comes from. */
export interface Scope {
  readonly loader: RunningLoader | undefined
  /** Whether its reads are dependencies of that loader's result. */
  readonly isTracked: boolean
  readonly transaction: OpenTransaction | undefined
}

class Frame implements Scope {
  constructor(
    readonly owner: Scopes,
    /** The scopes of other caches that the call is also inside. */
    readonly others: readonly Frame[],
    readonly loader: RunningLoader | undefined,
    readonly isTracked: boolean,
    readonly transaction: OpenTransaction | undefined,
  ) {}
}

/** One for all caches: before Node 24, each storage that was ever used slows every promise of the process. */
const storage = new AsyncLocalStorage<Frame>()
const NO_FRAMES: readonly Frame[] = []

/** Follows every loader and transaction of a cache across `await`. */
export class Scopes {
  /** The scope of the present call, without what has ended since it was entered. Nothing for an ordinary call. */
  get current(): Scope | undefined {
    const top = storage.getStore()
    const frame = top === undefined || top.owner === this ? top : top.others.find(({ owner }) => owner === this)
    if (frame === undefined) return undefined
    const loader = frame.loader?.isOver ? undefined : frame.loader
    const transaction = frame.transaction?.isOver ? undefined : frame.transaction
    if (loader === undefined && transaction === undefined) return undefined
    return loader === frame.loader && transaction === frame.transaction
      ? frame
      : { loader, isTracked: frame.isTracked, transaction }
  }

  runLoader<T>(loader: RunningLoader, transaction: OpenTransaction | undefined, work: () => T): T {
    return this.run(loader, true, transaction, work)
  }

  runTransaction<T>(transaction: OpenTransaction, work: () => T): T {
    const { current } = this
    return this.run(current?.loader, current?.isTracked ?? false, transaction, work)
  }

  /** A lazy query runs when it is awaited, so that is done inside too. */
  untracked<T>(work: () => T): T {
    const { current } = this
    return this.run(current?.loader, false, current?.transaction, () => {
      const result = work()
      return typeof (result as PromiseLike<unknown>)?.then === 'function' ? (Promise.resolve(result) as T) : result
    })
  }

  private run<T>(loader: Scope['loader'], isTracked: boolean, transaction: Scope['transaction'], work: () => T): T {
    const top = storage.getStore()
    const others = top === undefined ? NO_FRAMES : [top, ...top.others].filter(({ owner }) => owner !== this)
    return storage.run(new Frame(this, others, loader, isTracked, transaction), work)
  }
}

/** The given loaders and all that wait for them through any chain of reads, nearest first. */
export function* withWaiting(loaders: Iterable<RunningLoader>): Iterable<RunningLoader> {
  const reached = new Set(loaders)
  for (const loader of reached) {
    if (loader.isOver) continue
    yield loader
    for (const waiting of loader.waitingLoaders()) reached.add(waiting)
  }
}

/** Whether `loader`, or any loader that waits for it, is loading this key: asking for it would then never end. */
export function closesCycle(loader: RunningLoader, name: string, version: number): boolean {
  for (const next of withWaiting([loader])) if (next.isLoading(name, version)) return true
  return false
}
