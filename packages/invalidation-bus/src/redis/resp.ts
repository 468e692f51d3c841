import { Socket } from 'node:net'
import type { Writable } from 'node:stream'
import type { Argument, Call } from './call.ts'

const STAR = 42
const DOLLAR = 36
const ZERO = 48
const NONE: readonly never[] = []
const NO_BYTES = Buffer.alloc(0)

const BUFFER_BYTES = 128 * 1024
/** Room for `$`, a length and two line ends, and for the digits of a number. */
const FRAME_BYTES = 40
/** Up to here a loop copies text faster than a call into Node. */
const SHORT_TEXT = 64

/**
 * Writes calls to a socket as RESP, through one buffer that is used again once the socket has taken its bytes.
 * ioredis's own encoder takes several times as long for each argument.
 */
export class RequestWriter {
  private buffer = NO_BYTES
  /** The bytes from `start` to `at` are not yet with the socket. Those before may still be in use there. */
  private start = 0
  private at = 0
  /** The last call's keys and where they lie, until the next flush. A script and the MGET behind it name the same ones. */
  private lastKeys: readonly string[] = NONE
  private lastKeysStart = 0
  private lastKeysEnd = 0

  constructor(private readonly socket: Writable) {}

  get unsentBytes(): number {
    return this.at - this.start + this.socket.writableLength
  }

  /** Returns the size of the call. It is sent by the next `flush`, or earlier. */
  add({ command, keys = NONE, args = NONE }: Call, prefix: string, asText: boolean): number {
    const isScript = typeof command !== 'string'
    const isWhole = isScript && (asText || command.keepsOrder)
    const name = isScript ? (isWhole ? command.source : command.sha) : command
    let room = 4 * FRAME_BYTES + roomFor(name)
    for (let i = 0; i < keys.length; i++) room += FRAME_BYTES + (prefix.length + keys[i].length) * 3
    for (let i = 0; i < args.length; i++) room += roomFor(args[i])
    this.makeRoom(room)

    const { buffer, at: from } = this
    buffer[from] = STAR
    let at = writeLine(buffer, from + 1, (isScript ? 3 : 1) + keys.length + args.length)
    if (isScript) at = writeText(buffer, at, '', isWhole ? 'EVAL' : 'EVALSHA')
    at = writeText(buffer, at, '', name)
    if (isScript) at = writeArgument(buffer, at, keys.length)
    if (keys.length > 0) at = this.writeKeys(at, prefix, keys)
    for (let i = 0; i < args.length; i++) at = writeArgument(buffer, at, args[i])
    this.at = at
    return at - from
  }

  flush(): void {
    const { buffer, start, at, socket } = this
    if (at === start) return
    this.lastKeys = NONE
    if (socket.writable) socket.write(buffer.subarray(start, at))
    const isOversized = buffer.length > BUFFER_BYTES
    if (isOversized) this.buffer = NO_BYTES
    // Any other stream, such as a custom connector's tunnel, may keep a chunk after it has called back.
    const isTaken = socket instanceof Socket && socket.writableLength === 0
    this.start = this.at = isOversized || isTaken ? 0 : at
  }

  private writeKeys(start: number, prefix: string, keys: readonly string[]): number {
    const { buffer, lastKeysStart, lastKeysEnd } = this
    if (keys === this.lastKeys) {
      buffer.copyWithin(start, lastKeysStart, lastKeysEnd)
      return start + lastKeysEnd - lastKeysStart
    }
    let at = start
    for (let i = 0; i < keys.length; i++) at = writeText(buffer, at, prefix, keys[i])
    this.lastKeys = keys
    this.lastKeysStart = start
    this.lastKeysEnd = at
    return at
  }

  private makeRoom(bytes: number): void {
    if (this.at + bytes > this.buffer.length) this.flush()
    if (this.at + bytes <= this.buffer.length) return
    this.buffer = Buffer.allocUnsafeSlow(Math.max(bytes, BUFFER_BYTES))
    this.start = this.at = 0
  }
}

function roomFor(arg: Argument): number {
  return FRAME_BYTES + (typeof arg === 'number' ? 0 : typeof arg === 'string' ? arg.length * 3 : arg.length)
}

// Each of the following returns where it ended.

function writeArgument(buffer: Buffer, at: number, arg: Argument): number {
  if (typeof arg === 'object') {
    const start = writeLength(buffer, at, arg.length)
    buffer.set(arg, start)
    return endLine(buffer, start + arg.length)
  }
  if (typeof arg === 'string' || arg < 0 || !Number.isSafeInteger(arg)) return writeText(buffer, at, '', String(arg))
  return writeLine(buffer, writeLength(buffer, at, countDigits(arg)), arg)
}

function writeText(buffer: Buffer, at: number, prefix: string, text: string): number {
  if (text.length <= SHORT_TEXT) {
    const start = writeLength(buffer, at, prefix.length + text.length)
    if (copyAscii(buffer, start, prefix) && copyAscii(buffer, start + prefix.length, text))
      return endLine(buffer, start + prefix.length + text.length)
  }
  const whole = prefix + text
  const start = writeLength(buffer, at, Buffer.byteLength(whole))
  return endLine(buffer, start + buffer.write(whole, start))
}

function writeLength(buffer: Buffer, at: number, length: number): number {
  buffer[at] = DOLLAR
  return writeLine(buffer, at + 1, length)
}

function writeLine(buffer: Buffer, at: number, whole: number): number {
  const end = at + countDigits(whole)
  for (let i = end - 1, rest = whole; i >= at; i--) {
    const tens = Math.floor(rest / 10)
    buffer[i] = ZERO + rest - tens * 10
    rest = tens
  }
  return endLine(buffer, end)
}

function endLine(buffer: Buffer, at: number): number {
  buffer[at] = 13
  buffer[at + 1] = 10
  return at + 2
}

/** Returns whether it was all ASCII. If not, the bytes are of no use. */
function copyAscii(buffer: Buffer, at: number, text: string): boolean {
  let bits = 0
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i)
    buffer[at + i] = code
    bits |= code
  }
  return bits < 128
}

function countDigits(whole: number): number {
  let digits = 1
  for (let limit = 10; whole >= limit; limit *= 10) digits++
  return digits
}
