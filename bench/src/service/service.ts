import { min } from 'simple-statistics'
import type { EntrantName } from '../entrants/index.ts'
import type { Trace } from '../hit-rate/workloads.ts'
import { seeded, zipfDeck } from '../records.ts'
import { figure, table, times, verdict, whole } from '../report.ts'
import { type Outcome, REPLICAS, type ReplayOptions, replay, type Visit } from './replay.ts'

const WRITE_SHARE = 0.02
const WAIT_TARGET = 0.5

export interface ServiceOptions extends ReplayOptions {
  entrants: EntrantName[]
  /** How much of the trace is played, at most. */
  requests: number
}

const generated = (): Trace => ({ name: 'a generated Zipf trace', keys: zipfDeck(20_000, 500_000).map(String) })

/** Numbers the keys in order of appearance, and makes the same few requests writes in every run. */
function toVisits(keys: string[]): Visit[] {
  const ids = new Map([...new Set(keys)].map((key, id) => [key, id]))
  const random = seeded(2)
  return keys.map((key) => ({ id: ids.get(key) as number, isWrite: random.bool(WRITE_SHARE) }))
}

function outcomeTable(outcomes: Outcome[]): string {
  const row = (title: string, field: Exclude<keyof Outcome, 'entrant'>, show = figure): string[] => [
    title,
    ...outcomes.map((outcome) => show(outcome[field])),
  ]
  return table(
    ['Service', ...outcomes.map(({ entrant }) => entrant)],
    [
      row('Mean latency, ms', 'meanMs'),
      row('p99 latency, ms', 'p99Ms'),
      row('Requests a second', 'perSecond', whole),
      row('Database queries', 'queries', whole),
      row('Waiting on Redis, ms a request', 'waitMs'),
      row("The replicas' CPU, ms a request", 'cpuMs'),
      row('Round trip to Redis as measured, ms', 'roundTripMs'),
      row('Query as measured, ms', 'queryMs'),
    ],
  )
}

function targetTable(outcomes: Outcome[]): string[] {
  const ours = outcomes.find(({ entrant }) => entrant === 'tierline')
  const peers = outcomes.filter((outcome) => outcome !== ours)
  if (ours === undefined || peers.length === 0) return []
  const ratio = (field: 'waitMs' | 'queries'): number => ours[field] / min(peers.map((peer) => peer[field]))
  const [wait, queries] = [ratio('waitMs'), ratio('queries')]
  const rows = [
    ['Waiting on Redis', times(wait), `at most ${WAIT_TARGET}x`, verdict(wait <= WAIT_TARGET)],
    ['Database queries', `${queries.toFixed(3)}x`, 'under 1x', verdict(queries < 1)],
  ]
  return [table(['Against the best peer in each', 'Ratio', 'Target', 'Result'], rows)]
}

/** What a user would feel: the same HTTP service on each entrant, with Redis and the database a little way off. */
export async function service(options: ServiceOptions, trace = generated()): Promise<string> {
  const visits = toVisits(trace.keys.slice(0, options.requests))
  const outcomes: Outcome[] = []
  for (const entrant of options.entrants) {
    const outcome = await replay(entrant, visits, options)
    outcomes.push(outcome)
    console.error(`${entrant}: ${figure(outcome.meanMs)} ms a request`)
  }
  const method = [
    `The first ${whole(visits.length)} requests of ${trace.name}, ${options.inFlight} in flight, go in turn to ${REPLICAS} replicas`,
    `with ${whole(options.l1Entries)} entries of L1 each. ${WRITE_SHARE * 100}% are a write and an invalidation. The database is a timer, and only`,
    "its reads are counted. Waiting on Redis is all the time in the cache's calls, less the replica's queries for that key.",
  ].join('\n')
  return [outcomeTable(outcomes), ...targetTable(outcomes), method].join('\n\n')
}
