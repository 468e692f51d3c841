import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { RecordableHistogram } from 'node:perf_hooks'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { proxyDeployment } from '../proxy/proxy.ts'
import { whenOrphaned } from '../reaper.ts'
import { startCluster } from '../servers/cluster.ts'
import { startRedis } from '../servers/redis.ts'
import { startSentinel } from '../servers/sentinel.ts'
import { Checker } from './check/checker.ts'
import { explain } from './check/explain.ts'
import { Timeline } from './check/timeline.ts'
import { buildNodeProgram, Member } from './fleet.ts'
import { type JournalEntry, now, type Terms, watchStalls } from './history.ts'
import type { Harvest } from './node/main.ts'
import type { SubjectName } from './node/sabotage.ts'
import { injectFaults } from './schedule.ts'
import { SharedLog } from './shared-log.ts'

/** Failure detection outlasts a frozen Redis, so that the only failovers are those that the timeline knows of. */
export const TOPOLOGIES = {
  single: () => startRedis(),
  sentinel: () => startSentinel({ downAfter: 2_200 }),
  cluster: () => startCluster({ nodeTimeout: 4_000 }),
}

/** The cache's default. Replica lag must stay below it. */
export const DOUBLE_DELETE = 400
const MAX_STALENESS = 1_000
/** Each node's L1 size and share of the calls. The small ones keep reading Redis, and so show what it holds. */
const NODES = [
  { l1Entries: 10_000, share: 0.3 },
  { l1Entries: 10_000, share: 0.3 },
  { l1Entries: 10_000, share: 0.3 },
  { l1Entries: 200, share: 0.06 },
  { l1Entries: 30, share: 0.04 },
]
const WARM_UP = 500
/** Reads go on for this long after the last fault, to show what it left behind. */
const AFTERMATH = 2_000

export interface RoundOptions {
  topology: keyof typeof TOPOLOGIES
  mode: Terms['mode']
  lag: number
  seed: number
  /** The round lasts until it has had both this many operations and this many faults. */
  operations: number
  faults: number
  /** Calls a second, over all nodes. */
  rate: number
  subject?: SubjectName
  /** Kinds of fault. Default: all. */
  only?: string[]
}

export interface RoundResult {
  /** Writes, and reads that gave an answer to check. A batch is one. */
  operations: number
  /** Answers that were checked. A batch gives one for each key. */
  judged: number
  /** Those answers by tier, where it is known. */
  tiers: Record<string, number>
  faults: Record<string, number>
  violations: Record<string, number>
  /** The short histories of the first violations. */
  histories: string[]
  /** Crashes, and errors that the contract does not allow here, with how often each was seen. */
  errors: Record<string, number>
  /** Of stale reads, in microseconds. */
  staleness: RecordableHistogram
  /** Answers that were staler than the bound, by the stated limit that allowed it. */
  excused: Record<string, number>
  /** How often the machine paused a process unasked. Each time puts off G6's deadlines, as a fault does. */
  stalls: number
  seconds: number
}

/** Runs five nodes against one deployment under faults, and checks all that they read. */
export async function runRound(options: RoundOptions): Promise<RoundResult> {
  const { topology, mode, lag, subject = 'tierline' } = options
  // Each kind of round gets other faults from the same seed.
  const seed = [options.seed, Object.keys(TOPOLOGIES).indexOf(topology), Number(mode === 'strong'), lag]
  const terms: Terms = { mode, lag, maxStaleness: MAX_STALENESS, doubleDelete: DOUBLE_DELETE }
  const epoch = now()
  const deployment = await TOPOLOGIES[topology]()
  const dir = await mkdtemp(join(tmpdir(), 'tierline-history-'))
  const keepFiles = whenOrphaned('rm', '-rf', dir)
  const journal = new SharedLog<JournalEntry>(join(dir, 'journal'))
  const timeline = new Timeline()
  const checker = new Checker(terms, timeline)
  const seen: Pick<RoundResult, 'operations' | 'tiers' | 'errors'> = { operations: 0, tiers: {}, errors: {} }

  async function collect({ reads, operations, errors }: Harvest): Promise<void> {
    for (const entry of journal.unread()) checker.record(entry)
    for (const [index, read] of reads.entries()) {
      // The proxies run in this process too.
      if (index % 200 === 199) await setImmediate()
      checker.judge(read)
      if (read.tier) seen.tiers[read.tier] = (seen.tiers[read.tier] ?? 0) + 1
    }
    for (const error of errors) seen.errors[error] = (seen.errors[error] ?? 0) + 1
    seen.operations += operations
  }

  const members: Member[] = []
  const stopWatching = watchStalls((from, until) => timeline.addStall(undefined, from, until))
  try {
    await buildNodeProgram(dir)
    for (const [index, { l1Entries, share }] of NODES.entries()) {
      const plan = { subject, terms, dir, seed, epoch, l1Entries, callsPerSecond: options.rate * share }
      members.push(new Member(index, await proxyDeployment(deployment), plan, collect))
    }
    await Promise.all(members.map((member) => member.start()))
    await Promise.all(members.map((member) => member.process.request('ready')))
    await Promise.all(members.map((member) => member.process.request('run')))
    await sleep(WARM_UP)
    const stage = { deployment, members, timeline }
    const faults = await injectFaults(stage, { seed, count: options.faults, only: options.only })
    await sleep(AFTERMATH)
    while (seen.operations < options.operations && Object.keys(seen.errors).length === 0) await sleep(50)

    const { judged, counts, examples, staleness, excused } = checker
    const histories = examples.map((violation) => explain(violation, timeline, epoch))
    return {
      ...seen,
      judged,
      faults,
      violations: counts,
      histories,
      staleness,
      excused,
      stalls: timeline.stalls,
      seconds: (now() - epoch) / 1e3,
    }
  } finally {
    stopWatching()
    await Promise.all(members.map((member) => member.kill()))
    await Promise.all([deployment.stop(), ...members.map((member) => member.proxy.stop())])
    journal.close()
    await rm(dir, { recursive: true })
    keepFiles()
  }
}
