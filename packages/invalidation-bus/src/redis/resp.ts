import type { Argument, Call } from './call.ts'

const DOLLAR = 36
const ZERO = 48
const NONE: readonly never[] = []

/** Writes a call as RESP in one piece. ioredis's own encoder takes several times as long for each argument. */
export function encodeCall(call: Call, prefix: string, asText: boolean): string | Buffer {
  const { command, keys = NONE, args = NONE } = call
  let text: string
  if (typeof command === 'string') {
    text = `*${1 + keys.length + args.length}\r\n${bulk(command)}`
  } else {
    const script =
      asText || command.keepsOrder ? bulk('EVAL') + bulk(command.source) : bulk('EVALSHA') + bulk(command.sha)
    text = `*${3 + keys.length + args.length}\r\n${script}${bulk(String(keys.length))}`
  }
  const prefixBytes = Buffer.byteLength(prefix)
  for (const key of keys) text += `$${prefixBytes + Buffer.byteLength(key)}\r\n${prefix}${key}\r\n`

  let binaryFrom = 0
  for (; binaryFrom < args.length && typeof args[binaryFrom] !== 'object'; binaryFrom++)
    text += bulk(String(args[binaryFrom]))
  return binaryFrom === args.length ? text : withBinary(text, args, binaryFrom)
}

const bulk = (text: string): string => `$${Buffer.byteLength(text)}\r\n${text}\r\n`

/** Room for `$`, a length and two line ends. */
const FRAME_BYTES = 16
const NUMBER_BYTES = 24

function withBinary(head: string, args: readonly Argument[], from: number): Buffer {
  let room = Buffer.byteLength(head)
  for (let i = from; i < args.length; i++) {
    const arg = args[i]
    room += FRAME_BYTES + (typeof arg === 'number' ? NUMBER_BYTES : Buffer.byteLength(arg))
  }
  const buffer = Buffer.allocUnsafe(room)
  let at = buffer.write(head)
  for (let i = from; i < args.length; i++) {
    const arg = args[i]
    if (typeof arg === 'object') {
      buffer[at++] = DOLLAR
      at = writeLine(buffer, at, arg.length)
      buffer.set(arg, at)
      at = endLine(buffer, at + arg.length)
    } else if (typeof arg === 'number' && arg >= 0 && Number.isSafeInteger(arg)) {
      buffer[at++] = DOLLAR
      at = writeLine(buffer, writeLine(buffer, at, countDigits(arg)), arg)
    } else {
      at += buffer.write(bulk(String(arg)), at)
    }
  }
  return buffer.subarray(0, at)
}

function countDigits(whole: number): number {
  let digits = 1
  for (let limit = 10; whole >= limit; limit *= 10) digits++
  return digits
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
