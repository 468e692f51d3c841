import { PLAIN, type RecordKind } from './kinds.ts'

export type Fields = Record<string, unknown>

/** Objects with more properties than this are dictionaries. */
export const MAX_KEYS = 128
/** Compiling costs about as much as this many slow runs. */
export const COMPILE_AFTER = 100

export function blank(kind: RecordKind): Fields {
  return kind === PLAIN ? {} : Object.create(kind.prototype)
}

/** Whether assigning `key` could reach a setter or a read-only property, as `__proto__` does. */
function isInherited(kind: RecordKind, key: string): boolean {
  return kind.prototype !== null && key in kind.prototype
}

export function define(record: Fields, key: string, value: unknown): void {
  Object.defineProperty(record, key, { value, writable: true, enumerable: true, configurable: true })
}

/** Whether the key may be an array index. Those come first among an object's keys. */
export function startsWithDigit(key: string): boolean {
  const code = key.charCodeAt(0)
  return code >= 48 && code <= 57
}

/**
 * Starts an object that V8 keeps as a hash table: new keys make no hidden classes, and with no prototype yet, none of
 * them can reach a setter.
 */
export function openDictionary(): Fields {
  return Object.create(null)
}

export function closeDictionary(record: Fields, kind: RecordKind): Fields {
  return Object.setPrototypeOf(record, kind.prototype)
}

type Field = (key: string, index: number) => unknown

export function fillDictionary(kind: RecordKind, keys: readonly string[], field: Field): Fields {
  const dictionary = openDictionary()
  for (let i = 0; i < keys.length; i++) dictionary[keys[i]] = field(keys[i], i)
  return closeDictionary(dictionary, kind)
}

/** Makes a record from its keys, in the way that is fastest for their number. */
export function fillRecord(kind: RecordKind, keys: readonly string[], field: Field): Fields {
  if (keys.length > MAX_KEYS) return fillDictionary(kind, keys, field)
  const record = blank(kind)
  for (let i = 0; i < keys.length; i++) {
    if (isInherited(kind, keys[i])) define(record, keys[i], field(keys[i], i))
    else record[keys[i]] = field(keys[i], i)
  }
  return record
}

/**
 * Compiles `(input, context) => record`, which is several times faster than a loop. `field` gives the source of each
 * field's value. Names enter the source only as identifiers or JSON strings. The code calls a constructor, because V8
 * learns to allocate a literal's objects in the old generation, which doubles the cost of reading large values.
 * Gives `undefined` where the process forbids code generation.
 */
export function compileRecord<Input, Context = void>(
  kind: RecordKind,
  keys: readonly string[],
  field: (name: string, index: number) => string,
): ((input: Input, context: Context) => Fields) | undefined {
  const steps = keys.map((key, index) => {
    const name = JSON.stringify(key)
    const value = field(name, index)
    return isInherited(kind, key)
      ? `define(this, ${name}, ${value})`
      : `this${/^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${name}]`} = ${value}`
  })
  const make =
    kind.prototype === null ? 'Record.call(Object.create(null), input, context)' : 'new Record(input, context)'
  const source = `'use strict'
    function Record(input, context) { ${[...steps, 'return this'].join('; ')} }
    Record.prototype = of
    return (input, context) => ${make}`
  try {
    return new Function('of', 'define', source)(kind.prototype, define)
  } catch (error) {
    if ((error as Error).name === 'EvalError') return undefined
    throw error
  }
}
