import assert from 'node:assert'
import type { Snapshot, Values } from '../../src/codec/values.ts'

export class User {
  constructor(
    readonly name: string,
    readonly joined: Date | null = new Date(1000),
  ) {}
}

export class Money {
  readonly #cents: bigint
  readonly #notes: unknown[]
  constructor(cents: bigint, notes: unknown[]) {
    this.#cents = cents
    this.#notes = notes
  }
  get parts(): [bigint, unknown[]] {
    return [this.#cents, this.#notes]
  }
}

export const TYPES = [
  User,
  { type: Money, encode: (money: Money) => money.parts, decode: (parts: Money['parts']) => new Money(...parts) },
]

export const read = ({ value, share }: Snapshot) => (share ? share(value) : value)
export const stored = (codec: Values, value: unknown) => Buffer.from(codec.encode(codec.capture(value)))

/** Fills a codec's table of shapes, so that it keeps few of the next ones. */
export function crowd(codec: Values): Values {
  for (let i = 0; i < 4000; i++) codec.serialize({ [`${'k'.repeat(100)}${i}`]: 1 })
  return codec
}

/** A snapshot from `capture`, and one from bytes in the middle of a buffer that is then overwritten. */
export function bothSnapshots(writer: Values, reader: Values, value: unknown): Snapshot[] {
  const captured = writer.capture(value)
  const framed = Buffer.concat([Buffer.from('abc'), writer.encode(captured), Buffer.from('z')])
  const decoded = reader.decode(framed, 3, framed.length - 1)
  framed.fill(0xff)
  return [captured, decoded]
}

export function everyForm(writer: Values, reader: Values, value: unknown): unknown[] {
  return bothSnapshots(writer, reader, value).flatMap((each) => [each.value, read(each), reader.copy(each.value)])
}

/** Stricter than deep equality: it also sees order, private state and invalid Dates. */
function outline(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  const type = Object.getPrototypeOf(value)
  if (value instanceof Date) return [type, value.getTime()]
  if (value instanceof Money) return [type, outline(value.parts)]
  if (value instanceof Map || value instanceof Set || Array.isArray(value)) return [type, Array.from(value, outline)]
  if (value instanceof ArrayBuffer) return [type, Buffer.from(value)]
  if (ArrayBuffer.isView(value)) return [type, Buffer.from(value.buffer, value.byteOffset, value.byteLength)]
  return [type, Object.entries(value).map(([key, field]) => [key, outline(field)])]
}

export function expectSame(actual: unknown, expected: unknown): void {
  assert.deepStrictEqual(outline(actual), outline(expected))
}

/** Changes every object in the value that lets it, and counts those that did and did not. */
export function vandalize(value: unknown, count = { changed: 0, frozen: 0 }) {
  if (typeof value !== 'object' || value === null) return count
  if (value instanceof Date) value.setTime(123)
  else if (value instanceof ArrayBuffer) new Uint8Array(value).fill(0xab)
  else if (ArrayBuffer.isView(value)) new Uint8Array(value.buffer, value.byteOffset, value.byteLength).fill(0xab)
  else if (value instanceof Money) vandalize(value.parts, count)
  else if (value instanceof Map || value instanceof Set) {
    vandalize([...value], count)
    value.clear()
  } else {
    for (const [key, field] of Object.entries(value)) {
      vandalize(field, count)
      count[Reflect.set(value, key, 'defaced') ? 'changed' : 'frozen']++
    }
  }
  count[Reflect.set(value, 'graffiti', 1) ? 'changed' : 'frozen']++
  return count
}
