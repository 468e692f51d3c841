const MAX_AT_ONCE = 2

/** The loads of one key that still run though no reader can join them. */
export interface Turn {
  running: number
  readonly waiting: (() => void)[]
}

/**
 * Without Redis there is no lease, and a load older than `maxStaleness` may not be joined. This keeps a slow origin
 * from getting one more load of the key for every such period: two run, and later readers share the next.
 */
export class Turns {
  private readonly turns = new Map<string, Turn>()

  isLoading(key: string): boolean {
    return this.turns.size > 0 && this.turns.has(key)
  }

  /** Whether both of the key's turns are taken. */
  mustWait(key: string): boolean {
    return this.turns.size > 0 && (this.turns.get(key)?.running ?? 0) >= MAX_AT_ONCE
  }

  /** Calls `resume` when a turn ends. */
  wait(key: string, resume: () => void): void {
    this.turns.get(key)?.waiting.push(resume)
  }

  take(key: string): Turn {
    const turn = this.turns.get(key) ?? { running: 0, waiting: [] }
    this.turns.set(key, turn)
    turn.running++
    return turn
  }

  end(key: string, turn: Turn): void {
    if (--turn.running === 0 && this.turns.get(key) === turn) this.turns.delete(key)
    for (const resume of turn.waiting.splice(0)) resume()
  }

  /** After an invalidation, readers must not wait behind the older loads. */
  forget(key: string): void {
    if (this.turns.size > 0) this.turns.delete(key)
  }
}
