import { setTimeout as sleep } from 'node:timers/promises'
import { now, readBytes, readDuration } from '@tierline/invalidation-bus/shared'
import { afterEach, describe, expect, test, vi } from 'vitest'

describe('durations', () => {
  test.each([
    ['1h30m', 5_400_000],
    ['1h 30 min', 5_400_000],
    ['5 minutes', 300_000],
    ['1w', 604_800_000],
    ['300000', 300_000],
    [' 1.5S ', 1500],
    ['250MS', 250],
    ['5 Minutes', 300_000],
    ['Infinity', Number.POSITIVE_INFINITY],
    [0, 0],
  ])('%j is %d ms', (text, ms) => expect(readDuration('ttl', text)).toBe(ms))

  test.each(['1M', '1 M', '1h30M'])('%j is ambiguous', (text) => {
    expect(() => readDuration('ttl', text)).toThrow(/'ttl'.*minutes or months/)
  })

  test('text that one option accepted is still held to the limits of another', () => {
    expect(readDuration('ttl', '7ms')).toBe(7)
    expect(() => readDuration('rebuildEvery', '7ms', 100)).toThrow(/'rebuildEvery' must be at least 100 ms/)
  })

  const JUNK = [
    '',
    's',
    'soon',
    '1h30',
    '1h 5 moments',
    '1,5h',
    '1.2.3s',
    '-5s',
    '1 month',
    '0x10',
    '1e3',
    '1'.repeat(1e6),
    null,
    {},
    Number.NaN,
  ]
  test.each(JUNK.map((junk) => [junk]))('junk %# is refused', (junk) => {
    expect(() => readDuration('ttl', junk)).toThrow(/'ttl' must be a number of milliseconds/)
  })
})

describe('sizes', () => {
  test.each([
    [64, 64],
    ['64', 64],
    ['64 B', 64],
    ['64mb', 64 * 2 ** 20],
    ['512Mi', 2 ** 29],
    ['1.5 GiB', 1.5 * 2 ** 30],
  ])('%j is %d bytes', (text, bytes) => expect(readBytes('maxBytes', text, 1)).toBe(bytes))

  test.each(['', 'mb', '64 apples', '64m', '1,5gb', '-1kb', '1gb 1mb', true, 0])('%j is refused', (junk) => {
    expect(() => readBytes('maxBytes', junk, 1)).toThrow(/'maxBytes' must be/)
  })
})

describe('the clock', () => {
  afterEach(() => void vi.useRealTimers())
  const HOUR = 3_600_000
  const expectSince = (start: number, ms: number) =>
    expect(Math.floor((now() - start + 0.001) / 10_000)).toBe(ms / 10_000)

  test('moves with fake timers, also when they moved before it was read', () => {
    const start = now()
    vi.useFakeTimers()
    vi.advanceTimersByTime(HOUR)
    expectSince(start, HOUR)
    const faked = now()
    vi.advanceTimersByTime(5)
    expect(now() - faked).toBeCloseTo(5)
  })

  test('does not jump when they are removed, installed again or reset', async () => {
    const start = now()
    for (const hours of [1, 2]) {
      vi.useFakeTimers()
      expectSince(start, (hours - 1) * HOUR)
      vi.advanceTimersByTime(HOUR)
      expectSince(start, hours * HOUR)
      vi.clearAllTimers()
      vi.setSystemTime(0)
      expectSince(start, hours * HOUR)
      vi.useRealTimers()
      expectSince(start, hours * HOUR)
    }
    const real = now()
    await sleep(20)
    expect(now() - real).toBeGreaterThan(15)
  })
})
