import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Key } from '@tierline/core'
import { drive } from '../drive.ts'
import type { CacheNode, Feature, NodeSpec, Origin, TierlineNode } from '../entrants/entrant.ts'
import { keyOf, makeRows, type Row, type Shape } from '../records.ts'
import type { Stopwatch } from './stopwatch.ts'

/** The data of a workload, and how its nodes are set up. */
export interface Scene extends Shape {
  keys: number
  l1Entries: number
  /** Operations in flight. */
  lanes: number
  originMs?: number
  cluster?: boolean
  feature?: Feature
  /** How much one operation covers: the keys of a write, the parts of a built value or the tags of a row. */
  size?: number
}

/** Plays one round of about `ms`, and throws if a result is wrong. */
export type Round = (ms: number) => Promise<void>

/** Prepares a workload. */
export type Script = (stage: Stage) => Promise<Round>

type Opener = (spec: Omit<NodeSpec, 'redis'>) => Promise<CacheNode>

/** The code of an error that says that the answers were right, but came from another tier than the one being timed. */
export const WRONG_TIER = 'WRONG_TIER'

export function expectTier(holds: boolean, message: string): void {
  if (!holds) throw Object.assign(new Error(message), { code: WRONG_TIER })
}

/** Values compared in full after a round, at most. */
const SAMPLES = 100
/** A round with much preparing ends once it has taken this many times its length. */
const LONGEST_ROUND = 2

/** What a workload works with in one entrant's process: rows, an origin that counts its loads, nodes and a clock. */
export class Stage {
  /** Keys that the origin was asked for, and its calls for many at once. */
  loads = 0
  batchLoads = 0
  /** What the origin holds now. `keys[i]` names `rows[i]`. */
  keys: Key[] = []
  rows: Row[] = []
  #table = new Map<Key, Row>()
  readonly #origin: Origin

  constructor(
    readonly scene: Scene,
    readonly stopwatch: Stopwatch,
    private readonly opener: Opener,
  ) {
    const rows = makeRows(scene.keys, scene)
    this.store(
      rows.map(({ id }) => (scene.feature === 'numeric keys' ? id : keyOf(id))),
      rows,
    )
    const find = (key: Key): Row => {
      this.loads++
      return this.#table.get(key) as Row
    }
    const load: Origin['load'] = scene.originMs ? (key) => sleep(scene.originMs, find(key)) : async (key) => find(key)
    const loadMany: Origin['loadMany'] = async (keys) => {
      this.batchLoads++
      return keys.map(find)
    }
    this.#origin = { load, loadMany }
  }

  /** Replaces what the origin holds. */
  store(keys: Key[], rows: Row[]): void {
    this.keys = keys
    this.rows = rows
    this.#table = new Map(keys.map((key, index) => [key, rows[index]]))
  }

  open(l1Entries = this.scene.l1Entries): Promise<CacheNode> {
    const { feature, size } = this.scene
    return this.opener({ l1Entries, feature, size, origin: this.#origin, keys: this.keys })
  }

  /** The same in a workload that has no peers. */
  openTierline(l1Entries?: number): Promise<TierlineNode> {
    return this.open(l1Entries) as Promise<TierlineNode>
  }

  /** Reads every key once. */
  readAll(node: CacheNode, lanes = this.scene.lanes > 1 ? this.scene.lanes : 64): Promise<number> {
    const { keys } = this
    return drive({
      lanes,
      until: { count: keys.length },
      call: (id) => node.read(keys[id]),
      accept: (row, id) => row?.id === id,
    })
  }

  /** Puts every row in Redis, and in L1 as far as it fits. */
  async fill(node: CacheNode): Promise<void> {
    const { keys, rows, scene } = this
    const loadsNothing = scene.feature === 'get' || scene.feature === 'keyv'
    if (loadsNothing)
      await drive({ lanes: 64, until: { count: keys.length }, call: (id) => node.set(keys[id], rows[id]) })
    await this.readAll(node)
  }

  /** Checks that a spread of keys, the last among them, reads back whole and without a load. */
  async checkSample(node: CacheNode): Promise<void> {
    const loads = this.loads
    const stride = Math.ceil(this.keys.length / Math.min(SAMPLES, 1e6 / (this.scene.bytes ?? 1)))
    for (let id = this.keys.length - 1; id >= 0; id -= stride) {
      assert.deepEqual(await node.read(this.keys[id]), this.rows[id])
    }
    expectTier(this.loads === loads, 'Keys that should be cached were loaded')
  }

  /** The same through a new node, whose answers can only come from Redis. */
  async checkRedis(): Promise<void> {
    const witness = await this.open()
    await this.checkSample(witness)
    await witness.close()
  }

  /** Repeats a pass over the keys until the round is over. */
  async repeat(ms: number, pass: () => Promise<void>): Promise<void> {
    const deadline = performance.now() + ms * LONGEST_ROUND
    do await pass()
    while (this.stopwatch.usage.ms < ms && performance.now() < deadline)
  }
}
