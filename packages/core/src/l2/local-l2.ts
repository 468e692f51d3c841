import { DelayedDeletes } from '@tierline/invalidation-bus/engine'
import { NEVER, now } from '@tierline/invalidation-bus/shared'
import { LRUCache } from 'lru-cache'
import {
  ALWAYS_SUBSCRIBED,
  type L2,
  type L2Health,
  type LastInvalidated,
  type Lookup,
  type Receipt,
  type Subscription,
  type Ticket,
  type Token,
  type TokenRequest,
  type Write,
} from './l2.ts'

const MAX_TICKETS = 100_000
/** Nothing is stored under it, so one token serves every tag for ever. */
const TOKEN: Token = { token: 1, keptUntil: Number.POSITIVE_INFINITY, expired: undefined }
const NOTHING = { value: undefined, holder: undefined, lease: undefined, isFull: true, damage: undefined, seen: [] }

function receipt(): Receipt {
  const at = now()
  return { sentAt: at, receivedAt: at, subscription: ALWAYS_SUBSCRIBED }
}

/** The L2 of a cache without Redis: it is always empty, and answers at once. */
export class LocalL2 implements L2 {
  readonly keepsValues = false
  readonly partitions = ['']
  readonly delayedDeletes: DelayedDeletes
  private readonly tickets = new LRUCache<string, Ticket>({ maxSize: MAX_TICKETS, sizeCalculation: () => 1 })
  private lastTicket = 0

  constructor(onDelayedDelete: (names: readonly string[]) => void) {
    this.delayedDeletes = new DelayedDeletes(async (names) => {
      for (const name of names) this.tickets.delete(name)
      onDelayedDelete(names)
    })
  }

  partitionOf(): number {
    return 0
  }

  get(lookup: Lookup): void {
    lookup.answered({ receipt: receipt(), ...NOTHING })
  }

  getOrClaim(lookup: Lookup): void {
    this.get(lookup)
  }

  claim(lookup: Lookup): void {
    this.get(lookup)
  }

  afterSending(callback: () => void): void {
    callback()
  }

  readToken(request: TokenRequest): void {
    request.sending()
    request.answered(TOKEN, receipt())
  }

  async drawTicket(name: string, _lifeMs: number, isNew: boolean): Promise<Ticket> {
    const ticket = (isNew ? undefined : this.tickets.get(name)) ?? ++this.lastTicket
    this.tickets.set(name, ticket)
    return ticket
  }

  subscriptionFor(): Subscription {
    return ALWAYS_SUBSCRIBED
  }

  async catchUp(): Promise<boolean> {
    return true
  }

  write(writes: readonly Write[], done: () => void): void {
    for (const write of writes) {
      const { name, mutation } = write
      const isRedeemed = mutation.is === 'redeem' && mutation.draft && this.tickets.peek(name) === mutation.ticket
      if (mutation.is !== 'redeem' || (isRedeemed && mutation.isFinal)) this.tickets.delete(name)
      write.landed(mutation.is !== 'redeem' || isRedeemed ? receipt() : undefined)
    }
    done()
  }

  changing(): void {}

  async lastInvalidated(): Promise<LastInvalidated> {
    return { deletedAt: NEVER, expiredAt: NEVER, isWhole: true }
  }

  requireAcknowledgement(): void {}

  recovered(): void {}

  health(): L2Health {
    const counts = { pendingInvalidations: 0, malformedMessages: 0, errorReplies: 0 }
    return { redis: 'none', bus: 'none', heartbeatAgeMs: 0, ...counts }
  }

  async ready(): Promise<void> {}

  async close(): Promise<number> {
    await this.delayedDeletes.close()
    return 0
  }
}
