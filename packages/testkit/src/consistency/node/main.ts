// One node of a round: a process that runs the workload against its own cache until it is killed.
import { join } from 'node:path'
import { createCache } from '@tierline/core'
import { MersenneTwister19937, Random } from 'random-js'
import { serve } from '../../child.ts'
import { type RedisSettings, redisOption } from '../../settings.ts'
import { type JournalEntry, now, type Read, type Row, type Terms, watchStalls } from '../history.ts'
import { SharedLog } from '../shared-log.ts'
import { SPACES } from '../spaces.ts'
import { cacheAside } from './cache-aside.ts'
import type { Context, Subject } from './context.ts'
import { Origin } from './origin.ts'
import { Reader } from './reader.ts'
import { type SubjectName, sabotage } from './sabotage.ts'
import { Writer } from './writer.ts'

/** What a node is told at its start. */
export interface NodePlan {
  node: string
  subject: SubjectName
  redis: RedisSettings
  terms: Terms
  /** Holds the origin and the journal. */
  dir: string
  seed: number[]
  /** The start of the round. */
  epoch: number
  callsPerSecond: number
  l1Entries: number
}

/** What a node did since it was last asked. */
export interface Harvest {
  reads: Read[]
  operations: number
  /** Errors that the contract does not allow here. */
  errors: string[]
}

const ROWS = 96
const WRITE_SHARE = 0.012
const TICK = 8
/** The filtered namespace gains a row this often, so some keys always lie just beyond what exists. */
const NEW_ROW_EVERY = 100

function tierline({ redis, terms, l1Entries }: NodePlan, origin: Origin): Subject {
  const quiet = (): void => {}
  const cache = createCache({
    redis: redisOption(redis),
    prefix: 'checker',
    consistency: terms.mode,
    maxStaleness: terms.maxStaleness,
    doubleDelete: terms.doubleDelete,
    l1: { maxEntries: l1Entries },
    logger: { info: quiet, warn: quiet, error: quiet },
  })
  const bloom = { capacity: 20_000, source: () => origin.ids('filtered'), rebuildEvery: '4s' }
  const stores = {
    plain: cache.namespace<Row>('plain'),
    tagged: cache.namespace<Row>('tagged'),
    revalidated: cache.namespace<Row>('revalidated', { ttl: '2s', staleWhileRevalidate: '1m', refreshAhead: 0.7 }),
    fragile: cache.namespace<Row>('fragile', { ttl: '2s', staleIfError: '1m' }),
    filtered: cache.namespace<Row>('filtered', { bloom }),
  }
  return { cache, stores }
}

/** Writes crowd on a few rows, where they race, and seldom touch the rest, where a mistake lasts long enough to show. */
function picker(random: Random, epoch: number): Context['pick'] {
  return (purpose, count) => {
    const space = random.pick([...SPACES])
    const one = (): number => {
      if (space !== 'filtered') return Math.floor(ROWS * random.real(0, 1) ** (purpose === 'write' ? 6 : 1.5))
      const newest = ROWS + Math.floor((now() - epoch) / NEW_ROW_EVERY)
      return purpose === 'write' ? newest - random.integer(0, 3) : newest + 10 - random.integer(0, ROWS)
    }
    return { space, ids: [...new Set(Array.from({ length: count }, one))] }
  }
}

function skewableWallClock(): (skew: number) => void {
  const trueNow = Date.now
  let offset = 0
  Date.now = () => trueNow() + offset
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
  })
  return (skew) => {
    offset = skew
  }
}

const skew = skewableWallClock()
const plan: NodePlan = JSON.parse(process.argv[2])
await sabotage(plan.subject)
const random = new Random(MersenneTwister19937.seedWithArray(plan.seed))
const origin = new Origin(join(plan.dir, 'origin'), plan.terms.lag)
const subject = plan.subject === 'cache-aside' ? cacheAside(plan.redis) : tierline(plan, origin)
const context = { ...subject, node: plan.node, origin, random, pick: picker(random, plan.epoch) }
const reader = new Reader(context)
const journal = new SharedLog<JournalEntry>(join(plan.dir, 'journal'))
const writer = new Writer(context, journal)
const errors: string[] = []
let operations = 0

function run(): void {
  watchStalls((from, until) => journal.append({ type: 'stall', node: plan.node, from, until }))
  let last = now()
  setInterval(() => {
    writer.notePending()
    // A node that falls behind does not make up for it, so a slow machine lowers the rate and still serves Redis.
    const calls = (Math.min(now() - last, 1.5 * TICK) * plan.callsPerSecond) / 1_000
    last = now()
    for (let call = random.real(0, 1); call < calls; call++) {
      ;(random.bool(WRITE_SHARE) ? writer : reader).step().then(
        (isChecked) => isChecked === false || operations++,
        (error) => errors.push(String(error?.stack ?? error)),
      )
    }
  }, TICK)
}

serve({
  ready: async () => void (await subject.cache.ready()),
  run,
  skew,
  harvest(): Harvest {
    const harvest = { reads: reader.reads.splice(0), errors: errors.splice(0), operations }
    operations = 0
    return harvest
  },
})
