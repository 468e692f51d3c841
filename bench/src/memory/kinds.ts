import { makeRows, type Shape } from '../records.ts'

const rows =
  (shape?: Shape) =>
  (count: number, seed: number): unknown[] =>
    makeRows(count, shape, seed)
const each =
  (make: (id: number) => unknown) =>
  (count: number, seed: number): unknown[] =>
    Array.from({ length: count }, (_, index) => make(seed * count + index))
const range = (length: number, from: number): number[] => Array.from({ length }, (_, index) => from + index)

/** Kinds of value whose weight is checked against the heap. Each makes `count` different ones. */
export const KINDS: Record<string, (count: number, seed: number) => unknown[]> = {
  'Small numbers': each((id) => id),
  '400-byte records': rows(),
  '400-byte records with Dates': rows({ dates: true }),
  '20 KB records': rows({ bytes: 20_000 }),
  'ASCII text, 2,000 characters': each((id) => String(id).padEnd(2000, 'shop ')),
  'Japanese text, 2,000 characters': each((id) => String(id).padEnd(2000, '商店街')),
  'Buffers of 4 KB': each((id) => Buffer.alloc(4096, id)),
  'Arrays of 200 fractions': each((id) => range(200, id + 0.5)),
  'Maps of 50 entries': each((id) => new Map(range(50, id).map((item) => [`item-${item}`, item]))),
}
