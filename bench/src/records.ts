import { MersenneTwister19937, Random } from 'random-js'

/** A cached value. Timed loops check its `id`, and samples are compared in full afterwards. */
export interface Row {
  id: number
  key?: string
}

/** What a set of rows looks like. */
export interface Shape {
  /** Size as JSON, roughly. Default 400. */
  bytes?: number
  /** Timestamps are `Date`s, not text. */
  dates?: boolean
  /** Adds an object whose keys differ from row to row. */
  varied?: 'optional fields' | 'ids as keys'
}

const WORDS =
  `amber bakery bridge candle corner daily east fresh garden harbour honey island kitchen lantern market mill
north olive orchard pantry quay river roast salt station stone tailor union valley willow yard`.split(/\s+/)
const CITIES = ['Lisbon', 'Osaka', 'Toronto', 'Nairobi', 'Leeds', 'Austin', 'Perth', 'Lyon', 'Pune', 'Zürich']
const SHOP_BYTES = 400
const PRODUCT_BYTES = 190

/** The same numbers in every run and every process. */
export const seeded = (seed: number): Random => new Random(MersenneTwister19937.seed(seed))

export const keyOf = (id: number): string => `shop-${id}`

/** Makes shops with ids from 0, as a database driver would hand them over. Large ones list their products. */
export function makeRows(count: number, { bytes = SHOP_BYTES, dates = false, varied }: Shape = {}, seed = 1): Row[] {
  const random = seeded(seed)
  const words = (least: number, most: number): string[] =>
    Array.from({ length: random.integer(least, most) }, () => random.pick(WORDS))
  const moment = (): string => new Date(random.integer(1.5e12, 1.8e12)).toISOString()
  const product = (): object => ({
    sku: random.hex(10),
    title: words(2, 5).join(' '),
    price: random.integer(99, 99_999) / 100,
    stock: random.integer(0, 900),
    summary: words(4, 10).join(' '),
    listed: random.bool(0.9),
    updatedAt: moment(),
  })
  const details = (): object => {
    const keys =
      varied === 'ids as keys'
        ? Array.from({ length: 20 }, () => `sku-${random.hex(8)}`)
        : WORDS.filter(() => random.bool(0.6))
    return Object.fromEntries(keys.map((key) => [key, random.bool() ? random.integer(0, 900) : words(1, 3).join(' ')]))
  }
  const shop = (id: number): object => ({
    id,
    key: keyOf(id),
    name: words(2, 3).join(' '),
    email: `${words(1, 2).join('.')}@example.com`,
    about: random.bool(0.9) ? words(6, 18).join(' ') : null,
    rating: random.integer(10, 50) / 10,
    reviews: random.integer(0, 20_000),
    open: random.bool(0.8),
    labels: words(1, 4),
    address: {
      street: `${random.integer(1, 300)} ${words(1, 2).join(' ')} road`,
      city: random.pick(CITIES),
      postcode: random.hex(6),
    },
    createdAt: moment(),
    updatedAt: moment(),
    details: varied && details(),
    products:
      bytes > SHOP_BYTES
        ? Array.from({ length: Math.round((bytes - SHOP_BYTES) / PRODUCT_BYTES) }, product)
        : undefined,
  })
  const revive = (name: string, value: string): unknown => (name.endsWith('At') ? new Date(value) : value)
  // Parsing gives flat strings that no two rows share.
  return Array.from({ length: count }, (_, id) =>
    bytes < SHOP_BYTES ? { id } : JSON.parse(JSON.stringify(shop(id)), dates ? revive : undefined),
  )
}

/** Shuffled ids below `count`, about `length` of them, each as frequent as `1 / (id + 1)`. */
export function zipfDeck(count: number, length: number): number[] {
  const weights = Array.from({ length: count }, (_, id) => 1 / (id + 1))
  const scale = length / weights.reduce((sum, weight) => sum + weight)
  return seeded(1).shuffle(weights.flatMap((weight, id) => Array<number>(Math.round(weight * scale)).fill(id)))
}
