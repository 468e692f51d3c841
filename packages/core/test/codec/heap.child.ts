/* Measures the codec in a process of its own, which has `gc` and may forbid code generation. Prints JSON. */
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Values } from '../../src/codec/values.ts'
import { crowd, everyForm, expectSame, Money, stored, TYPES, User } from './support.ts'

const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i))
const fields = (count: number, key: (i: number) => string | number) =>
  Object.fromEntries(times(count, (i) => [key(i), i]))
const row = (i: number) => ({ id: i, name: `Shop number ${i}`, rating: i / 7, tags: ['food', 'wifi'], at: new Date(i) })

const KINDS: Record<string, (n: number) => unknown> = {
  'small integers': () => times(1000, (i) => i),
  doubles: () => times(500, (i) => i + 0.5),
  BigInts: () => times(300, (i) => BigInt(i) << 70n),
  'short strings': () => times(300, (i) => `s${i}`),
  'two-byte strings': () => times(200, (i) => '語'.repeat(1 + (i % 30))),
  'a slice of a large string': (n) => `${n}${'x'.repeat(100_000)}`.slice(5, 10_000),
  'Latin-1 cut from a wide string': (n) => `${n}語${'x'.repeat(10_000)}`.slice(9),
  'a rope': () => times(5000, String).reduce((rope, part) => rope + part),
  'empty objects': () => times(200, () => ({})),
  'tiny objects': () => times(300, (i) => ({ i })),
  'tiny arrays': () => times(200, (i) => [i]),
  'objects with no prototype': () => times(100, (i) => Object.assign(Object.create(null), { i })),
  'wide rows': () => times(20, () => fields(60, (i) => `column${i}`)),
  'rows with Dates': () => times(40, row),
  'a dictionary': (n) => fields(200, (i) => `key-${n}-${i}`),
  'tiny dictionaries': (n) => times(50, (j) => fields(2, (i) => `k${n}-${j}-${i}`)),
  'dense integer keys': () => fields(300, (i) => i),
  'sparse integer keys': () => times(50, () => fields(1, () => 1000)),
  'a Map': () => new Map(times(300, (i) => [i, i])),
  'tiny Maps and Sets': () => times(30, (i) => [new Map([[i, new Date()]]), new Set([i])]),
  'a Buffer': () => Buffer.alloc(20_000),
  'tiny Buffers': () => times(50, () => Buffer.from('ab')),
  instances: () => times(30, (i) => [new User(`u${i}`), new Money(BigInt(i), [])]),
}

async function used(): Promise<number> {
  await nextTurn()
  gc?.()
  gc?.()
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}

async function weigh(make: (n: number) => unknown, codec = new Values(TYPES)): Promise<number> {
  const snapshot = (n: number) => {
    if (n % 2 === 0) return codec.capture(make(n))
    const bytes = stored(codec, make(n))
    return codec.decode(bytes, 0, bytes.length)
  }
  for (let n = 0; n < 6; n++) snapshot(n)
  const held = times(60, (n) => snapshot(n + 6))
  const weight = held.reduce((sum, each) => sum + each.weight, 0)
  const before = await used()
  held.length = 0
  return weight / (before - (await used()))
}

async function keepsBytes(value: unknown): Promise<boolean> {
  const codec = new Values([])
  const decode = () => {
    const bytes = Buffer.from(new Uint8Array(stored(codec, value)).buffer)
    return { snapshot: codec.decode(bytes, 0, bytes.length), memory: new WeakRef(bytes.buffer) }
  }
  const result = decode()
  await used()
  return result.memory.deref() !== undefined
}

async function growthUnderNewKeys(): Promise<number> {
  const codec = new Values([])
  const before = await used()
  for (let n = 0; n < 4000; n++) {
    const bytes = stored(codec, { ...fields(12, (i) => `${'k'.repeat(100)}${n}-${i}`), last: 1 })
    codec.decode(bytes, 0, bytes.length)
  }
  const growth = (await used()) - before
  codec.capture(null)
  return growth
}

const hot = new Values(TYPES)
const sample = [row(1), new User('Ada')]
for (let i = 0; i < 110; i++) for (const form of everyForm(hot, hot, sample)) expectSame(form, sample)

// The first collections also free what loading the modules left behind.
for (let i = 0; i < 4; i++) await used()
const ratios: Record<string, number> = {}
const only = process.argv.slice(2)
for (const [name, make] of Object.entries(KINDS))
  if (only.length === 0 || only.includes(name)) ratios[name] = await weigh(make)
if (only.length === 0) ratios['rare shapes'] = await weigh(KINDS['tiny dictionaries'], crowd(new Values(TYPES)))
const kept = [await keepsBytes(['text'.repeat(9), Buffer.alloc(9)]), await keepsBytes([Buffer.alloc(100_000)])]
console.log(JSON.stringify({ ratios, kept, growth: await growthUnderNewKeys() }))
