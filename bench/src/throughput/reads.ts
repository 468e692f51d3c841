import assert from 'node:assert/strict'
import { setImmediate } from 'node:timers/promises'
import type { Key } from '@tierline/core'
import { drive } from '../drive.ts'
import type { CacheNode } from '../entrants/entrant.ts'
import { keyOf } from '../records.ts'
import { expectTier, type Script, type Stage } from './stage.ts'

/** Makes the timed part of a round, which resolves to the number of keys read. */
type Reading = (stage: Stage, node: CacheNode) => (ms: number) => Promise<number>

/** Reads one key a call, going round all of them. */
const singly: Reading = ({ keys, scene }, node) => {
  let from = 0
  return async (ms) => {
    const done = await drive({
      lanes: scene.lanes,
      until: { ms },
      from,
      call: (step) => node.read(keys[step % keys.length]),
      accept: (row, step) => row?.id === step % keys.length,
    })
    from = (from + done) % keys.length
    return done
  }
}

type Rows = Awaited<ReturnType<CacheNode['readMany']>>

/** Whether the rows' ids add up to those of the batch with this index. */
function isBatch(rows: Rows, index: number, size: number): boolean {
  let sum = 0
  for (const row of rows.values()) sum += row?.id ?? Number.NaN
  return sum === size * (index * size + (size - 1) / 2)
}

/** Reads `size` keys a call. */
export const inBatches =
  (size: number): Reading =>
  ({ keys, scene }, node) => {
    const batches = Array.from({ length: keys.length / size }, (_, at) => keys.slice(at * size, (at + 1) * size))
    const accept = (rows: Rows, step: number): boolean => isBatch(rows, step % batches.length, size)
    const call = (step: number) => node.readMany(batches[step % batches.length])
    return async (ms) => size * (await drive({ lanes: scene.lanes, until: { ms }, call, accept }))
  }

/** Reads L1 with no `await`. */
export const peeking: Reading = ({ keys }, node) => {
  const call = (): Promise<void> => {
    for (let id = 0; id < keys.length; id++) if (node.peek(keys[id])?.id !== id) throw new Error(`L1 lost key ${id}`)
    return setImmediate()
  }
  return async (ms) => keys.length * (await drive({ lanes: 1, until: { ms }, call }))
}

/** Hits in one tier. Redis's own count of keys found shows which tier served them. */
export const hits =
  (tier: 'l1' | 'l2', reading: Reading = singly): Script =>
  async (stage) => {
    const node = await stage.open()
    await stage.fill(node)
    // node-redis keeps a value only once it has read it back, and on a busy machine a large one can outlast its lease.
    await stage.readAll(node)
    const read = reading(stage, node)
    return async (ms) => {
      const loads = stage.loads
      await stage.stopwatch.time(() => read(ms))
      const { ops, redisHits } = stage.stopwatch.usage
      const fromRedis = `Redis served ${redisHits} of ${ops} reads`
      // The margins are for heartbeats, and for the few keys that a small L1 keeps.
      if (tier === 'l1') expectTier(redisHits <= 50 + ops / 10_000, fromRedis)
      else expectTier(redisHits >= ops * 0.98 - stage.scene.l1Entries, fromRedis)
      expectTier(stage.loads === loads, `${stage.loads - loads} hits reached the origin`)
      await stage.checkSample(node)
    }
  }

/** Begins the process by loading every key in one call, as a job that warms the cache does. V8 learns from that where to allocate. */
export const afterWarming =
  (script: Script): Script =>
  async (stage) => {
    const node = await stage.open()
    await node.readMany(stage.keys)
    await node.readMany(stage.keys)
    await node.close()
    return script(stage)
  }

/** Reads every key once, `scene.size` of them a call. */
async function readAllInBatches({ keys, scene: { lanes, size = 1 } }: Stage, node: CacheNode): Promise<number> {
  const call = (step: number) => node.readMany(keys.slice(step * size, (step + 1) * size))
  const accept = (rows: Rows, step: number): boolean => isBatch(rows, step, size)
  return size * (await drive({ lanes, until: { count: keys.length / size }, call, accept }))
}

/** Keys that no tier has seen: each is loaded once, and must then be in Redis. */
export const misses: Script = async (stage) => {
  const node = await stage.open()
  const { lanes, feature } = stage.scene
  const readAll = () => (feature === 'many' ? readAllInBatches(stage, node) : stage.readAll(node, lanes))
  let unused = 0
  return async (ms) => {
    await stage.repeat(ms, async () => {
      const keys = stage.rows.map(() => keyOf(unused++))
      // A peer files the rows of a batch under the key that they hold.
      if (feature === 'many') for (const [id, row] of stage.rows.entries()) row.key = keys[id]
      stage.store(keys, stage.rows)
      const { loads, batchLoads } = stage
      await stage.stopwatch.time(readAll)
      assert.equal(stage.loads - loads, stage.keys.length, 'Each miss is one load')
      const batches = stage.batchLoads - batchLoads
      if (feature === 'batched')
        assert(batches > 0 && batches <= stage.keys.length / 4, `${stage.keys.length} misses took ${batches} batches`)
    })
    await stage.checkRedis()
  }
}

/** Keys that do not exist, which a Bloom filter keeps from the origin. */
export const rejections: Script = async (stage) => {
  const node = await stage.open()
  const absent: Key[] = stage.keys.map((key) => `no-${key}`)
  return async (ms) => {
    const call = (step: number) => node.read(absent[step % absent.length])
    await stage.stopwatch.time(() => drive({ lanes: 1, until: { ms }, call, accept: (row) => row === undefined }))
    assert(stage.loads <= absent.length / 100, `${stage.loads} missing keys reached the origin`)
  }
}
