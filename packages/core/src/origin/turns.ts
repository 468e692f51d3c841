const MAX_AT_ONCE = 2

/** One key's loads on this node. */
export interface Turn {
  running: number
  waiting: (() => void)[]
}

/**
 * Without Redis there is no lease, and a load older than `maxStaleness` may not be joined. This keeps a slow origin
 * from getting one more load of the key for every such period: two run, and later readers share the next.
 */
export class Turns {
  private readonly turns = new Map<string, Turn>()

  isLoading(key: string): boolean {
    return this.turns.has(key)
  }

  /** Returns false if the key's turns are taken. `resume` is then called when one ends. */
  isFree(key: string, resume: () => void): boolean {
    const turn = this.turns.get(key)
    if (turn === undefined || turn.running < MAX_AT_ONCE) return true
    turn.waiting.push(resume)
    return false
  }

  take(key: string): Turn {
    let turn = this.turns.get(key)
    if (turn === undefined) {
      turn = { running: 0, waiting: [] }
      this.turns.set(key, turn)
    }
    turn.running++
    return turn
  }

  end(key: string, turn: Turn): void {
    if (--turn.running === 0 && this.turns.get(key) === turn) this.turns.delete(key)
    if (turn.waiting.length > 0) for (const resume of turn.waiting.splice(0)) resume()
  }

  /** After an invalidation, readers must not wait behind the older loads. */
  forget(key: string): void {
    if (this.turns.size > 0) this.turns.delete(key)
  }
}
