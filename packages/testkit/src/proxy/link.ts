import { connect, type Socket } from 'node:net'
import { HOST } from '../settings.ts'

/** `requests` travel to Redis; `replies` come from it, Pub/Sub messages included. */
export type Direction = 'requests' | 'replies'

/** What the faults in force mean for one direction of one connection. */
export interface Treatment {
  stalled: boolean
  delay: number
}

export interface LinkPolicy {
  /** Asked whenever there is something to deliver. */
  treatment(link: Link, direction: Direction): Treatment
  /** Sees each chunk from the client before it is passed on. */
  onRequest(link: Link, chunk: Buffer): void
  onClosed(link: Link): void
}

const SUBSCRIBE = /\*\d+\r\n\$\d+\r\n[ps]?subscribe\r\n/i
const END = null

/** One direction of a connection. Like TCP it keeps order and leaves no gaps, and a close waits its turn. */
class Lane {
  readonly #queue: { chunk: Buffer | typeof END; arrived: number }[] = []
  readonly #target: Socket
  readonly #treatment: () => Treatment
  #timer: NodeJS.Timeout | undefined
  #dead = false

  constructor(target: Socket, treatment: () => Treatment) {
    this.#target = target
    this.#treatment = treatment
  }

  push(chunk: Buffer | typeof END): void {
    if (this.#dead) return
    this.#queue.push({ chunk, arrived: performance.now() })
    this.flush()
  }

  flush(): void {
    clearTimeout(this.#timer)
    if (this.#queue.length === 0) return
    const { stalled, delay } = this.#treatment()
    while (!stalled && this.#queue.length > 0) {
      const { chunk, arrived } = this.#queue[0]
      const wait = arrived + delay - performance.now()
      if (wait > 0) {
        this.#timer = setTimeout(() => this.flush(), wait)
        return
      }
      this.#queue.shift()
      if (chunk === END) this.#target.destroySoon()
      else if (this.#target.writable) this.#target.write(chunk)
    }
  }

  kill(): void {
    this.#dead = true
    this.#queue.length = 0
    clearTimeout(this.#timer)
  }
}

/** One client's connection through the proxy. */
export class Link {
  /** Every connection counts as a command connection until it sends SUBSCRIBE. */
  role: 'command' | 'subscriber' = 'command'
  readonly #sockets: Socket[]
  readonly #lanes: Record<Direction, Lane>

  constructor(client: Socket, port: number, policy: LinkPolicy) {
    const server = connect({ host: HOST, port, noDelay: true })
    this.#sockets = [client, server]
    const requests = new Lane(server, () => policy.treatment(this, 'requests'))
    const replies = new Lane(client, () => policy.treatment(this, 'replies'))
    this.#lanes = { requests, replies }
    client.on('data', (chunk) => {
      if (this.role === 'command' && SUBSCRIBE.test(chunk.toString('latin1', 0, 512))) this.role = 'subscriber'
      policy.onRequest(this, chunk)
      requests.push(chunk)
    })
    server.on('data', (chunk) => replies.push(chunk))
    client.on('close', () => requests.push(END))
    server.on('close', () => replies.push(END))
    for (const socket of this.#sockets) {
      socket.on('error', () => {})
      socket.on('close', () => this.#sockets.every((each) => each.destroyed) && policy.onClosed(this))
    }
  }

  /** Whether the client still holds its end. */
  get open(): boolean {
    return !this.#sockets[0].destroyed
  }

  flush(): void {
    this.#lanes.requests.flush()
    this.#lanes.replies.flush()
  }

  /** Drops everything in that direction from now on, a close included. */
  blackhole(direction: Direction): void {
    this.#lanes[direction].kill()
  }

  cut(): void {
    this.#lanes.requests.kill()
    this.#lanes.replies.kill()
    for (const socket of this.#sockets) socket.destroy()
  }
}
