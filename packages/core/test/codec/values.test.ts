import assert from 'node:assert'
import { runInNewContext } from 'node:vm'
import { TierlineError } from '@tierline/invalidation-bus/shared'
import { describe, expect, it } from 'vitest'
import { Values } from '../../src/codec/values.ts'
import { crowd, everyForm, expectSame, Money, read, stored, TYPES, User, vandalize } from './support.ts'

const nest = (depth: number, leaf: unknown = 1): unknown => (depth === 0 ? leaf : [nest(depth - 1, leaf)])
const bare = (fields: object) => Object.assign(Object.create(null), fields)
const dictionary = (count: number, value: (i: number) => unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`key${i}`, value(i)]))

function errorOf(action: () => unknown): TierlineError {
  try {
    action()
  } catch (error) {
    expect(error).toBeInstanceOf(TierlineError)
    return error as TierlineError
  }
  throw new Error('Nothing was thrown')
}

describe('accepted values', () => {
  const crowded = crowd(new Values(TYPES))

  it.each<[string, unknown]>([
    ['undefined inside', { a: undefined, b: [undefined, null] }],
    ['integers', [0, -0, 1, -1, 31, 32, 127, 128, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), -(2 ** 31) - 1, 2 ** 32, 2 ** 53]],
    ['doubles', [0.1, -0.1, Number.NaN, Infinity, -Infinity, Number.MIN_VALUE, Number.MAX_VALUE]],
    ['BigInts', [0n, -1n, 2n ** 63n, -(2n ** 64n), 7n ** 5000n]],
    ['strings', ['', '\0', 'é\xff', '日本語', '😀', '\ud800', 'a\udfffb', '\ud83d', '\ude00', '\ufeffx']],
    ['long strings', ['x'.repeat(70_000), '\udc00'.repeat(70_000)]],
    ['odd keys', { '': 1, '\ud800': 2, '"});throw 1;({"': 3, '\u2028\\': 4, constructor: 5, toJSON: 6 }],
    ['a __proto__ key', JSON.parse('{"a":1,"__proto__":{"admin":true}}')],
    ['a __proto__ key above a Date', { ['__proto__']: new Date(1) }],
    ['a __proto__ key in a dictionary', { ...dictionary(200, () => 1), ['__proto__']: new Date(1) }],
    ['integer keys', { b: 1, 1000: 2, 0: new Date(3), '01': 4, '1e3': 5, 4294967294: 6, 4294967295: 7, '-1': 8 }],
    ['key order', [{ z: 1, a: 2, m: 0 }, { a: 2, z: 1, m: 0 }, {}]],
    ['no prototype', bare({ a: bare({}), ['__proto__']: 1, at: new Date(2) })],
    ['Dates', [new Date(0), new Date(-1), new Date(8.64e15), new Date(-8.64e15), new Date(Number.NaN)]],
    [
      'Maps',
      new Map<unknown, unknown>()
        .set(1, 'a')
        .set('1', new Map())
        .set({ at: new Date(1) }, {})
        .set(null, 0),
    ],
    ['Sets', new Set([[], [], {}, new Date(1), new Date(1), Number.NaN, undefined])],
    ['bytes', [Buffer.from('abc'), Buffer.alloc(0), new Uint8Array([1]), Buffer.alloc(70_000, 7)]],
    ['typed arrays', [new Float64Array([1, 2, 3]).subarray(1), new BigInt64Array([-1n]), new Uint8ClampedArray(2)]],
    ['raw memory', [new Uint8Array([1, 2]).buffer, new DataView(new Uint8Array([1, 2, 3]).buffer, 1)]],
    ['rows that differ in their Dates', [{ a: null, b: new Date(1) }, { a: new Date(2), b: null }, { a: 1, b: 2 }, 3]],
    ['256 levels', nest(255, new Date(1))],
    ['registered classes', { owner: new User('Ada'), prices: new Map([['tea', new Money(5n, ['net'])]]) }],
  ])('%s', (_, value) => {
    const codec = new Values(TYPES)
    // Small values repeat until their shapes are learnt and compiled.
    const rounds = stored(codec, value).length < 300 ? 110 : 3
    for (let round = 0; round < rounds; round++) {
      for (const each of [codec, crowded]) for (const form of everyForm(each, each, value)) expectSame(form, value)
    }
  })

  it('learns a common shape among many rare ones', () => {
    const codec = crowd(new Values([]))
    const common = stored(new Values([]), dictionary(20, Number))
    const rare = (i: number) => stored(new Values([]), { [`${'r'.repeat(100)}${i}`]: 1 })
    const weigh = (reader: Values, bytes: Buffer) => reader.decode(bytes, 0, bytes.length).weight
    const weights = Array.from({ length: 100 }, (_, i) => [weigh(codec, rare(i)), weigh(codec, common)][1])
    // A record of a learnt shape is lighter than a hash table.
    expect(weights[99]).toBeLessThan(weights[0] / 2)
  })

  it('accepts the built-ins of another realm', () => {
    const source = '({ a: [1], d: new Date(1), m: new Map([[1, {}]]), b: new Uint8Array(1) })'
    const expected = { a: [1], d: new Date(1), m: new Map([[1, {}]]), b: new Uint8Array(1) }
    expectSame(read(new Values([]).capture(runInNewContext(source))), expected)
  })

  it('gives the same bytes whatever it has stored before', () => {
    const value = Array.from({ length: 200 }, (_, i) => ({ [`field${i % 90}`]: i, last: { id: i } }))
    const [fresh, used] = [new Values([]), new Values([])]
    for (let i = 0; i < 6000; i++) stored(used, [{ [`other${i}`]: 1, last: 1 }, value[i % 200]])
    const first = stored(fresh, value)
    expect([stored(fresh, value), stored(used, value)]).toEqual([first, first])
  })

  it('encodes a snapshot that is not the latest', () => {
    const codec = new Values(TYPES)
    const value = { price: new Money(1n, []), user: new User('Ada'), bytes: Buffer.from('a') }
    const snapshot = codec.capture(value)
    codec.capture('another')
    const bytes = Buffer.from(codec.encode(snapshot))
    expectSame(codec.decode(bytes, 0, bytes.length).value, value)
  })

  it('lets a getter use the codec, and reads it once', () => {
    const codec = new Values([])
    let reads = 0
    const value = {
      a: { n: 1 },
      get b() {
        for (let i = 0; i < 3; i++) stored(codec, [{ other: 1 }, { n: 2 }])
        return { n: ++reads }
      },
    }
    const bytes = stored(codec, value)
    expect(codec.decode(bytes, 0, bytes.length).value).toEqual({ a: { n: 1 }, b: { n: 1 } })
  })
})

describe('refused values', () => {
  const cycle = { text: 'x'.repeat(200_000), child: { parent: {} } }
  cycle.child.parent = cycle
  const failing = {
    get a() {
      throw new Error('closed')
    },
  }
  const argumentsOf = runInNewContext('(function () { return arguments })')

  it.each<[unknown, string, string]>([
    [{ a: [0, () => 1] }, 'value.a[1]', 'is a function'],
    [{ toJSON: () => 1 }, 'value.toJSON', 'is a function'],
    [{ 'a b': Symbol('s') }, 'value["a b"]', 'is a symbol'],
    [{ [Symbol('s')]: 1 }, 'value[Symbol(s)]', 'symbol as its key'],
    [Object.assign([], { [Symbol('s')]: 1 }), 'value[Symbol(s)]', 'extra property'],
    [new Map([['k', Promise.resolve()]]), 'value.get("k")', 'await it'],
    [new Map([[/a/, 1]]), 'value.keys()[0]', 'add `{ type: RegExp, encode, decode }` to `types`'],
    [new Set([1, new Error('e')]), 'value.values()[1]', 'add `{ type: Error, encode, decode }` to `types`'],
    [new (class Admin extends User {})('Ada'), 'value', 'add `Admin` to `types`'],
    [new (class Rows extends Array {})(), 'value', 'cache `[...result]`'],
    [new (class Day extends Date {})(), 'value', 'add `{ type: Day, encode, decode }` to `types`'],
    [new WeakMap(), 'value', 'WeakMap'],
    [Object(1), 'value', 'Number'],
    [Object.create({ a: 1 }), 'value', 'a class with no name'],
    [Object.create(Array.prototype), 'value', 'use a real array'],
    [Object.create(Date.prototype), 'value', 'threw'],
    [argumentsOf(1), 'value', 'Arguments'],
    [Object.assign([1], { count: 1 }), 'value.count', 'extra property on an array'],
    [Object.assign(new Date(), { zone: 1 }), 'value.zone', 'extra property'],
    [Object.assign(new Map(), { name: 1 }), 'value.name', 'extra property'],
    [Object.assign(Buffer.from('ab'), { mime: 1 }), 'value.mime', 'extra property'],
    [{ a: new Array(3) }, 'value.a[0]', 'hole'],
    [cycle, 'value.child.parent', 'refers back to value:'],
    [nest(257), `value${'[0]'.repeat(256)}`, 'more than 256 levels'],
    [failing, 'value.a', 'closed'],
    [Object.defineProperty(new User('Ada'), 'state', { value: 1 }), 'value.state', 'give User an encode and a decode'],
    [[new Money(1n, [() => 1])], 'value[0]<encoded>[1][0]', 'is a function'],
  ])('%# names the place and the cause', (value, path, message) => {
    const error = errorOf(() => new Values(TYPES).capture(value))
    expect([error.code, error.path]).toEqual(['UNCACHEABLE_VALUE', path])
    expect(error.message).toContain(path.slice(0, 50))
    expect(error.message).toContain(message)
  })

  it('refuses exponential expansion without walking it', () => {
    let visits = 0
    let value: object = {
      get leaf() {
        return ++visits
      },
    }
    for (let i = 0; i < 60; i++) value = { left: value, right: value }
    expect(errorOf(() => new Values([]).capture(value)).code).toBe('VALUE_TOO_LARGE')
    expect(visits).toBeLessThan(50_000)
  })

  it('refuses a small part repeated past the limit without walking every repeat', () => {
    let visits = 0
    const part = {
      get list() {
        visits++
        return new Array(50).fill(0)
      },
    }
    expect(errorOf(() => new Values([]).capture(new Array(1e6).fill(part))).code).toBe('VALUE_TOO_LARGE')
    expect(visits).toBeLessThan(50_000)
  })

  it('stores repeats in full when they fit', () => {
    const row = Array.from({ length: 1000 }, (_, i) => i)
    const value = new Array(150).fill(row)
    assert.deepStrictEqual(new Values([]).capture(value).value, value)
  })

  it.each([new Array(2 ** 32 - 1), 'x'.repeat(1001), Buffer.alloc(1001), 2n ** 8000n, new Array(600).fill('ab')])(
    'refuses a value past the limit (%#)',
    (value) => {
      const error = errorOf(() => new Values([], 1000).capture({ value }))
      expect([error.code, error.message]).toEqual(['VALUE_TOO_LARGE', expect.stringContaining('maxValueBytes')])
    },
  )
})

describe('isolation', () => {
  const sample = () => ({ at: new Date(1), rest: { list: [1] }, rows: [{ bytes: Buffer.from('a'), tags: ['x'] }] })

  it('leaves the original mutable, and does not follow its changes', () => {
    const codec = new Values([])
    const value = sample()
    const snapshot = codec.capture(value)
    expect(vandalize(value).frozen).toBe(0)
    const bytes = Buffer.from(codec.encode(snapshot))
    expectSame(read(snapshot), sample())
    expectSame(codec.decode(bytes, 0, bytes.length).value, sample())
  })

  it('needs no views for plain data', () => {
    const snapshot = new Values(TYPES).capture({ list: [{ a: 1n }], user: new User('Ada', null) })
    expect(snapshot.share).toBeUndefined()
    expect(vandalize(snapshot.value).changed).toBe(0)
  })

  it('renews only what freezing cannot protect, and the path to it', () => {
    const snapshot = new Values([]).capture(sample())
    const [a, b] = [read(snapshot), read(snapshot)] as ReturnType<typeof sample>[]
    expect(a.at).not.toBe(b.at)
    expect(a.rows[0].bytes.buffer).not.toBe(b.rows[0].bytes.buffer)
    expect(a.rows[0].bytes.buffer.byteLength).toBe(1)
    expect(a.rest).toBe(b.rest)
    expect(a.rows[0].tags).toBe(b.rows[0].tags)
    expect([a, a.rows, a.rows[0], a.rest.list].every(Object.isFrozen)).toBe(true)
  })
})

describe('types', () => {
  it('runs neither the constructor nor the setters of a class listed alone', () => {
    let calls = 0
    class Entity {
      constructor() {
        calls++
        Object.defineProperty(this, 'id', { value: 7, enumerable: true })
      }
      set id(_: number) {
        calls++
      }
    }
    const [codec, entity] = [new Values([Entity]), new Entity()]
    for (let i = 0; i < 110; i++) for (const form of everyForm(codec, codec, entity)) expectSame(form, entity)
    expect(calls).toBe(1)
  })

  it('stores a decimal that keeps its constructor as a property only through encode and decode', () => {
    class Decimal {
      constructor(readonly digits: string) {
        this.constructor = Decimal
      }
    }
    const price = new Decimal('1.10')
    expect(() => new Values([Decimal]).capture(price)).toThrow(/value\.constructor.*an encode and a decode/)
    const codec = new Values([
      { type: Decimal, encode: (d: Decimal) => d.digits, decode: (s: string) => new Decimal(s) },
    ])
    for (const form of everyForm(codec, codec, price)) expectSame(form, price)
  })

  it('names the instance on which decode fails', () => {
    const codec = new Values([{ type: URL, encode: String, decode: (href: string) => href }])
    const error = errorOf(() => codec.capture({ links: [new URL('http://localhost/')] }))
    expect([error.code, error.path]).toEqual(['UNCACHEABLE_VALUE', 'value.links[0]'])
    expect(error.message).toContain('decode must return an instance of URL')
  })

  it('cannot decode a class that this node lacks, or stores in another way', () => {
    const bytes = stored(new Values(TYPES), new User('Ada'))
    const encoded = { type: User, encode: (user: User) => user.name, decode: (name: string) => new User(name) }
    for (const types of [[], [encoded]]) {
      expect(() => new Values(types).decode(bytes, 0, bytes.length)).toThrow('needs the class User')
    }
  })

  it('tells a class that was defined again from one that was listed again', () => {
    const [Old, New] = [1, 2].map(() => class Shop {})
    const earlier = new Values([User, Old])
    const encoded = { type: Old, encode: () => 1, decode: () => new Old() }
    const lists = [[New], [Old, New], [{ type: class {}, name: 'Shop' }], [Old], [Old, encoded], [New, Old], [], TYPES]
    expect(lists.map((types) => new Values(types).redefines(earlier))).toEqual(lists.map((_, index) => index < 3))
  })

  it('finds a renamed class by its name', () => {
    class Minified {}
    const bytes = stored(new Values(TYPES), new User('Ada'))
    const codec = new Values([{ type: Minified, name: 'User' }])
    expect(codec.decode(bytes, 0, bytes.length).value).toBeInstanceOf(Minified)
  })

  it('allows a repeated definition, and private statics', () => {
    const Counted = runInNewContext('(class Counted { static #n = 0; color = "#fff"; id = ++Counted.#n })')
    expect(new Values([...TYPES, ...TYPES, Counted]).capture(new Counted()).value).toBeInstanceOf(Counted)
  })

  const secrets = new WeakMap()
  class Secretive {
    get secret() {
      return secrets.get(this)
    }
  }
  it.each<[unknown, string]>([
    [User, 'must be an array'],
    [[null], 'no class at index 0'],
    [[User, () => 1], 'no class at index 1'],
    [[class {}], 'needs a name'],
    [[{ type: User, encode: String }], 'both encode and decode'],
    [[{ type: User, serialize: String }], 'unknown field `serialize`'],
    [[User, { type: User, name: 'Person' }], 'twice'],
    [[Date], 'remove it'],
    [[Money], 'private members'],
    [[class Tax extends Money {}], 'private members'],
    [[Secretive], 'private members'],
    [[runInNewContext('(class Old { constructor() { __privateAdd(this, _a, 1) } })')], 'private members'],
    [[class Index extends Map {}], 'built-in Map'],
    [[RegExp], 'built-in RegExp'],
  ])('rejects a bad definition (%#)', (types, message) => {
    const error = errorOf(() => new Values(types as never))
    expect([error.code, error.message]).toEqual(['INVALID_OPTION', expect.stringContaining(message)])
  })
})
