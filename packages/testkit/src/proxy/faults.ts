import type { Socket } from 'node:net'
import type { Gate } from '../wait.ts'
import { type Direction, Link, type LinkPolicy } from './link.ts'

/** Which traffic a fault applies to. By default: all of it. */
export interface Scope {
  /** A connection counts as `command` until it sends SUBSCRIBE. */
  only?: 'subscriber' | 'command'
  /** `requests` travel to Redis; `replies` come from it, Pub/Sub messages included. */
  direction?: Direction
  /** Only connections to the server on this port. */
  server?: number
  /** Whether connections made later suffer too. Default true, but false for `blackhole`. */
  later?: boolean
}

/** Ends one fault. */
export type Heal = () => void

interface Rule {
  covers(link: Link, direction: Direction): boolean
  effect: 'stall' | 'blackhole' | { delay: number }
  onHeld?: () => void
}

const DIRECTIONS: Direction[] = ['requests', 'replies']

/** The faults in force on a set of proxied connections. Faults may overlap, and each returns its own cure. */
export class Faults {
  /** Each connection, with the port of its server. */
  readonly #links = new Map<Link, number>()
  readonly #rules = new Set<Rule>()
  readonly #refusals = new Set<Pick<Scope, 'server'>>()
  readonly #watchers = new Set<(link: Link, chunk: Buffer) => void>()

  readonly #policy: LinkPolicy = {
    treatment: (link, direction) => {
      const treatment = { stalled: false, delay: 0 }
      for (const { covers, effect, onHeld } of this.#rules) {
        if (!covers(link, direction)) continue
        onHeld?.()
        if (effect === 'blackhole') link.blackhole(direction)
        else if (effect === 'stall') treatment.stalled = true
        else treatment.delay += effect.delay
      }
      return treatment
    },
    onRequest: (link, chunk) => {
      for (const watcher of this.#watchers) watcher(link, chunk)
    },
    onClosed: (link) => this.#links.delete(link),
  }

  /** Takes charge of a new connection to the server on `port`. */
  admit(client: Socket, port: number): void {
    if ([...this.#refusals].some(({ server = port }) => server === port)) client.resetAndDestroy()
    else this.#links.set(new Link(client, port, this.#policy), port)
  }

  /** How many connections clients hold open. */
  connections(scope: Scope = {}): number {
    return this.#matching(scope).filter((link) => link.open).length
  }

  /** Closes connections at both ends, and loses whatever they held. Clients may reconnect. */
  cut(scope: Scope = {}): void {
    for (const link of this.#matching(scope)) link.cut()
  }

  /** Resets new connections, until `accept`. Existing ones go on: add `cut` for an outage. */
  refuse({ server }: Pick<Scope, 'server'> = {}): Heal {
    const refusal = { server }
    this.#refusals.add(refusal)
    return () => void this.#refusals.delete(refusal)
  }

  /** Ends every `refuse`. */
  accept(): void {
    this.#refusals.clear()
  }

  /** Holds traffic back, to deliver it in order after `resume`. */
  stall(scope: Scope = {}): Heal {
    return this.#add({ covers: this.#coverage(scope), effect: 'stall' })
  }

  /** Delivers traffic `ms` late, in order. */
  delay(ms: number, scope: Scope = {}): Heal {
    return this.#add({ covers: this.#coverage(scope), effect: { delay: ms } })
  }

  /** Makes connections half open: they swallow everything, a close too, and never recover. */
  blackhole(scope: Scope = {}): Heal {
    for (const link of this.#matching(scope)) {
      for (const direction of scope.direction ? [scope.direction] : DIRECTIONS) link.blackhole(direction)
    }
    return scope.later ? this.#add({ covers: this.#coverage(scope), effect: 'blackhole' }) : () => {}
  }

  /**
   * Holds replies on command connections until the gate opens; it is reached once a reply is held.
   * With `after`, only the connection that next sends a request containing that text is held, from then on.
   */
  holdReplies(gate: Gate, { after, ...scope }: Omit<Scope, 'direction'> & { after?: string | RegExp } = {}): void {
    const inScope = this.#coverage({ only: 'command', ...scope, direction: 'replies' })
    let chosen: Link | undefined
    const watcher = (link: Link, chunk: Buffer): void => {
      if (chosen || after === undefined || !inScope(link, 'replies')) return
      if (typeof after === 'string' ? chunk.includes(after) : after.test(chunk.toString('latin1'))) chosen = link
    }
    this.#watchers.add(watcher)
    const heal = this.#add({
      covers: (link, direction) => inScope(link, direction) && (after === undefined || link === chosen),
      effect: 'stall',
      onHeld: () => void gate.wait(),
    })
    void gate.opened.then(() => {
      this.#watchers.delete(watcher)
      heal()
    })
  }

  /** Shows `listener` each chunk that a client sends. Returns a function that stops it. */
  onRequest(listener: (chunk: Buffer, role: 'command' | 'subscriber') => void): () => void {
    const watcher = (link: Link, chunk: Buffer): void => listener(chunk, link.role)
    this.#watchers.add(watcher)
    return () => void this.#watchers.delete(watcher)
  }

  /** Ends every stall, hold and delay, and spares new connections from blackholes. */
  resume(): void {
    this.#rules.clear()
    this.#flush()
  }

  #add(rule: Rule): Heal {
    this.#rules.add(rule)
    return () => {
      this.#rules.delete(rule)
      this.#flush()
    }
  }

  #flush(): void {
    for (const link of this.#links.keys()) link.flush()
  }

  #matches(link: Link, { only = link.role, server }: Scope): boolean {
    return only === link.role && (server === undefined || server === this.#links.get(link))
  }

  #matching(scope: Scope): Link[] {
    return [...this.#links.keys()].filter((link) => this.#matches(link, scope))
  }

  #coverage(scope: Scope): Rule['covers'] {
    const existing = scope.later === false ? new Set(this.#links.keys()) : undefined
    return (link, direction) =>
      (scope.direction ?? direction) === direction && this.#matches(link, scope) && (existing?.has(link) ?? true)
  }
}
