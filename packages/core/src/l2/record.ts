import { crc32 } from 'node:zlib'
import type { Link } from '@tierline/invalidation-bus/engine'
import type { Term } from '../options/policy.ts'

/*
 * An entry's key holds a run of records: for each `version`, at most one value and one lease. So one DEL removes every
 * version and cancels every load. A record is this header, its tags, and the codec's bytes. All is little-endian.
 */
const MAGIC = 0xc1
const FORMAT = 1
const KIND = 2
const SIZE = 4
const CHECKSUM = 8
const VERSION = 12
const ID = 20
const GENERATION = 28
const SCOPE = 36
const EXPIRES_AT = 44
const LIFE = 52
const STALE_WINDOW = 56
const TAG_BYTES = 60
export const HEADER_BYTES = 64

/** The same layout for Lua, which counts from 1. Byte 3 is set on a lease that another node waits for. */
export const LUA_LAYOUT = {
  signature: MAGIC | (FORMAT << 8),
  /** The version and the id together. */
  identity: `${VERSION + 1}, ${ID + 8}`,
  version: `${VERSION + 1}, ${VERSION + 8}`,
  id: `${ID + 1}, ${ID + 8}`,
  expiresAt: EXPIRES_AT + 1,
}

export const LEASE = 0
const VALUE = 1
const NULL = 2
const UNDEFINED = 3

export const kindOf = (value: unknown): number => (value === undefined ? UNDEFINED : value === null ? NULL : VALUE)

/** The tokens of the cache and of the namespace, then of each tag in the draft's order. */
type Tokens = readonly { readonly token: number }[]

interface Identity {
  readonly version: number
  readonly id: number
  readonly generation: number
}

export const SCOPE_TAGS = 2

const scopeOf = (tokens: Tokens): number => tokens[0].token + tokens[1].token

/** Lays out a record. It is whole once it is stamped, which has to wait for the tokens. */
export function draftRecord(kind: number, tagNames: readonly string[], payload?: Uint8Array): Buffer {
  let tagBytes = 0
  for (const name of tagNames) tagBytes += 10 + Buffer.byteLength(name)
  const size = HEADER_BYTES + tagBytes + (payload?.length ?? 0)
  const buffer = Buffer.allocUnsafe(size)
  buffer.writeUInt32LE(MAGIC | (FORMAT << 8) | (kind << 16), 0)
  buffer.writeUInt32LE(size, SIZE)
  buffer.writeUInt32LE(tagBytes, TAG_BYTES)
  let at = HEADER_BYTES
  for (const name of tagNames) {
    const length = buffer.write(name, at + 10)
    buffer.writeUInt16LE(length, at + 8)
    at += 10 + length
  }
  if (payload !== undefined) buffer.set(payload, at)
  return buffer
}

export function stampRecord(buffer: Buffer, identity: Identity, tokens: Tokens, term: Term, { clock }: Link): Buffer {
  buffer.writeDoubleLE(identity.version, VERSION)
  buffer.writeDoubleLE(identity.id, ID)
  buffer.writeDoubleLE(identity.generation, GENERATION)
  buffer.writeDoubleLE(scopeOf(tokens), SCOPE)
  buffer.writeDoubleLE(clock.toRedis(term.expiresAt), EXPIRES_AT)
  buffer.writeFloatLE(term.lifeMs, LIFE)
  buffer.writeFloatLE(term.staleWindowMs, STALE_WINDOW)
  for (let i = SCOPE_TAGS, at = HEADER_BYTES; i < tokens.length; i++, at += 10 + buffer.readUInt16LE(at + 8)) {
    buffer.writeDoubleLE(tokens[i].token, at)
  }
  buffer.writeUInt32LE(buffer[KIND] === LEASE ? 0 : checksum(buffer, 0, buffer.length), CHECKSUM)
  return buffer
}

/** Names a record to a script, with the version and the id where the record has them. */
export function recordStub(version: number, id: number): Buffer {
  const buffer = Buffer.alloc(ID + 8)
  buffer.writeDoubleLE(version, VERSION)
  buffer.writeDoubleLE(id, ID)
  return buffer
}

/** Covers the kind as well, through the seed. */
function checksum(buffer: Buffer, start: number, end: number): number {
  return crc32(
    new Uint8Array(buffer.buffer, buffer.byteOffset + start + VERSION, end - start - VERSION),
    buffer[start + KIND],
  )
}

const NO_TAGS: readonly string[] = []

/** A view of one record. */
export class StoredRecord {
  constructor(
    readonly buffer: Buffer,
    private readonly start: number,
    readonly end: number,
  ) {}

  get isLease(): boolean {
    return this.buffer[this.start + KIND] === LEASE
  }

  get isFound(): boolean {
    return this.buffer[this.start + KIND] === VALUE
  }

  /** What the loader gave for "not found". */
  get absence(): null | undefined {
    return this.buffer[this.start + KIND] === NULL ? null : undefined
  }

  get isIntact(): boolean {
    return (
      this.isLease || this.buffer.readUInt32LE(this.start + CHECKSUM) === checksum(this.buffer, this.start, this.end)
    )
  }

  get version(): number {
    return this.buffer.readDoubleLE(this.start + VERSION)
  }

  get generation(): number {
    return this.buffer.readDoubleLE(this.start + GENERATION)
  }

  get expiresAt(): number {
    return this.buffer.readDoubleLE(this.start + EXPIRES_AT)
  }

  get lifeMs(): number {
    return this.buffer.readFloatLE(this.start + LIFE)
  }

  get staleWindowMs(): number {
    return this.buffer.readFloatLE(this.start + STALE_WINDOW)
  }

  get payloadStart(): number {
    return Math.min(this.end, this.start + HEADER_BYTES + this.buffer.readUInt32LE(this.start + TAG_BYTES))
  }

  get tagNames(): readonly string[] {
    const { buffer, payloadStart } = this
    let at = this.start + HEADER_BYTES
    if (at === payloadStart) return NO_TAGS
    const names: string[] = []
    for (; at + 10 <= payloadStart; at += 10 + buffer.readUInt16LE(at + 8)) {
      names.push(buffer.toString('utf8', at + 10, at + 10 + buffer.readUInt16LE(at + 8)))
    }
    return names
  }

  /** The index of the first token that it was not stamped with, where 0 stands for the scope's two. -1 if there is none. */
  firstMismatch(tokens: Tokens): number {
    const { buffer, start } = this
    if (scopeOf(tokens) !== buffer.readDoubleLE(start + SCOPE)) return 0
    for (
      let i = SCOPE_TAGS, at = start + HEADER_BYTES;
      i < tokens.length;
      i++, at += 10 + buffer.readUInt16LE(at + 8)
    ) {
      if (tokens[i].token === 0 || tokens[i].token !== buffer.readDoubleLE(at)) return i
    }
    return -1
  }

  /** As bytes, since a damaged one may not survive being a number. */
  get id(): Buffer {
    return this.buffer.subarray(this.start + ID, this.start + ID + 8)
  }
}

/** The records of a key, or `undefined` if it holds something else. Lua splits it by the same rules. */
export function splitRecords(buffer: Buffer): StoredRecord[] | undefined {
  const records = new Array<StoredRecord>(1)
  let count = 0
  let at = 0
  do {
    if (buffer.length - at < HEADER_BYTES || buffer[at] !== MAGIC || buffer[at + 1] !== FORMAT) return undefined
    const size = buffer.readUInt32LE(at + SIZE)
    if (size < HEADER_BYTES || at + size > buffer.length) return undefined
    records[count++] = new StoredRecord(buffer, at, at + size)
    at += size
  } while (at < buffer.length)
  return records
}
