import { type Argument, type Call, hasCode, type Reply } from '../../redis/call.ts'
import { BYTES_PER_MS } from '../../redis/connection.ts'
import type { Dispatcher, Item, Lane } from '../../redis/dispatcher.ts'
import { TierlineError } from '../../shared/errors.ts'
import type { ReplayLog } from '../failover/replay-log.ts'
import type { CallContext, NodeState } from '../link/context.ts'
import { SEALED } from '../link/primary-epoch.ts'
import { encodeMessage } from '../messages.ts'
import type { AckBarrier, Waiter } from '../strong/ack-barrier.ts'
import type { StrongNodes } from '../strong/strong-nodes.ts'
import { type ChangeScript, changeCall, REPLACE } from './scripts.ts'

/** A longer list of deletes is sent over several turns of the event loop. */
const SLICE_KEYS = 8192

/** How long after its sending a value may still be stored. Large values get longer. */
const storeWithinMs = (bytes = 0): number => 1000 + bytes / BYTES_PER_MS

/** A change to one key: a delete, with `value` a replacement, and with `edit` too whatever that script does. */
export interface Change extends Item {
  /** How long Redis keeps the value. */
  readonly lifeMs?: number
  /** The bytes to store, asked for each time it is sent. Without any it is a delete after all. */
  value?(context: CallContext): Buffer | undefined
  /** From `editScript`. It is run on the key with the bytes of `value`, which are then not stored. */
  readonly edit?: ChangeScript
  /**
   * The key has changed in Redis, or without a `context` may not have. Strong nodes may not know yet.
   * `code` is what an edit returned. One that became a delete has none.
   */
  landed?(context: CallContext | undefined, code?: number): void
}

interface WriterHost extends NodeState {
  readonly dispatcher: Dispatcher<CallContext>
  readonly strongNodes: StrongNodes
  readonly replayLog: ReplayLog
}

/** Tells a change's call how it went. With a `failure` Redis may lack it, and with `againMs` its value may still arrive. */
type Settle = (order: Order, failure: Error | undefined, againMs?: number) => void

class Order implements Item, Waiter {
  readonly name: string
  readonly size: number | undefined
  /** Kept on the first order of those that are sent together. */
  sent: { message: string; barrier: AckBarrier } | undefined = undefined
  /** Why Redis had no room for the value. The old one is gone all the same. */
  refusal: Error | undefined = undefined

  constructor(
    readonly change: Change,
    readonly settle: Settle,
  ) {
    this.name = change.name
    this.size = change.size
  }

  released(error: Error | undefined): void {
    this.settle(this, error)
  }
}

/**
 * Sends changes in order, each together with its message, and waits for the strong nodes. It sends nothing twice: a
 * change that Redis may lack becomes a pending delete.
 */
export class ChangeWriter {
  private readonly lane: Lane<Order>
  /** Calls that have not settled. */
  inFlight = 0
  isClosed = false

  constructor(private readonly host: WriterHost) {
    this.lane = host.dispatcher.lane<Order>({
      waitsForConnect: true,
      encode: (orders, context) => this.encode(orders, context),
      canShare: (first, next) => first.change.edit === next.change.edit,
      done: (orders, reply, context) => this.finish(orders, reply, context),
      fail: (orders, cause, context) => this.fail(orders, cause, context),
    })
  }

  /** `done` gets `INVALIDATION_PENDING`, or `REDIS_UNAVAILABLE` if a value found no room. */
  write(changes: readonly Change[], done: (error?: TierlineError) => void, isRetry = false): void {
    if (changes.length === 0) return void done()
    const { pending, listener } = this.host
    let remaining = changes.length
    let firstFailure: Error | undefined
    let refusal: Error | undefined
    let kept: Set<string> | undefined
    // A change and its hold mostly fail together.
    const keep = (name: string, againMs = 0): void => {
      kept ??= new Set()
      if (againMs > 0 || !kept.has(name)) pending.add(name, againMs)
      kept.add(name)
    }
    const end = (failure: Error | undefined): void => {
      firstFailure ??= failure
      if (--remaining > 0) return
      this.inFlight--
      const error = firstFailure && pendingError(firstFailure, this.isClosed)
      if (error && !isRetry) listener.pending(pending.size, error)
      done(error ?? (refusal && refusedError(refusal)))
    }
    const settle: Settle = (order, failure, againMs) => {
      if (failure) keep(order.name, againMs)
      refusal ??= order.refusal
      end(failure)
    }
    this.inFlight++
    listener.changing?.(changes, (names) => {
      remaining++
      return (failure) => {
        if (failure) for (const name of names) keep(name)
        end(failure)
      }
    })
    for (let i = 0; i < changes.length; i++) this.lane(new Order(changes[i], settle), i < changes.length - 1)
  }

  /** Deletes keys on the bus's own account. */
  async delete(names: readonly string[], isRetry = false): Promise<void> {
    const deletion = (name: string): Change => ({ name, landed: () => this.host.listener.invalidated([name], 'local') })
    const sent: Promise<TierlineError | undefined>[] = []
    this.inFlight++
    for (let start = 0; start < names.length; start += SLICE_KEYS) {
      if (start > 0) await new Promise(setImmediate)
      const slice = names.slice(start, start + SLICE_KEYS)
      sent.push(new Promise((done) => this.write(slice.map(deletion), done, isRetry)))
    }
    this.inFlight--
    for (const error of await Promise.all(sent)) if (error) throw error
  }

  private encode(orders: readonly Order[], context: CallContext): Call {
    const { link, sentAt } = context
    const keys = orders.map((order) => order.name)
    const message = encodeMessage({ t: 'del', from: link.node.settings.node, keys })
    orders[0].sent = { message, barrier: this.host.strongNodes.barrierFor(link, keys) }
    if (orders.every(({ change }) => change.value === undefined)) return changeCall(link, keys, message)

    let largest = 0
    const values: Argument[] = []
    for (const { change } of orders) {
      const value = change.value?.(context)
      values.push(value ?? '', value ? Math.max(1, Math.ceil(change.lifeMs ?? 0)) : 0)
      largest = Math.max(largest, value?.length ?? 0)
    }
    const deadline = Math.floor(link.clock.toRedis(sentAt + storeWithinMs(largest)))
    return changeCall(link, keys, message, orders[0].change.edit ?? REPLACE, [deadline, ...values])
  }

  private finish(orders: readonly Order[], reply: Reply, context: CallContext): void {
    const { message, barrier } = orders[0].sent as NonNullable<Order['sent']>
    this.host.replayLog.record(message, context.link.epoch.generation)
    const codes = Array.isArray(reply) ? (reply as (number | null)[]) : undefined
    const refusal = Buffer.isBuffer(reply) ? new Error(String(reply)) : undefined
    for (let i = 0; i < orders.length; i++) {
      const order = orders[i]
      order.refusal = order.change.value && refusal
      order.change.landed?.(order.refusal ? undefined : context, codes?.[i] ?? undefined)
    }
    for (const order of orders) barrier.wait(order)
  }

  private fail(orders: readonly Order[], cause: Error, context: CallContext | undefined): void {
    const isSealed = context?.link.epoch.journalKey !== undefined && hasCode(cause, 'WRONGTYPE')
    const error = isSealed ? new Error(SEALED) : cause
    if (isSealed || hasCode(cause, 'READONLY')) context?.link.doubt({ of: 'generation', reason: error.message })
    for (const order of orders) {
      order.settle(order, error, context && order.change.value ? storeWithinMs(order.size) : 0)
      order.change.landed?.(undefined)
    }
  }
}

function pendingError(cause: Error, isClosed: boolean): TierlineError {
  const outlook = isClosed
    ? 'This node closed first, so nothing retries it: call close() after the last write.'
    : 'It holds on this node, and is retried until Redis has it.'
  const message = `Redis did not take the invalidation (${cause.message}). ${outlook}`
  return new TierlineError('INVALIDATION_PENDING', message, { cause })
}

function refusedError(cause: Error): TierlineError {
  const advice = hasCode(cause, 'OOM') ? ' Give Redis more memory, or an eviction policy.' : ''
  const message = `Redis did not store the value, though the old one is gone from every node: ${cause.message}${advice}`
  return new TierlineError('REDIS_UNAVAILABLE', message, { cause })
}
