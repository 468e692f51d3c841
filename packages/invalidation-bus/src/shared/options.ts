import { inspect } from 'node:util'
import bytes from 'bytes'
import { distance } from 'fastest-levenshtein'
import { LRUCache } from 'lru-cache'
import ms, { type StringValue } from 'ms'
import { TierlineError } from './errors.ts'
import { DAY_MS } from './time.ts'

/** Milliseconds, or text such as `'30s'`, `'1h30m'` or `'5 minutes'`. */
export type Duration = number | string

export const DEFAULT_DOUBLE_DELETE_MS = 400

const AMOUNT = String.raw`(?:\d+(?:\.\d+)?|\.\d+)`
const DURATION_PART = new RegExp(`${AMOUNT} *[a-z]+`, 'gi')
const BARE_NUMBER = new RegExp(`^(?:${AMOUNT}|Infinity)$`)
/** `bytes` would take the leading digits of anything else. */
const SIZE = new RegExp(`^${AMOUNT} *(?:[kmgt]?b)$`, 'i')
const MAX_TEXT_LENGTH = 100
/** A call's options are read on each hit too, and parsing a duration costs twice as much as the hit. */
const parsedDurations = new LRUCache<string, number>({ max: 256 })

export function invalidOption(name: string, value: unknown, expected: string): TierlineError {
  const shown = inspect(value, {
    depth: 0,
    maxStringLength: 40,
    maxArrayLength: 4,
    breakLength: Number.POSITIVE_INFINITY,
  })
  return new TierlineError('INVALID_OPTION', `Option '${name}' must be ${expected}, but is ${shown}.`)
}

export function readDuration(name: string, value: unknown, least = 0, most = Number.POSITIVE_INFINITY): number {
  const duration = typeof value === 'string' ? readDurationText(name, value) : readNumber(value, parseDuration)
  if (Number.isNaN(duration))
    throw invalidOption(name, value, "a number of milliseconds, or text with units such as '30s', '1h30m' or '2 days'")
  if (duration < least)
    throw invalidOption(name, value, `at least ${least} ms (a number counts milliseconds; write '30s' for seconds)`)
  if (duration > most) throw invalidOption(name, value, `at most ${most} ms`)
  return duration
}

function readDurationText(name: string, text: string): number {
  const known = parsedDurations.get(text)
  if (known !== undefined) return known
  if (/[\d\s]M(?![a-zA-Z])/.test(text))
    throw invalidOption(name, text, "unambiguous: 'M' could be minutes or months, so write 'min' or a number of days")
  const duration = readNumber(text, parseDuration)
  if (!Number.isNaN(duration)) parsedDurations.set(text, duration)
  return duration
}

/** A delay that a timer will wait for. */
export const readDelay = (name: string, value: unknown, least = 0): number =>
  readDuration(name, value, least, 24 * DAY_MS)

/** `true` stands for `otherwise`, and `false` for no second delete. */
export function readDoubleDelete(value: unknown, otherwise: number): number {
  if (value === undefined || value === true) return otherwise
  return value === false ? 0 : readDelay('doubleDelete', value)
}

/** A number of bytes, or text such as `'64mb'` or `'1.5 GiB'`. Units are powers of 1,024, as in Redis. */
export function readBytes(name: string, value: unknown, least = 0): number {
  const size = readNumber(value, parseSize)
  if (Number.isNaN(size)) throw invalidOption(name, value, "a number of bytes, or text with a unit such as '64mb'")
  if (size < least) throw invalidOption(name, value, `at least ${least} bytes`)
  return Math.floor(size)
}

/** Refuses anything but an object with known names, and suggests the name that was probably meant. */
export function checkOptionNames(where: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new TierlineError('INVALID_OPTION', `The options of ${where} must be an object, such as { ${known[0]}: … }.`)
  }
  for (const name in options) {
    if (known.includes(name)) continue
    const meant = guessName(name, known)
    const guess = meant === undefined ? '' : ` Did you mean '${meant}'?`
    throw new TierlineError(
      'INVALID_OPTION',
      `Unknown option '${name}' in ${where}.${guess} Known: ${known.join(', ')}.`,
    )
  }
}

function guessName(name: string, known: readonly string[]): string | undefined {
  const synonym = /^(ur[il]|host|port|client)$/.test(name) ? 'redis' : /^(namespace|keyPrefix)$/.test(name) && 'prefix'
  if (synonym) return known.find((candidate) => candidate === synonym)
  const gap = (candidate: string): number => distance(name.toLowerCase(), candidate.toLowerCase())
  return known.toSorted((a, b) => gap(a) - gap(b)).find((candidate) => gap(candidate) <= Math.max(2, name.length / 3))
}

/** NaN for what is neither a number nor text that stands for one. */
function readNumber(value: unknown, parseUnits: (text: string) => number): number {
  if (typeof value === 'number') return value
  if (typeof value !== 'string' || value.length > MAX_TEXT_LENGTH) return Number.NaN
  const text = value.trim()
  return BARE_NUMBER.test(text) ? Number(text) : parseUnits(text)
}

/** `ms` reads one amount with its unit, and gives `undefined` for a unit that it does not know. */
function parseDuration(text: string): number {
  const parts = text.match(DURATION_PART)
  if (parts === null || text.replace(DURATION_PART, '').trim() !== '') return Number.NaN
  return parts.reduce((sum, part) => sum + ms(part as StringValue), 0)
}

function parseSize(text: string): number {
  const plain = text.replace(/([kmgt])ib?$/i, '$1b').replace(/^\./, '0.')
  return (SIZE.test(plain) ? bytes.parse(plain) : null) ?? Number.NaN
}
