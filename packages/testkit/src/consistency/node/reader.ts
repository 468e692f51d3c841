import { setTimeout as sleep } from 'node:timers/promises'
import type { LoadContext, ReadOptions } from '@tierline/core'
import { now, type Read, type Row } from '../history.ts'
import { keyOf, type Space, TAG_COUNTS, tagsOf } from '../spaces.ts'
import type { Context } from './context.ts'

type Answers = ReadonlyMap<number, Row | null | undefined>
type Method = 'peek' | 'get' | 'getMany' | 'getOrLoad' | 'getOrLoadMany'

const MIX: Method[] = Object.entries({ getOrLoad: 30, peek: 10, get: 7, getOrLoadMany: 2, getMany: 1 }).flatMap(
  ([method, share]) => Array(share).fill(method),
)
/** Past these, a read becomes a peek, so that stalled reads neither pile up nor hide what L1 serves. */
const MAX_IN_FLIGHT = { calls: 600, perKey: 4 }

class OriginDown extends Error {}

/** Reads at random, and keeps the answers for the checker. */
export class Reader {
  /** Emptied by whoever collects them. */
  readonly reads: Read[] = []
  readonly #context: Context
  readonly #inFlight = new Map<string, number>()
  #calls = 0

  constructor(context: Context) {
    this.#context = context
  }

  /** Makes one call, and tells whether it gave anything to check. */
  async step(): Promise<boolean> {
    const { node, random, pick } = this.#context
    let method = random.pick(MIX)
    const { space, ids } = pick('read', method.endsWith('Many') ? random.integer(2, 8) : 1)
    // A call's tags go on all of its keys, so a batch stays within one tag.
    if (tagsOf(space, 0)) ids.splice(0, ids.length, ...new Set(ids.map((id) => sameCallTag(id, ids[0]))))
    const isCrowded = (id: number): boolean => (this.#inFlight.get(keyOf(space, id)) ?? 0) >= MAX_IN_FLIGHT.perKey
    if (this.#calls >= MAX_IN_FLIGHT.calls || ids.some(isCrowded)) {
      method = 'peek'
      ids.length = 1
    }
    const keys = ids.map((id) => keyOf(space, id))
    // This count cannot see a background refresh, or what is left of a batch that failed.
    const alone = keys.map((key) => this.#track(key, 1) === 1 && space !== 'revalidated' && space !== 'fragile')
    const tiers = new Map<unknown, string>()
    const options: ReadOptions<Row> = {}
    const tags = tagsOf(space, ids[0])
    if (tags) options.tags = [tags.call]
    // Calls without options may take a faster path, so leave some of them bare.
    if (space !== 'plain' || random.bool()) options.onRead = (tier, id) => tiers.set(id, tier)

    this.#calls++
    const began = now()
    try {
      const answers = await this.#call(method, space, ids, options.onRead && options)
      const ended = now()
      const before = this.reads.length
      ids.forEach((id, index) => {
        const row = answers.get(id)
        if (row === undefined && !method.startsWith('getOrLoad')) return
        const tier = tiers.get(id)
        const read: Read = { node, method, key: keys[index], began, ended, row: row ?? null, tier }
        if (tier === 'l2' && alone[index]) read.direct = true
        if (tier === 'stale' && space === 'fragile') read.afterError = true
        this.reads.push(read)
      })
      return this.reads.length > before
    } catch (error) {
      if (!(error instanceof OriginDown)) throw error
      return false
    } finally {
      this.#calls--
      for (const key of keys) this.#track(key, -1)
    }
  }

  async #call(method: Method, space: Space, ids: number[], options?: ReadOptions<Row>): Promise<Answers> {
    const store = this.#context.stores[space]
    const [id] = ids
    switch (method) {
      case 'peek':
        return new Map([[id, store.peek(id)]])
      case 'get':
        return new Map([[id, await store.get(id)]])
      case 'getMany':
        return store.getMany(ids)
      case 'getOrLoadMany':
        return store.getOrLoadMany<Row | null, number>(
          ids,
          (missing, load) => this.#load(space, missing, load),
          options,
        )
      case 'getOrLoad': {
        const loader = async (_: number, load: LoadContext) => (await this.#load(space, [id], load)).get(id) ?? null
        return new Map([[id, await store.getOrLoad<Row | null, number>(id, loader, options)]])
      }
    }
  }

  /** Reads the origin first and dawdles afterwards, which is what makes a fill stale. */
  async #load(space: Space, ids: number[], load: LoadContext): Promise<Map<number, Row>> {
    const { node, origin, random } = this.#context
    const rows = new Map<number, Row>()
    for (const id of ids) {
      const key = keyOf(space, id)
      const { version, written, at } = origin.read(key)
      if (written || space !== 'filtered') rows.set(id, { key, version, by: node, loadedAt: at })
    }
    await sleep(random.integer(0, random.bool(0.005) ? 2_500 : random.bool(0.1) ? 80 : 5))
    if (space === 'fragile' && random.bool(0.3)) throw new OriginDown()
    for (const id of ids) {
      const tags = tagsOf(space, id)
      if (tags) load.addTags(tags.loader)
    }
    return rows
  }

  #track(key: string, change: number): number {
    const count = (this.#inFlight.get(key) ?? 0) + change
    this.#inFlight.set(key, count)
    return count
  }
}

function sameCallTag(id: number, model: number): number {
  return id - (id % TAG_COUNTS.call) + (model % TAG_COUNTS.call)
}
