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

/** Pairs the calls of one request. A `set` mostly comes to the handler that had the `get`. */
export class Renders {
  readonly #madeAt = nextNow()
  /** By key, oldest first. */
  readonly #open = new Map<string, Render[]>()

  begin(key: string, render: Omit<Render, 'beganAt'>): void {
    this.#open.set(key, [...(this.#open.get(key) ?? []), { ...render, beganAt: nextNow() }])
  }

  /** Of several, any may have led to the result, so it is held to them all. */
  end(key: string): Render[] {
    const renders = this.#open.get(key) ?? []
    this.#open.set(key, renders.slice(0, -1))
    return renders.length > 0 ? renders : [{ beganAt: this.#madeAt, reads: Collector.entered }]
  }
}

export const readsOf = (renders: Render[]): string[] => renders.flatMap(({ reads }) => [...(reads?.tags ?? [])])
