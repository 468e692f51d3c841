import { AsyncLocalStorage } from 'node:async_hooks'
import { Collector } from './reads.ts'
import { nextNow } from './stored.ts'

/** A `get` that Next may follow with a `set`. */
interface Render {
  readonly beganAt: number
  readonly reads?: Collector | undefined
  /** For data: the tags of the route that reads it. */
  readonly softTags?: readonly string[] | undefined
  /** For a page: when the one that Next was handed was looked up. */
  readonly askedAt?: number
  readonly endTurn?: (() => void) | undefined
}

const entered = new AsyncLocalStorage<Renders>()

/** Pairs the calls of one request. */
export class Renders {
  readonly #madeAt = nextNow()
  /** By key, oldest first. */
  readonly #open = new Map<string, Render[]>()

  /** A page's `set` may come to another of the request's handlers than its `get`. Call it before the first `await`. */
  enter(): void {
    entered.enterWith(this)
  }

  static get entered(): Renders | undefined {
    return entered.getStore()
  }

  begin(key: string, render: Omit<Render, 'beganAt'>): void {
    this.#open.set(key, [...(this.#open.get(key) ?? []), { ...render, beganAt: nextNow() }])
  }

  /** Of several, any may have led to the result, so it is held to them all. */
  end(key: string): Render[] {
    const owner = this.#open.has(key) ? this : (entered.getStore() ?? this)
    const renders = owner.#open.get(key) ?? []
    owner.#open.set(key, renders.slice(0, -1))
    return renders.length > 0 ? renders : [{ beganAt: this.#madeAt, reads: Collector.entered }]
  }
}

export const readsOf = (renders: Render[]): string[] => renders.flatMap(({ reads }) => [...(reads?.tags ?? [])])
