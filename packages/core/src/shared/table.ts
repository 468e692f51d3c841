const LEAST_DELETES_BETWEEN_COPIES = 512
/** A larger table's entries live long enough to be promoted anyway, and copying it would be a pause. */
const LARGEST_TO_COPY = 4096

/**
 * A Map for keys that come and go by the million. When V8 rebuilds a Map, the old storage keeps its entries and points
 * to the new. Once one is in the old generation, that chain keeps every short-lived value alive until a full
 * collection, which made an L2 hit a third slower. Moving to a new Map now and then cuts the chain.
 */
export class Table<V, K = string> {
  private map = new Map<K, V>()
  private deletes = 0

  get size(): number {
    return this.map.size
  }

  get(key: K): V | undefined {
    return this.map.get(key)
  }

  set(key: K, value: V): void {
    this.map.set(key, value)
  }

  delete(key: K): void {
    const { map } = this
    map.delete(key)
    if (++this.deletes < LEAST_DELETES_BETWEEN_COPIES + map.size * 4 || map.size > LARGEST_TO_COPY) return
    this.map = new Map(map)
    this.deletes = 0
  }

  clear(): void {
    this.map = new Map()
  }

  values(): Iterable<V> {
    return this.map.values()
  }
}
