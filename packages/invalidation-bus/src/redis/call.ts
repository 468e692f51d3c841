import { createHash } from 'node:crypto'

/** A list of buffers is one argument, joined. */
export type Argument = string | number | Buffer | readonly Buffer[]

export type Reply = Buffer | number | null | Reply[]

export class Script {
  readonly source: string
  readonly sha: string
  /** Always sent as text. Sending again after NOSCRIPT would let later commands overtake it. */
  readonly keepsOrder: boolean

  constructor(source: string, { keepsOrder = false } = {}) {
    this.source = source.replace(/^\s*(--.*\n)?/gm, '')
    this.sha = createHash('sha1').update(this.source).digest('hex')
    this.keepsOrder = keepsOrder
  }
}

export interface Call {
  readonly command: string | Script
  /** Relative to the prefix. */
  readonly keys?: readonly string[]
  readonly args?: readonly Argument[]
}

/** Lua that sets `now` to Redis's time in milliseconds. */
export const LUA_NOW = `local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)`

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

  const parts: Buffer[] = []
  for (const arg of args) {
    if (typeof arg !== 'object') {
      text += bulk(String(arg))
      continue
    }
    const pieces = Buffer.isBuffer(arg) ? [arg] : arg
    let size = 0
    for (const piece of pieces) size += piece.length
    parts.push(Buffer.from(`${text}$${size}\r\n`), ...pieces)
    text = '\r\n'
  }
  if (parts.length === 0) return text
  parts.push(Buffer.from(text))
  return Buffer.concat(parts)
}

const bulk = (text: string): string => `$${Buffer.byteLength(text)}\r\n${text}\r\n`
