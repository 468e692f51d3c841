import { encodeMessage } from '../messages.ts'
import type { Argument, Call } from '../redis/call.ts'
import type { Settings } from '../settings.ts'
import type { Dispatcher, Item, Lane, Trip } from '../topology/dispatcher.ts'
import type { ReplayLog } from './replay-log.ts'
import type { Roll, RollCall } from './roll-call.ts'
import { deleteCall, replaceCall } from './scripts.ts'

/** How long after its sending a value may still be stored. Large values get longer. */
export const storeWithinMs = (bytes: number): number => 1000 + bytes / 2000

/** A change to one key: a delete, or with `value` a replacement. */
export interface Change extends Item {
  /** How long Redis keeps the value. */
  readonly lifeMs?: number
  /** The bytes to store, asked for each time it is sent. Without any it is a delete after all. */
  value?(trip: Trip): Buffer | undefined
  /** The key has changed in Redis, or without a `trip` may not have. Strong nodes may not know yet. */
  landed?(trip: Trip | undefined): void
}

export interface Outcome {
  /** Redis may lack the change. */
  failed(change: Change, error: Error, wasSent: boolean): void
  /** The old value is gone everywhere. With a `refusal`, Redis had no room for the new one. */
  succeeded(change: Change, refusal: Error | undefined): void
}

class Order implements Item {
  readonly name: string
  readonly size: number | undefined
  /** Kept on the first order of a call. */
  sent: { message: string; roll: Roll } | undefined = undefined

  constructor(
    readonly change: Change,
    readonly outcome: Outcome,
  ) {
    this.name = change.name
    this.size = change.size
  }
}

/** Sends changes in order, each together with its message, and waits for the strong nodes. It never retries. */
export class Writer {
  private readonly lane: Lane<Order>

  constructor(
    private readonly settings: Settings,
    dispatcher: Dispatcher,
    private readonly rollCall: RollCall,
    private readonly log: ReplayLog,
  ) {
    this.lane = dispatcher.lane<Order>({
      patient: true,
      encode: (orders, trip) => this.encode(orders, trip),
      done: (orders, refusal, trip) =>
        this.finish(orders, refusal === null ? undefined : new Error(String(refusal)), trip),
      fail: (orders, cause, trip) => {
        const isSealed = trip?.link.journalKey !== undefined && cause.message.includes('WRONGTYPE')
        const error = isSealed ? new Error('another primary has taken over') : cause
        if (isSealed || cause.message.startsWith('READONLY')) trip?.link.redial(error)
        for (const { change, outcome } of orders) {
          outcome.failed(change, error, trip !== undefined)
          change.landed?.(undefined)
        }
      },
    })
  }

  write(change: Change, outcome: Outcome): void {
    this.lane(new Order(change, outcome))
  }

  private encode(orders: readonly Order[], trip: Trip): Call {
    const { link, sentAt } = trip
    const keys = orders.map((order) => order.name)
    const message = encodeMessage({ t: 'del', from: this.settings.node, keys })
    orders[0].sent = { message, roll: this.rollCall.following(link) }
    if (orders.every(({ change }) => change.value === undefined)) return deleteCall(link, keys, message)

    let largest = 0
    const values: Argument[] = []
    for (const { change } of orders) {
      const value = change.value?.(trip)
      values.push(value ?? '', value ? Math.max(1, Math.ceil(change.lifeMs ?? 0)) : 0)
      largest = Math.max(largest, value?.length ?? 0)
    }
    return replaceCall(link, keys, message, Math.floor(link.clock.toRedis(sentAt + storeWithinMs(largest))), values)
  }

  private finish(orders: readonly Order[], refusal: Error | undefined, trip: Trip): void {
    const { message, roll } = orders[0].sent as NonNullable<Order['sent']>
    this.log.record(message, trip.link.reign.generation)
    for (const { change } of orders) change.landed?.(refusal && change.value ? undefined : trip)
    roll.whenOver((error) => {
      for (const { change, outcome } of orders) {
        if (error) outcome.failed(change, error, false)
        else outcome.succeeded(change, change.value && refusal)
      }
    })
  }
}
