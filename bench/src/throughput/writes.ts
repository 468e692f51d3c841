import assert from 'node:assert/strict'
import { setImmediate } from 'node:timers/promises'
import type { Key } from '@tierline/core'
import { waitFor } from '@tierline/testkit'
import { drive } from '../drive.ts'
import type { CacheNode, TierlineNode } from '../entrants/entrant.ts'
import { makeRows, type Row, seeded, zipfDeck } from '../records.ts'
import type { Script, Stage } from './stage.ts'

const PATIENCE_MS = 10_000
const MIXED_NODES = 3
const MIXED_INVALIDATIONS = 0.02

/** Reads until the listener holds every key. A peer's fills are broadcast too, and can undo the first try. */
async function prime(stage: Stage, listener: CacheNode): Promise<void> {
  await waitFor(
    async () => {
      await stage.readAll(listener)
      return stage.keys.every((key) => listener.peek(key))
    },
    { interval: 1, timeout: PATIENCE_MS },
  )
}

/**
 * Times one write of every key, `scene.size` of them a call. Each call resolves on Redis's reply, but a peer may publish after that, so the clock
 * runs until the listener has heard of the last writes. All the others must have arrived by then.
 */
async function timePass(stage: Stage, write: (step: number) => Promise<unknown>, heard: (id: number) => boolean) {
  const { keys, scene } = stage
  const { lanes, size = 1 } = scene
  await stage.stopwatch.time(async () => {
    await drive({ lanes, until: { count: keys.length / size }, call: write })
    const deadline = performance.now() + PATIENCE_MS
    // On Cluster, the last writes need not be the last to arrive.
    for (let id = scene.cluster ? 0 : keys.length - lanes * size; id < keys.length; id++) {
      while (!heard(id) && performance.now() < deadline) await setImmediate()
    }
    return keys.length
  })
  const unheard = keys.filter((_, id) => !heard(id)).length
  assert.equal(unheard, 0, `The listener still serves the old value of ${unheard} keys`)
}

/** Overwrites keys that Redis and a second node hold. That node may drop its copy, or take the new value. */
export const sets: Script = async (stage) => {
  const [writer, listener] = [await stage.open(), await stage.open()]
  const { keys, scene } = stage
  const edition = (rows: Row[], revision: number) => rows.map((row) => Object.assign(row, { revision }))
  const editions = [edition(stage.rows, 0), edition(makeRows(keys.length, scene, 2), 1)]
  let revision = 0
  await stage.fill(writer)
  return async (ms) => {
    await stage.repeat(ms, async () => {
      await prime(stage, listener)
      const old = revision
      revision = 1 - old
      const rows = editions[revision]
      stage.store(keys, rows)
      await timePass(
        stage,
        (id) => writer.set(keys[id], rows[id]),
        (id) => (listener.peek(keys[id]) as (typeof rows)[number] | undefined)?.revision !== old,
      )
    })
    await stage.checkRedis()
  }
}

/** Invalidates keys that Redis and both nodes hold. That each must be loaded again shows that Redis dropped it. */
const removals =
  (remover: (writer: CacheNode, stage: Stage) => (step: number) => Promise<unknown>): Script =>
  async (stage) => {
    const [writer, listener] = [await stage.open(), await stage.open()]
    const { keys } = stage
    const remove = remover(writer, stage)
    await stage.fill(writer)
    return (ms) =>
      stage.repeat(ms, async () => {
        await prime(stage, listener)
        await timePass(stage, remove, (id) => listener.peek(keys[id]) === undefined)
        const loads = stage.loads
        await stage.fill(writer)
        assert.equal(stage.loads - loads, keys.length, 'Each invalidated key is loaded once')
      })
  }

export const invalidations = removals(
  (writer, { keys }) =>
    (id) =>
      writer.invalidate(keys[id]),
)

/** The same through a call that takes `scene.size` keys. */
const inGroups = (remove: (node: TierlineNode, keys: Key[]) => Promise<unknown>): Script =>
  removals(
    (writer, { keys, scene: { size = 1 } }) =>
      (step) =>
        remove(writer as TierlineNode, keys.slice(step * size, (step + 1) * size)),
  )

export const batchInvalidations = inGroups(({ invalidateMany }, keys) => invalidateMany?.(keys) as Promise<unknown>)

export const expiries = inGroups(({ shops }, keys) => shops.expire(keys))

/** Each key is invalidated by a call of its own, as the code inside a transaction would. */
export const transactions = inGroups(({ cache, shops }, keys) =>
  cache.transaction(() => Promise.all(keys.map((key) => shops.invalidate(key)))),
)

/** Reads and invalidations of Zipf-distributed keys, spread over three nodes. */
export const mixed: Script = async (stage) => {
  const nodes: CacheNode[] = []
  while (nodes.length < MIXED_NODES) nodes.push(await stage.open())
  const { keys, scene } = stage
  const deck = zipfDeck(keys.length, 500_000)
  const random = seeded(2)
  const isWrite = deck.map(() => random.bool(MIXED_INVALIDATIONS))
  await stage.fill(nodes[0])
  const loadsToFill = stage.loads
  let from = 0
  let invalidated = 0
  const call = (step: number): Promise<unknown> => {
    const node = nodes[step % MIXED_NODES]
    const at = step % deck.length
    if (!isWrite[at]) return node.read(keys[deck[at]])
    invalidated++
    return node.invalidate(keys[deck[at]])
  }
  const accept = (row: unknown, step: number): boolean =>
    isWrite[step % deck.length] || (row as Row | undefined)?.id === deck[step % deck.length]
  return async (ms) => {
    await stage.stopwatch.time(() => drive({ lanes: scene.lanes, until: { ms }, from, call, accept }))
    from += stage.stopwatch.usage.ops
    const loads = stage.loads - loadsToFill
    assert(loads > 0 && loads <= invalidated * MIXED_NODES * 2, `${loads} loads for ${invalidated} invalidations`)
  }
}
