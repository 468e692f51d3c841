import { setTimeout as sleep } from 'node:timers/promises'
import { type Commit, type JournalEntry, now } from '../history.ts'
import type { SharedLog } from '../shared-log.ts'
import { EVERYTHING, keyOf, SPACES, TAG_COUNTS, tagsOf } from '../spaces.ts'
import type { Context } from './context.ts'

/** Commits to the origin. Whatever the cache does after the last call of `issue` is the invalidation. */
interface Transaction {
  id: string
  commit(scopes: string[], details?: Partial<Pick<Commit, 'secondDelete' | 'booked'>>): number
  issue(): void
}

/** Changes the origin at random, tells the cache in each of the ways there are, and journals both. */
export class Writer {
  readonly #context: Context
  readonly #journal: SharedLog<JournalEntry>
  #writes = 0
  #pendingEvents = 0
  #hasPending = false

  constructor(context: Context, journal: SharedLog<JournalEntry>) {
    this.#context = context
    this.#journal = journal
    context.cache.on('invalidationPending', () => this.#pendingEvents++)
  }

  /** Makes one write. Bulk ones are rare, because each also wipes out the traces of earlier mistakes. */
  step(): Promise<void> {
    const roll = this.#context.random.real(0, 100)
    if (roll < 45) return this.#update()
    if (roll < 78) return this.#invalidate()
    if (roll < 98) return this.#set()
    return roll < 99.9 ? this.#invalidateTag() : this.#clear()
  }

  /** Journals the moment at which the cache says that Redis has all that was pending. */
  notePending(): void {
    if (!this.#hasPending || this.#context.cache.health().pendingInvalidations > 0) return
    this.#hasPending = false
    this.#journal.append({ type: 'drained', node: this.#context.node, at: now() })
  }

  #update(): Promise<void> {
    const { cache, random } = this.#context
    const { store, ids, keys } = this.#rows()
    const strict = random.bool()
    return this.#transact(strict ? 'update strict' : 'update', ({ commit, issue }) => {
      const wasHealthy = cache.health().status === 'ok'
      const write = async (): Promise<void> => {
        commit(keys, { secondDelete: true, booked: wasHealthy && cache.health().status === 'ok' })
        await sleep(random.integer(0, random.bool(0.03) ? 2_000 : 20))
        issue()
      }
      return store.update(ids, write, { strict })
    })
  }

  #invalidate(): Promise<void> {
    const { space, store, ids, keys } = this.#rows()
    if (space === 'filtered') {
      return this.#transact('bloom.add', ({ commit }) => {
        commit(keys)
        return store.bloom.add(ids)
      })
    }
    const secondDelete = this.#context.random.bool()
    return this.#transact('invalidate', ({ commit }) => {
      commit(keys, { secondDelete })
      return store.invalidate(ids, { doubleDelete: secondDelete })
    })
  }

  #set(): Promise<void> {
    const { space, store, ids, keys } = this.#rows()
    const tags = Object.values(tagsOf(space, ids[0]) ?? {})
    return this.#transact('set', ({ id, commit }) => {
      const row = { key: keys[0], version: commit([keys[0]]), by: this.#context.node, setBy: id }
      return store.set(ids[0], row, { tags })
    })
  }

  #invalidateTag(): Promise<void> {
    const { cache, random } = this.#context
    const [kind, count] = random.pick(Object.entries(TAG_COUNTS))
    const tag = `${kind}-${random.integer(0, count - 1)}`
    return this.#transact('invalidateTag', ({ commit }) => {
      commit([tag])
      return cache.invalidateTag(tag)
    })
  }

  #clear(): Promise<void> {
    const { cache, stores, random } = this.#context
    const scope = random.pick([...SPACES, EVERYTHING] as const)
    return this.#transact('clear', ({ commit }) => {
      commit([scope])
      return (scope === EVERYTHING ? cache : stores[scope]).clear()
    })
  }

  #rows() {
    const { pick, random, stores } = this.#context
    const { space, ids } = pick('write', random.bool(0.1) ? 4 : 1)
    return { space, ids, store: stores[space], keys: ids.map((id) => keyOf(space, id)) }
  }

  async #transact(method: string, run: (transaction: Transaction) => Promise<void>): Promise<void> {
    const { node, origin } = this.#context
    const id = `${node}#${++this.#writes}`
    const began = now()
    let issued = began
    let eventsBefore = 0
    const issue = (): void => {
      eventsBefore = this.#pendingEvents
      issued = now()
    }
    const commit: Transaction['commit'] = (scopes, { secondDelete = false, booked = false } = {}) => {
      const version = origin.commit(id, scopes)
      const record = { id, node, method, scopes, version, began, committed: now(), secondDelete, booked }
      this.#journal.append({ type: 'commit', commit: record })
      issue()
      return version
    }

    let pending: boolean
    try {
      await run({ id, commit, issue })
      // A lenient `update` resolves even if its invalidation is pending, and only an event tells.
      pending = method === 'update' && this.#pendingEvents > eventsBefore
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      pending = code === 'INVALIDATION_PENDING'
      // A `set` that could not store its value has still removed the old one.
      if (!pending && !(method === 'set' && code === 'REDIS_UNAVAILABLE')) throw error
    }
    this.#hasPending ||= pending
    this.#journal.append({ type: 'outcome', id, outcome: { issued, settled: now(), pending } })
  }
}
