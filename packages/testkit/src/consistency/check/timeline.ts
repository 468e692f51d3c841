import type { Disturbance } from '../history.ts'

/** The disturbances of a round, in the order of their start. */
export class Timeline {
  readonly #all: Disturbance[] = []

  /** Call it before the fault is applied, and set `until` after it is over. */
  add(disturbance: Disturbance): Disturbance {
    this.#all.push(disturbance)
    return disturbance
  }

  /** Those that touch `node`, or Redis itself, at some time in the period. */
  during(node: string | undefined, from: number, until: number): Disturbance[] {
    return this.#all.filter((it) => (it.node ?? node) === node && it.from <= until && it.until >= from)
  }

  /** The first of them with this effect. */
  find(effect: Disturbance['effect'], node: string | undefined, from: number, until: number): Disturbance | undefined {
    return this.during(node, from, until).find((it) => it.effect === effect)
  }

  /**
   * The end of the first undisturbed stretch of `length` after `from`, for a node or for Redis alone.
   * Each disturbance counts as lasting `recovery` longer. Infinity if there is none yet.
   */
  afterCalm(node: string | undefined, from: number, length: number, recovery = 0): number {
    let start = from
    for (const it of this.during(node, from - recovery, Infinity)) {
      if (it.effect !== 'none' && it.from < start + length) start = Math.max(start, it.until + recovery)
    }
    return start + length
  }
}
