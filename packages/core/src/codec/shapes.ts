import { LRUCache } from 'lru-cache'
import {
  blank,
  COMPILE_AFTER,
  compileRecord,
  define,
  type Fields,
  fillDictionary,
  fillRecord,
  MAX_KEYS,
  startsWithDigit,
} from './records.ts'
import { malformed } from './refusal.ts'
import type { RecordPlan } from './sharing.ts'
import type { RecordKind, TypeRegistry } from './types.ts'

/** Objects with longer names than this are dictionaries, and get no shape. */
const MAX_KEY_LENGTH = 128
const MAX_RECENT = 16
const SAMPLE_EVERY = 4
/** Roughly the most heap that the known shapes may take. */
const MAX_TABLE_BYTES = 4 * 2 ** 20
/**
 * A full table takes in one of this many new shapes, so a common one is soon in and a stream of rare ones costs little.
 * It is a prime, or shapes that come in turn could always miss it.
 */
const ADMIT_ONE_IN = 31

interface Source {
  next(): unknown
}

/** The class and property names that many records have in common. */
export class Shape {
  readonly byteLength: number
  /** Whether the table took it in. */
  isKept = false
  /** Its index in the last tape that listed it, which may not be the one being written. */
  slot = 0
  uses = 0
  readonly plans: RecordPlan[] = []
  private encoded: number[] | undefined = undefined
  private compiled: ((source: Source) => Fields) | undefined = undefined
  /** Keeps V8's hidden classes for the shape alive. Without them, records filled by a loop turn into hash tables. */
  private example: Fields | undefined = undefined

  constructor(
    readonly kind: RecordKind,
    readonly keys: readonly string[],
    readonly text: string,
  ) {
    this.byteLength = Buffer.byteLength(text)
  }

  /** `text` as UTF-8, in little-endian words, which are quick to copy and compare. */
  get words(): readonly number[] {
    this.encoded ??= toWords(Buffer.from(this.text))
    return this.encoded
  }

  /** Whether the next record will be a hash table. Hidden classes for a shape that does not come again are wasted. */
  get makesDictionary(): boolean {
    return this.kind.prototype === null || (this.uses === 0 && !this.isKept)
  }

  /** Makes a record from the source's next values. */
  build(source: Source): Fields {
    if (this.compiled !== undefined) return this.compiled(source)
    const { kind, keys } = this
    const fill = this.makesDictionary ? fillDictionary : fillRecord
    if (++this.uses === COMPILE_AFTER) this.compiled = compileRecord<Source>(kind, keys, () => 'input.next()')
    if (this.uses === 2) {
      this.example = blank(kind)
      for (const key of keys) define(this.example, key, null)
    }
    return fill(kind, keys, () => source.next())
  }
}

/** Remembers shapes, to save making and compiling them again. What is stored never depends on what it holds. */
export class ShapeTable {
  /** By last key, a few shapes of `byText`. Comparing keys with theirs is much cheaper than making the text. */
  private readonly recent = new Map<string | undefined, Shape[]>()
  /** By a sample of their stored words, shapes of `byText`. Comparing words is much cheaper than decoding the text. */
  private readonly bySample = new Map<number, Shape>()
  private readonly byText = new LRUCache<string, Shape>({
    maxSize: MAX_TABLE_BYTES,
    sizeCalculation: heapOf,
    dispose: ({ keys }) => {
      this.recent.delete(keys.at(-1))
      this.bySample.clear()
    },
  })

  private newcomers = 0

  constructor(private readonly types: TypeRegistry) {}

  findRecent(kind: RecordKind, keys: readonly string[]): Shape | undefined {
    const candidates = this.recent.get(keys[keys.length - 1])
    if (candidates === undefined) return undefined
    for (let i = 0; i < candidates.length; i++) {
      const shape = candidates[i]
      if (shape.kind === kind && sameKeys(shape.keys, keys)) return shape
    }
    return undefined
  }

  /** Finds or makes the shape whose `shapeText` is `text`. */
  obtain(kind: RecordKind, keys: readonly string[], text: string): Shape {
    const shape = this.byText.get(text) ?? this.create(kind, keys, text)
    if (!shape.isKept) return shape
    const others = this.recent.get(keys.at(-1))?.slice(0, MAX_RECENT - 1) ?? []
    this.recent.set(keys.at(-1), [shape, ...others])
    return shape
  }

  /** The shape stored in `count` words at `start`. */
  read(bytes: Buffer & { dataView: DataView }, start: number, count: number): Shape {
    const sample = sampleOf(bytes.dataView, start, count)
    const guess = this.bySample.get(sample)
    if (guess?.byteLength === count * 4 && sameWords(guess.words, bytes.dataView, start)) return guess
    const text = bytes.toString('utf8', start, start + count * 4)
    const shape = this.byText.get(text) ?? this.parse(text)
    if (shape.isKept) this.bySample.set(sample, shape)
    return shape
  }

  private parse(text: string): Shape {
    const parsed: unknown = JSON.parse(text)
    if (!Array.isArray(parsed)) throw malformed('a shape is not a list')
    const keys = parsed.slice(1)
    if (!fitsShape(keys) || new Set(keys).size !== keys.length) throw malformed('a shape has bad keys')
    return this.create(this.types.named(parsed[0], 'record'), keys, text)
  }

  private create(kind: RecordKind, keys: readonly string[], text: string): Shape {
    const shape = new Shape(kind, keys, text)
    const hasRoom = this.byText.calculatedSize + heapOf(shape) <= MAX_TABLE_BYTES
    shape.isKept = hasRoom || ++this.newcomers % ADMIT_ONE_IN === 0
    if (shape.isKept) this.byText.set(text, shape)
    return shape
  }
}

const heapOf = ({ keys, text }: Shape): number => 700 + keys.length * 48 + text.length * 4

function toWords(bytes: Buffer): number[] {
  const words = new Array<number>(bytes.length >> 2)
  for (let i = 0; i < words.length; i++) words[i] = bytes.readInt32LE(i << 2)
  return words
}

/** The stored form: `[owner, ...keys]` as JSON, padded with spaces to whole 4-byte words. */
export function shapeText(kind: RecordKind, keys: readonly string[]): string {
  const json = JSON.stringify([kind.owner, ...keys])
  return json + ' '.repeat(-Buffer.byteLength(json) & 3)
}

export function fitsShape(keys: readonly unknown[]): keys is string[] {
  return (
    keys.length <= MAX_KEYS &&
    keys.every((key) => typeof key === 'string' && key.length <= MAX_KEY_LENGTH && !startsWithDigit(key))
  )
}

function sampleOf(view: DataView, start: number, count: number): number {
  let sample = count
  for (let i = count - 1; i > 0; i -= SAMPLE_EVERY) sample = Math.imul(sample, 31) ^ view.getInt32(start + i * 4, true)
  return sample
}

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false
  return true
}

function sameWords(words: readonly number[], view: DataView, start: number): boolean {
  for (let i = 0; i < words.length; i++) if (words[i] !== view.getInt32(start + i * 4, true)) return false
  return true
}
