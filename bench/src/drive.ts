import { setImmediate } from 'node:timers/promises'

/** A stream of operations. */
export interface Load<Result> {
  /** Operations in flight. */
  lanes: number
  /** Ends after this many operations, or this long. */
  until: { count: number } | { ms: number }
  /** The number of the first operation. Default 0. */
  from?: number
  call(step: number): Result | Promise<Result>
  /** Whether the answer is the right one. */
  accept?(result: Result, step: number): boolean
}

/** L1 hits alone never leave the microtask queue, and a real service does. */
const STEPS_PER_TURN = 8192

/** Keeps `lanes` operations in flight, and resolves to how many were done. */
export async function drive<Result>({ lanes, until, from = 0, call, accept }: Load<Result>): Promise<number> {
  let next = from
  let end = 'count' in until ? from + until.count : Number.MAX_SAFE_INTEGER
  if ('ms' in until) setTimeout(() => (end = next), until.ms)
  const lane = async (): Promise<void> => {
    while (next < end) {
      const step = next++
      const result = await call(step)
      if (accept !== undefined && !accept(result, step)) throw new Error(`Operation ${step} got a wrong answer`)
      if (step % STEPS_PER_TURN === STEPS_PER_TURN - 1) await setImmediate()
    }
  }
  await Promise.all(Array.from({ length: lanes }, lane))
  return next - from
}
