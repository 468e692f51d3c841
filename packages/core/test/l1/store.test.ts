import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { FrequencySketch, hashKey } from '../../src/l1/sketch.ts'
import { Resident, Store } from '../../src/l1/store.ts'

const LIKE_NUMBERS = ['0', '00', '7', '07', '70', '7.0', '-7', '7:', '1e3', '1000', '999999999', '1000000000']
const KEYS = [...LIKE_NUMBERS, ...Array.from({ length: 12 }, (_, index) => `k${index}`)]

const limits = fc.record({
  maxEntries: fc.constantFrom(1, 2, 3, 8, 20, Number.MAX_SAFE_INTEGER, Infinity),
  maxBytes: fc.constantFrom(1, 50, 300, 1000, Infinity),
})
const step = fc.record({
  action: fc.oneof(
    { weight: 60, arbitrary: fc.constantFrom('put', 'put', 'put', 'get', 'get', 'delete') },
    { weight: 1, arbitrary: fc.constant('clear') },
  ),
  owner: fc.nat(1),
  key: fc.constantFrom(...KEYS),
  weight: fc.constantFrom(1, 10, 10, 25, 50, 51, 400),
  minor: fc.constantFrom(false, false, false, true),
})

describe('the store', () => {
  test.for([0, -0, 7, -7, 7.5, 1000, 999_999_999, 1e9, 2 ** 32 + 7, 1e21])('finds the text of %d', (number) => {
    const section = new Store({ maxEntries: 100, maxBytes: Infinity }).section()
    for (const key of [String(number), ...KEYS]) section.put(new Resident(key, 1, false))
    expect(section.peek(number)?.key).toBe(String(number))
  })

  test('agrees with a model that forgets only what is counted as evicted', () => {
    const property = fc.property(limits, fc.array(step, { maxLength: 400, size: 'max' }), (bounds, steps) => {
      const store = new Store(bounds)
      const sides = [0, 1].map(() => ({ section: store.section(), model: new Map(), evictions: 0 }))
      const weigh = (entries) => entries.reduce((sum, entry) => sum + entry.weight, 0)
      const held = () => sides.flatMap(({ model }) => [...model.values()])
      const fits = () => held().length <= bounds.maxEntries && weigh(held()) <= bounds.maxBytes
      const check = (holds, what) => holds || expect.fail(what)

      for (const { action, owner, key, weight, minor } of steps) {
        const { section, model } = sides[owner]
        if (action === 'put') {
          const entry = new Resident(key, weight, minor)
          section.put(entry)
          if (weight <= bounds.maxBytes) model.set(key, entry)
          else model.delete(key)
        } else if (action === 'delete') {
          section.delete(key)
          model.delete(key)
        } else if (action === 'clear') {
          section.clear()
          model.clear()
        }
        check((action === 'get' ? section.get(key) : section.peek(key)) === model.get(key), 'reads the last write')

        const neededRoom = !fits()
        for (const side of sides) {
          for (const known of KEYS) {
            const found = side.section.peek(known)
            if (found === side.model.get(known)) continue
            check(found === undefined, 'never returns a deleted or replaced entry')
            check(neededRoom, 'evicts only for room')
            side.model.delete(known)
            side.evictions++
          }
          check(side.section.size === side.model.size, 'counts entries')
          check(side.section.bytes === weigh([...side.model.values()]), 'counts bytes')
          check(side.section.evictions === side.evictions, 'counts evictions')
        }
        check(fits(), 'keeps both bounds')
      }
    })
    fc.assert(property, { seed: 20_251, numRuns: 300 })
  })

  test('takes the same entry twice', () => {
    const section = new Store({ maxEntries: 2, maxBytes: 100 }).section()
    const entry = new Resident('a', 60, false)
    section.put(entry)
    section.put(entry)
    expect([section.get('a'), section.size, section.bytes, section.evictions]).toEqual([entry, 1, 60, 0])
  })

  test('keeps reloaded entries, and few keys of deleted ones', () => {
    const section = new Store({ maxEntries: 1000, maxBytes: Infinity }).section()
    for (let index = 0; index < 5000; index++) {
      for (const key of ['reloaded', `gone${index}`]) section.put(new Resident(key, 1, false))
      section.delete(`gone${index}`)
      expect(section.peek('reloaded')).toBeDefined()
      section.delete('reloaded')
    }
    expect(section.entries.size).toBeLessThan(20)
  })
})

describe('the sketch', () => {
  test("does not count one section's keys as another's", () => {
    const sketch = new FrequencySketch()
    sketch.fit(KEYS.length)
    for (const key of KEYS) sketch.record(hashKey(0, key), 5)
    expect(KEYS.map((key) => sketch.frequency(hashKey(0, key)))).toEqual(KEYS.map(() => 5))
    expect(KEYS.map((key) => sketch.frequency(hashKey(1, key)))).toEqual(KEYS.map(() => 0))
  })

  test('saturates, keeps its counts as it grows, and halves them with age', () => {
    const sketch = new FrequencySketch()
    const hash = hashKey(0, 'hot')
    sketch.record(hash, 100)
    for (let entries = 1; entries <= 1000; entries++) sketch.fit(entries)
    expect(sketch.frequency(hash)).toBe(15)
    for (let index = 0; index < 20_000; index++) sketch.record(hashKey(0, `cold${index}`), 1)
    expect(sketch.frequency(hash)).toBe(7)
  })
})
