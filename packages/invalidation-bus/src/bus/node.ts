import { ClusterTopology } from '../redis/cluster.ts'
import { Dispatcher } from '../redis/dispatcher.ts'
import { ErrorReplies } from '../redis/error-replies.ts'
import { singleTopology, type Topology } from '../redis/topology.ts'
import { ignore, TierlineError } from '../shared/errors.ts'
import { NEVER, now, waitUntil } from '../shared/time.ts'
import { History } from './failover/history.ts'
import { ReplayLog } from './failover/replay-log.ts'
import type { CallContext } from './link/context.ts'
import { Link, type LinkHost } from './link/link.ts'
import type { Message } from './messages.ts'
import type { EngineOptions } from './options.ts'
import type { BusHealth, NodeListener } from './reports.ts'
import { type BusSettings, resolveSettings } from './settings.ts'
import { StrongLease } from './strong/strong-lease.ts'
import { StrongNodes } from './strong/strong-nodes.ts'
import { ChangeWriter } from './writes/change-writer.ts'
import { DelayedDeletes } from './writes/delayed-deletes.ts'
import { DeleteSchedule, SCHEDULE_KEY } from './writes/delete-schedule.ts'
import { PendingDeletes } from './writes/pending-deletes.ts'

const READY_WITHIN_MS = 5000
const CLOSE_WITHIN_MS = 2000
/** The end of that time is kept for leaving delayed deletes to the other nodes. */
const HAND_OVER_MS = 250
const SETTLE_MS = 5
const CHORES_EVERY_MS = 250

/** One process's place on the bus. It wires the parts together, and speaks only of Redis keys. */
export class BusNode implements LinkHost {
  readonly settings: BusSettings
  readonly topology: Topology<Link>
  readonly dispatcher: Dispatcher<CallContext>
  readonly writer: ChangeWriter
  readonly pending: PendingDeletes
  readonly delayedDeletes: DelayedDeletes
  readonly errorReplies = new ErrorReplies((error) => this.listener.refused?.(error))
  /** The earliest of these two times over the subscriptions to all primaries. */
  trustedUntil = NEVER
  strongUntil = NEVER
  readonly lease: StrongLease
  readonly strongNodes: StrongNodes
  readonly history = new History()
  readonly replayLog = new ReplayLog()
  private readonly chores: NodeJS.Timeout
  private readonly startedAt = now()
  private malformedMessages = 0
  private reported = 'connecting unconfirmed false false'
  closing: Promise<number> | undefined

  constructor(
    options: EngineOptions,
    readonly listener: NodeListener,
  ) {
    const settings = resolveSettings(options)
    this.settings = settings
    this.pending = new PendingDeletes(listener)
    this.lease = new StrongLease(settings)
    this.strongNodes = new StrongNodes(settings, this.lease, () => this.topology.links)
    const { cluster } = settings.source
    this.topology = cluster
      ? new ClusterTopology(settings, cluster, (address) => new Link(address, this), {
          changed: () => this.review(),
          strandedKeys: (owner) => owner?.doubt({ of: 'entries', reason: 'the move of a slot broke off' }),
        })
      : singleTopology(new Link(settings.source.options, this))
    this.dispatcher = new Dispatcher(this.topology)
    this.writer = new ChangeWriter(this)
    const schedule = new DeleteSchedule(this.dispatcher, settings.node)
    this.delayedDeletes = new DelayedDeletes((names) => this.writer.delete(names), schedule)
    this.chores = setInterval(() => void this.doChores(), CHORES_EVERY_MS)
  }

  linkFor(name: string): Link | undefined {
    return this.topology.linkFor(this.topology.slotOf(name))
  }

  /** From now on `strongUntil` also covers the entries whose names start with `prefix`, such as `'@perm:'`. */
  addStrongPrefix(prefix: string): void {
    if (!this.lease.addPrefix(prefix)) return
    this.strongUntil = NEVER
    for (const link of this.topology.links) link.leaseChanged()
  }

  health(): BusHealth {
    const { links, discovery } = this.topology
    const inState = (state: string): Link | undefined => links.find((link) => link.queue.state === state)
    const worst = inState('down') ?? inState('connecting')
    const deaf = links.find((link) => link.subscriber.serverId === undefined)
    const error =
      (worst && `${worst.address}: ${worst.queue.error.message}`) ??
      (deaf && `${deaf.address}: subscriber: ${deaf.subscriber.error.message}`) ??
      (discovery?.state === 'down' ? `Cluster: ${discovery.error.message}` : this.errorReplies.recent)
    const isKnown = links.length > 0
    return {
      ...(error && { error }),
      redis: worst?.queue.state ?? (isKnown ? 'up' : discovery?.state === 'down' ? 'down' : 'connecting'),
      bus: isKnown && links.every((link) => link.trust.isConfirmed(now())) ? 'confirmed' : 'unconfirmed',
      heartbeatAgeMs: now() - (isKnown ? Math.min(...links.map((link) => link.trust.confirmedAt)) : this.startedAt),
      pendingInvalidations: this.pending.size,
      malformedMessages: this.malformedMessages,
      errorReplies: this.errorReplies.count,
    }
  }

  async ready(): Promise<void> {
    const deadline = now() + READY_WITHIN_MS
    const isReady = (): boolean => {
      const { redis, bus } = this.health()
      return redis === 'up' && (bus === 'confirmed' || this.topology.links.some((link) => link.slots.isMoving))
    }
    await waitUntil(() => this.closing !== undefined || isReady() || now() > deadline)
    if (this.closing) throw new TierlineError('CLOSED', 'close() was called before Redis was ready.')
    if (now() > deadline && !isReady()) {
      const { error = 'no heartbeat came back' } = this.health()
      const advice =
        'Check the address, whether it needs TLS (rediss://), the credentials and the ACL. Attempts to connect go on.'
      throw new TierlineError('REDIS_UNAVAILABLE', `Redis was not ready within 5 s (${error}). ${advice}`)
    }
    // Writes wait for up to a second on a new list of strong nodes. Waiting here spares a strong node's first one.
    for (const link of this.settings.strong ? this.topology.links : []) {
      const holds = await this.strongNodes.findHolds(link).catch(() => [])
      await waitUntil(() => holds.every(({ node, until }) => node || now() >= until))
    }
  }

  /** Resolves to the number of invalidations that Redis never took. */
  close(): Promise<number> {
    this.closing ??= Promise.resolve().then(() => this.shutDown())
    return this.closing
  }

  private async shutDown(): Promise<number> {
    const { writer, pending, topology, delayedDeletes } = this
    const deadline = now() + CLOSE_WITHIN_MS
    const resigned = topology.links.map((link) => link.resign())
    await waitUntil(() => delayedDeletes.writing === 0 || now() >= deadline - HAND_OVER_MS)
    let isHandedOver = false
    void Promise.all([delayedDeletes.close(), ...resigned]).then(([unbooked]) => {
      for (const name of unbooked) pending.add(name)
      isHandedOver = true
    })
    await waitUntil(() => {
      const isDone = isHandedOver && pending.size + writer.inFlight === 0 && this.dispatcher.isIdle
      void this.retryPending()
      return isDone || now() >= deadline
    })
    clearInterval(this.chores)
    writer.isClosed = true
    topology.close()
    // Calls that were cut short become pending.
    await waitUntil(() => writer.inFlight + delayedDeletes.writing === 0, SETTLE_MS)
    return pending.size + delayedDeletes.writing
  }

  receive(link: Link, message: Message | undefined): void {
    const isOwn = message?.from === this.settings.node
    if (message === undefined) this.unreadable()
    else if (message.t === 'del' && !isOwn) this.listener.invalidated(message.keys, 'remote')
    else if (message.t === 'note') this.listener.note?.(message.topic, message.keys, isOwn)
    else if (message.t === 'sync' || message.t === 'ack')
      this.strongNodes.receive(link, link.subscriber.holder, message)
  }

  /** What could not be read may have been an invalidation of anything. */
  private unreadable(): void {
    this.malformedMessages++
    this.listener.gap('a message could not be read')
    this.listener.resync()
  }

  /** Repeats on a new primary what this node may have given to the old one too late. */
  replay(link: Link): void {
    const { epoch, slots } = link
    const atRisk = this.replayLog.atRiskUnder(epoch, this.history.parentOf(epoch))
    this.history.add(epoch)
    if (atRisk === undefined && slots.count > 0) link.doubt({ of: 'entries', reason: 'too many writes to repeat' })
    for (const name of atRisk ?? []) if (this.linkFor(name) === link) this.pending.add(name)
  }

  review(): void {
    const { links } = this.topology
    if (links.length > 0) {
      this.trustedUntil = Math.min(...links.map((link) => link.subscription.trustedUntil))
      this.strongUntil = Math.min(...links.map((link) => link.trust.leasedUntil))
    }
    // A shard's slots can all move away, and a new writer then looks for this node's lease only on the others.
    for (const link of links) link.subscription.strongUntil = this.strongUntil
    const health = this.health()
    if (!this.reported.startsWith('up')) this.errorReplies.recovered()
    const state = `${health.redis} ${health.bus} ${health.pendingInvalidations > 0} ${this.errorReplies.isRefusing}`
    if (state === this.reported || this.closing) return
    this.reported = state
    void this.retryPending()
    this.listener.health(health)
  }

  private async doChores(): Promise<void> {
    void this.retryPending()
    if (this.closing || !this.isUp(SCHEDULE_KEY)) return
    await this.delayedDeletes.claim(() => this.unreadable(), this.pending.size > 0)
  }

  private async retryPending(): Promise<void> {
    const { pending, writer } = this
    if (pending.size === 0 || !this.topology.links.some((link) => link.queue.state === 'up')) return
    const send = (names: string[]): Promise<void> => writer.delete(names, true).catch(ignore)
    const done = await pending.retry((name) => this.isUp(name), send)
    for (const [name, { againMs }] of done) void this.delayedDeletes.schedule([name], againMs)
  }

  private isUp(name: string): boolean {
    return this.linkFor(name)?.queue.state === 'up'
  }
}
