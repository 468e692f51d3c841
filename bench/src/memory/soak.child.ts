import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Cache, Namespace } from '@tierline/core'
import { type RedisSettings, serve } from '@tierline/testkit'
import { liveBytes } from '../heap.ts'
import { openCache } from '../open-cache.ts'
import { keyOf, makeRows, type Row, seeded, zipfDeck } from '../records.ts'

const TICK_MS = 20
const CLEAR_EVERY_MS = 5000
/** Short lives, so that the soak passes many of them and all that should expire has done so. */
const OPTIONS = { ttl: '20s', negativeTtl: '10s', l1: { maxEntries: 2000 } }

const rows = makeRows(5000)
const deck = zipfDeck(rows.length, 100_000)
const random = seeded(3)
const caches: Cache[] = []
let step = 0
let clearedAt = 0

type Action = (shops: Namespace<Row | undefined>, row: Row, unique: string) => Promise<unknown>

const expectRow = async (reading: Promise<Row | undefined>, row?: Row): Promise<void> =>
  assert.equal((await reading)?.id, row?.id)

/** Each action, and its share of 100. */
const MIX: [number, Action][] = [
  [
    55,
    (shops, row) =>
      expectRow(
        shops.getOrLoad(keyOf(row.id), () => row),
        row,
      ),
  ],
  [
    10,
    (shops, row, unique) =>
      expectRow(
        shops.getOrLoad(unique, () => sleep(1, row)),
        row,
      ),
  ],
  [10, (shops, _, unique) => expectRow(shops.getOrLoad(unique, () => undefined))],
  [8, (shops, row) => shops.set(keyOf(row.id), row)],
  [5, (shops, row) => shops.update(keyOf(row.id), () => sleep(1))],
  [
    8,
    (shops, row, unique) =>
      expectRow(
        shops.getOrLoad(unique, () => row, { ttl: '2s', tags: [unique] }),
        row,
      ),
  ],
  [
    4,
    (shops, row, unique) =>
      shops.set(unique, row, { ttl: '2s', tags: [unique] }).then(() => shops.invalidateTag(unique)),
  ],
]
const ACTIONS = MIX.flatMap(([share, action]) => Array<Action>(share).fill(action))

function act(): Promise<unknown> {
  step++
  // Only one namespace is ever cleared, so that clears cannot hide a leak in the other.
  const shops = random.pick(caches).namespace<Row | undefined>(random.bool(0.8) ? 'kept' : 'cleared')
  return random.pick(ACTIONS)(shops, rows[deck[step % deck.length]], `once-${step}`)
}

serve({
  async open(redis: RedisSettings) {
    caches.push(await openCache(redis, OPTIONS), await openCache(redis, OPTIONS))
  },
  /** Works at `rate` operations a second for `ms`. After a stall it catches up, a tenth of a second at a time. */
  async play(ms: number, rate: number) {
    const [start, first] = [performance.now(), step]
    for (let now = start; now < start + ms; now = performance.now()) {
      const due = Math.min(first + ((now - start) * rate) / 1000 - step, rate / 10)
      await Promise.all([sleep(TICK_MS), ...Array.from({ length: Math.ceil(due) }, act)])
      if (now - clearedAt < CLEAR_EVERY_MS) continue
      clearedAt = now
      await caches[0].namespace('cleared').clear()
    }
    return { operations: step, heap: await liveBytes() }
  },
})
