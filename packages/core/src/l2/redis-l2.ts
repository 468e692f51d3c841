import type { BusNode, Changing, Hold, Link } from '@tierline/invalidation-bus/engine'
import { now } from '@tierline/invalidation-bus/shared'
import { ANY_TAG } from '../shared/names.ts'
import { toChange } from './changes.ts'
import { Compressor } from './compression.ts'
import {
  type Claim,
  type DelayedDeletes,
  type L2,
  type L2Health,
  type LastInvalidated,
  type Lookup,
  NOT_SUBSCRIBED,
  type Subscription,
  type Ticket,
  type TokenRequest,
  type Write,
} from './l2.ts'
import { Leases } from './leases.ts'
import { Lookups } from './lookups.ts'
import { partitionOfSlot, partitions } from './partitions.ts'
import { drawToken, keyOfToken, RedisTokens } from './tokens.ts'
import { Trace } from './trace.ts'

/** L2 in Redis. While this node has an invalidation of a name pending, Redis may hold its old data, and is not asked. */
export class RedisL2 implements L2 {
  readonly keepsValues = true
  readonly partitions: readonly string[]
  readonly delayedDeletes: DelayedDeletes
  private readonly leases: Leases
  private readonly lookups: Lookups
  private readonly readersTokens: RedisTokens
  private readonly writersTokens: RedisTokens
  private readonly trace: Trace
  /** Apart from that of the fills, so that no invalidation waits for one of those. */
  private readonly compressor = new Compressor()
  private readonly echoes = new Map<Link, Promise<boolean>>()

  constructor(private readonly node: BusNode) {
    this.partitions = partitions(node.settings.source.cluster !== undefined)
    this.delayedDeletes = node.delayedDeletes
    // A tick's calls go out in this order. So a lookup finds the fills before it, and its tokens have arrived first.
    this.leases = new Leases(node)
    this.readersTokens = new RedisTokens(node, false)
    this.writersTokens = new RedisTokens(node, true)
    this.lookups = new Lookups(node, this.leases)
    this.trace = new Trace(node, this.partitions)
  }

  partitionOf(name: string): number {
    return this.partitions.length === 1 ? 0 : partitionOfSlot(this.node.topology.slotOf(name))
  }

  get(lookup: Lookup): void {
    if (this.mayAsk(lookup)) this.lookups.get(lookup)
  }

  getOrClaim(lookup: Lookup): void {
    if (this.mayAsk(lookup)) this.lookups.getOrClaim(lookup)
  }

  claim(lookup: Lookup, claim: Claim): void {
    if (this.mayAsk(lookup)) this.lookups.claim(lookup, claim)
  }

  afterSending(callback: () => void): void {
    this.leases.afterSending(callback)
  }

  readToken(request: TokenRequest, waitsForConnect: boolean): void {
    if (this.node.pending.has(keyOfToken(request.name))) request.answered(undefined, undefined)
    else (waitsForConnect ? this.writersTokens : this.readersTokens).read(request)
  }

  async drawTicket(name: string, lifeMs: number, isNew: boolean): Promise<Ticket | undefined> {
    if (this.node.pending.has(name)) return undefined
    const offered = drawToken()
    const ticket = await this.readersTokens.drawTicket(name, offered, lifeMs, isNew)
    if (ticket !== undefined && !isNew) this.leases.noteTicket(name, ticket, ticket === offered, now() + lifeMs)
    return ticket
  }

  subscriptionFor(name: string): Subscription {
    if (name === ANY_TAG) return this.node
    return this.node.linkFor(keyOfToken(name))?.subscription ?? NOT_SUBSCRIBED
  }

  catchUp(name: string): Promise<boolean> {
    const link = this.node.linkFor(keyOfToken(name))
    if (link === undefined) return Promise.resolve(false)
    let echo = this.echoes.get(link)
    if (echo === undefined) {
      // One echo serves all who ask in this tick.
      echo = new Promise((resolve) => setImmediate(resolve)).then(() => {
        this.echoes.delete(link)
        return link.heardAllSince(now())
      })
      this.echoes.set(link, echo)
    }
    return echo
  }

  write(writes: readonly Write[], done: (error?: Error) => void): void {
    const changes = writes.map((write) => toChange(write, this.leases, this.compressor))
    this.compressor.inTurn(() => this.node.writer.write(changes, done))
  }

  changing(changes: readonly Changing[], hold: Hold): void {
    this.trace.note(changes, hold)
  }

  lastInvalidated(names: readonly string[]): Promise<LastInvalidated> {
    return this.trace.read(names)
  }

  requireAcknowledgement(prefix: string): void {
    this.node.addStrongPrefix(prefix)
  }

  recovered(): void {
    this.leases.releaseStrays()
  }

  health(): L2Health {
    return this.node.health()
  }

  ready(): Promise<void> {
    return this.node.ready()
  }

  close(): Promise<number> {
    return new Promise((resolve) => {
      const close = (): void => resolve(this.node.close())
      this.compressor.inTurn(() => this.leases.compressor.inTurn(close))
    })
  }

  private mayAsk(lookup: Lookup): boolean {
    if (!this.node.pending.has(lookup.name)) return true
    lookup.answered(undefined)
    return false
  }
}
