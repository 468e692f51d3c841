import type { BusHealth, Changing, Hold, NodeListener } from '@tierline/invalidation-bus/engine'
import type { Filters } from '../bloom/filters.ts'
import { BLOOM_ADDED, BLOOM_BUILT } from '../bloom/remote-filter.ts'
import type { Invalidations, Source } from '../coherence/invalidations.ts'
import type { Keyspace } from '../coherence/keyspace.ts'
import { BOARD_NOTE, type Board } from '../control/board.ts'
import type { Control } from '../control/control.ts'
import { MODES_CHANGED } from '../control/mode-store.ts'
import { QUESTION } from '../control/questions.ts'
import type { Responder } from '../control/responder.ts'
import type { L2 } from '../l2/l2.ts'
import { FILLED, RELEASED } from '../l2/scripts.ts'
import type { Events } from '../shared/events.ts'
import { parseName, rootName } from '../shared/names.ts'
import type { Health } from '../types/events.ts'

export interface InboxDeps {
  readonly invalidations: Invalidations
  readonly keyspaces: ReadonlyMap<string, Keyspace>
  readonly filters: Filters
  readonly events: Events
  readonly control: Pick<Control, 'modes'>
  readonly board: Pick<Board, 'hear'>
  readonly responder: Responder | undefined
  readonly l2: Pick<L2, 'partitions' | 'recovered' | 'changing'>
  health(): Health
}

/** Hands what the bus brings to whatever it concerns. */
export class Inbox implements NodeListener {
  private trouble: 'redis' | 'bus' | undefined
  private wasConfirmed = false

  constructor(private readonly deps: InboxDeps) {}

  invalidated(names: readonly string[], source: Source): void {
    this.deps.invalidations.apply(names, source)
  }

  changing(changes: readonly Changing[], hold: Hold): void {
    this.deps.l2.changing(changes, hold)
  }

  note(topic: string, names: readonly string[], isOwn: boolean): void {
    const { keyspaces, filters } = this.deps
    if (topic === MODES_CHANGED && !isOwn) this.deps.control.modes.refresh()
    if (topic === BOARD_NOTE) this.deps.board.hear(names)
    if (topic === QUESTION) this.deps.responder?.hear(names[0])
    if (topic === BLOOM_BUILT) this.reviewFilters()
    for (const name of names) {
      const named = parseName(name)
      if (named.kind !== 'entry') continue
      if (topic === BLOOM_ADDED) filters.of(named.namespace)?.added(named.key, names[0])
      if (topic !== FILLED && topic !== RELEASED) continue
      for (const version of keyspaces.get(named.namespace)?.versions ?? []) version.loadEnded(named.key, topic, isOwn)
    }
  }

  gap(reason: string): void {
    this.deps.events.emit({ type: 'gap', reason })
  }

  resync(): void {
    this.deps.invalidations.distrustAll()
    this.deps.control.modes.refresh()
  }

  pending(pending: number, error: Error): void {
    const { events } = this.deps
    const cause = (error.cause as Error).message
    events.warn('Redis did not take an invalidation. It holds on this node, and is retried', { cause })
    events.emit({ type: 'invalidationPending', pending, error })
  }

  refused(cause: string): void {
    this.deps.events.log('warn', 'Redis replied with an error', { cause })
  }

  health(health: BusHealth): void {
    if (health.redis === 'up') this.deps.l2.recovered()
    if (health.bus === 'confirmed') this.reviewFilters()
    this.logChange(health)
    this.deps.events.emit({ type: 'health', health: this.deps.health() })
  }

  everything(): readonly string[] {
    return [...this.deps.l2.partitions.map(rootName), ...this.deps.filters.names]
  }

  private reviewFilters(): void {
    for (const bloom of this.deps.filters.all()) void bloom.review()
  }

  private logChange({ redis, bus, error }: BusHealth): void {
    const { events } = this.deps
    const hasLostBus = redis === 'up' && bus === 'unconfirmed' && this.wasConfirmed && error !== undefined
    if (redis === 'down' && this.trouble !== 'redis') {
      this.trouble = 'redis'
      events.log('warn', 'Redis is unreachable. Reads go on from L1 and the origin', { cause: error })
    } else if (hasLostBus && this.trouble === undefined) {
      this.trouble = 'bus'
      events.log('warn', 'The bus is unconfirmed. L1 entries are checked against Redis', { cause: error })
    } else if (redis === 'up' && bus === 'confirmed') {
      if (this.trouble !== undefined) events.log('info', 'Redis and the bus are back', {})
      this.trouble = undefined
      this.wasConfirmed = true
    }
  }
}
