import { PLAIN, type RecordKind } from './types.ts'

export type Fields = Record<string, unknown>

/** Compiling costs about as much as this many slow runs. */
export const COMPILE_AFTER = 100

export function blank(kind: RecordKind): Fields {
  return kind === PLAIN ? {} : Object.create(kind.prototype)
}

/** Whether assigning `key` could reach a setter or a read-only property, as `__proto__` does. */
export function isInherited(kind: RecordKind, key: string): boolean {
  return kind.prototype !== null && key in kind.prototype
}

export function define(record: Fields, key: string, value: unknown): void {
  Object.defineProperty(record, key, { value, writable: true, enumerable: true, configurable: true })
}

export function put(kind: RecordKind, record: Fields, key: string, value: unknown): void {
  if (isInherited(kind, key)) define(record, key, value)
  else record[key] = value
}

/** Whether the key may be an array index. Those come first among an object's keys. */
export function startsWithDigit(key: string): boolean {
  const code = key.charCodeAt(0)
  return code >= 48 && code <= 57
}

/** Makes V8 keep the record's integer keys in a hash table: otherwise `{ 1000: true }` takes 12 KB. */
export function keepSparse(record: Fields): void {
  record[2 ** 30] = 0
  delete record[2 ** 30]
}

/**
 * Compiles `(input, context) => record`, where `field` gives the source of each field's value. V8 makes an object
 * literal several times faster than a loop can. Names enter the source only as JSON strings.
 * Gives `undefined` where the process forbids code generation.
 */
export function compileRecord<Input, Context = void>(
  kind: RecordKind,
  keys: readonly string[],
  field: (name: string, index: number) => string,
): ((input: Input, context: Context) => Fields) | undefined {
  const parts = keys.map((key, index) => {
    const name = JSON.stringify(key)
    const value = field(name, index)
    if (kind === PLAIN) return `${key === '__proto__' ? `[${name}]` : name}: ${value}`
    return isInherited(kind, key) ? `define(record, ${name}, ${value})` : `record[${name}] = ${value}`
  })
  const body =
    kind === PLAIN
      ? `({ ${parts.join(', ')} })`
      : `{ const record = Object.create(of); ${parts.join('; ')}; return record }`
  try {
    return new Function('of', 'define', `'use strict'; return (input, context) => ${body}`)(kind.prototype, define)
  } catch (error) {
    if ((error as Error).name === 'EvalError') return undefined
    throw error
  }
}
