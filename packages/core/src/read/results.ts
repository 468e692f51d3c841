/* Turns what a loader returned into entries, one for each of its flights. */
import { TierlineError } from '@tierline/invalidation-bus/shared'
import { isFound, type Snapshot } from '../codec/values.ts'
import { Candidate, type Need } from '../coherence/candidate.ts'
import type { Entry } from '../coherence/entry.ts'
import { MAX_PARTS } from '../coherence/parts.ts'
import { Tag } from '../coherence/tags.ts'
import { Expiry, withValueTags } from '../shared/entry-config.ts'
import { readKey } from '../shared/keys.ts'
import type { Flight } from './flight.ts'
import type { Load, LoadHost } from './load.ts'

/** Every row of a batch depends on all that its loader read, so this bounds their product. */
const MAX_PARTS_OF_A_BATCH = 2_000_000

/** One key's loaded value, safe from its loader. */
export class Result {
  constructor(
    readonly flight: Flight,
    readonly entry: Entry,
    /** Missing if the value is only handed to its readers. */
    readonly candidate: Candidate | undefined,
  ) {}
}

/** A flight whose value is refused is failed, and has no result. */
export function toResults(host: LoadHost, load: Load, returned: unknown, keepsValues: boolean, at: number): Result[] {
  const results: Result[] = []
  let rows: Map<string, unknown> | undefined
  try {
    rows = load.isBatch ? readRows(returned) : undefined
  } catch (error) {
    for (const flight of load.flights) host.failed(flight, error, 'cache')
    return results
  }
  for (const flight of load.flights) {
    const need = keepsValues && (flight.miss.lease ?? flight.miss.reserved) !== undefined ? 'both' : 'copy'
    try {
      results.push(toResult(host, load, flight, rows === undefined ? returned : rows.get(flight.key), need, at))
    } catch (error) {
      host.failed(flight, error, 'cache')
    }
  }
  return results
}

function toResult(host: LoadHost, load: Load, flight: Flight, value: unknown, need: Need, at: number): Result {
  const { context, read, usedParts: parts } = load
  const { config, source } = read
  const { key, miss } = flight
  const found = isFound(value)
  const isTooWide =
    parts !== undefined && (parts.isOverLimit || parts.tags.size * load.flights.length > MAX_PARTS_OF_A_BATCH)
  const tags = tagsOf(host, load, flight, value, isTooWide)
  const expiry = Expiry.draw(config, context.ttl, found, at)
  const isWanted = !context.isSkipped && (found || config.negativeTtl > 0) && read.transaction === undefined

  let candidate: Candidate | undefined
  if (isWanted && isTooWide) {
    const limit = `It may depend on ${MAX_PARTS} keys and tags, and a batch on ${MAX_PARTS_OF_A_BATCH} in all`
    const message = `The loader read too much through the cache. ${limit}. Use context.untracked and a tag instead.`
    reportUncached(flight, 'was built from too many parts', new TierlineError('VALUE_TOO_LARGE', message))
  } else if (isWanted && parts?.isCacheable !== false) {
    try {
      candidate = new Candidate(source.values, value, tags, expiry, config, need)
    } catch (error) {
      if (!(error instanceof TierlineError && error.code === 'VALUE_TOO_LARGE')) throw error
      reportUncached(flight, 'is over maxValueBytes', error)
    }
  }
  const snapshot: Snapshot = candidate?.snapshot ?? source.values.captureUncached(value)
  const evidence = load.freshness.fromOrigin(load.startedAt as number, load.partsUntil, tags, miss.subscription)
  return new Result(flight, host.version.createEntry(key, snapshot, expiry, config, evidence, at), candidate)
}

/** The tags from before the load, then those that are known only from it: added, of the value, and of its parts. */
function tagsOf(host: LoadHost, load: Load, flight: Flight, value: unknown, isTooWide: boolean): readonly Tag[] {
  const { context, read, usedParts: parts, mark } = load
  const early = flight.miss.tags
  const names = withValueTags(read.config, context.tags, value, flight.waiters[0].passed)
  if (names === read.config.tags && parts === undefined) return early
  const late = names.slice(read.config.tags.length).map((name) => host.parts.tags.since(mark, name))
  if (isTooWide) return [...early, ...late, Tag.dead('')]
  return parts === undefined ? [...early, ...late] : [...new Set([...early, ...late, ...parts.tags])]
}

/** A key of another type is refused: it would match nothing, and an existing row would be cached as "not found". */
function readRows(result: unknown): Map<string, unknown> {
  if (typeof (result as Map<unknown, unknown> | undefined)?.get !== 'function') {
    const example = 'new Map(rows.map((row) => [row.id, row]))'
    throw new TierlineError(
      'INVALID_OPTION',
      `A batch loader must return a Map from keys to values, such as ${example}.`,
    )
  }
  const rows = new Map<string, unknown>()
  for (const [key, value] of result as Map<unknown, unknown>) rows.set(readKey(key, "key in a loader's Map"), value)
  return rows
}

function reportUncached({ key, read }: Flight, why: string, error: Error): void {
  const { events, keyspace } = read.source
  events.warn(`A loaded value ${why}, and is not cached`, { namespace: keyspace.name })
  events.emit({ type: 'uncached', namespace: keyspace.name, key, error })
}
