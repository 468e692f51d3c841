/*
 * A primary can come to lack invalidations with no new replication id to show it. Sentinel or an address goes back to a
 * server that was never demoted, or a replica that missed one failover is promoted in the next and inherits the first
 * primary's data. The nodes count such rewinds in a record on the primary, and each starts a new generation.
 */
import { hasCode, Script } from '../../redis/call.ts'
import type { Connection } from '../../redis/connection.ts'
import { DAY_MS, now } from '../../shared/time.ts'
import { ownKeyOf, type PrimaryEpoch, ROLL } from '../link/primary-epoch.ts'
import { RESERVED } from '../settings.ts'

const RECORD_LIFE_MS = 30 * DAY_MS
const RENEW_EVERY_MS = 2000
const MOST_REMEMBERED = 16

/**
 * KEYS[1] holds the number of rewinds, and the latest term in which Sentinel named this primary, or -1. ARGV holds the
 * same as one node knows them, so a record that was flushed or evicted comes back. The other keys are the lists of
 * strong nodes that a new count ends: every node misses its list within a heartbeat, and then reads the record.
 */
const RECORD = new Script(`
  -- A script that starts with a write which needs no memory may go on writing on a full Redis.
  redis.call('PEXPIRE', KEYS[1], ${RECORD_LIFE_MS})
  local stored, named = (redis.call('GET', KEYS[1]) or ''):match('^(%d+) (%-?%d+)$')
  stored, named = tonumber(stored) or 0, tonumber(named) or -1
  local term = tonumber(ARGV[2])
  -- Away and back takes two failovers. A Sentinel that catches up can look the same, which costs only misses.
  local isBack = named >= 0 and term >= named + 2
  local count = math.max(tonumber(ARGV[1]), isBack and stored + 1 or stored)
  if count ~= stored then redis.call('UNLINK', KEYS[2], KEYS[3]) end
  redis.call('SET', KEYS[1], count .. ' ' .. math.max(named, term), 'PX', ${RECORD_LIFE_MS})
  return count
`)

const recordKeyOf = (firstGeneration: number): string => `${RESERVED}rewinds:${firstGeneration}`

export async function readRewinds(connection: Connection, firstGeneration: number): Promise<number> {
  // A user who may not GET reads no entries either, and can still invalidate.
  const record = await connection.call({ command: 'GET', keys: [recordKeyOf(firstGeneration)] }).catch((error) => {
    if (!hasCode(error, 'NOPERM')) throw error
  })
  return Number.parseInt(String(record), 10) || 0
}

/** What a heartbeat found. */
interface Sighting {
  readonly connection: Connection
  /** Sentinel's latest `config-epoch` for this primary, which rises with each failover. */
  readonly term: number | undefined
  readonly listCreatedAt: number | undefined
}

/** Notices the rewinds of one link's primary: by the primaries that the link has used, by Sentinel's term, or by the record. */
export class Rewinds {
  /** The generations that the link has used, in order. */
  private readonly used: number[] = []
  private latest = { firstGeneration: 0, count: 0 }
  private checked: Sighting | undefined
  private renewAt = 0

  countOf(firstGeneration: number): number {
    return this.latest.firstGeneration === firstGeneration ? this.latest.count : 0
  }

  /** Resolves to whether a rewind has ended the epoch. If not, the link goes on to use it. */
  async hasEnded(epoch: PrimaryEpoch, sighting: Sighting): Promise<boolean> {
    const { connection, term, listCreatedAt } = sighting
    const { checked, used } = this
    const isSame =
      connection === checked?.connection && term === checked.term && listCreatedAt === checked.listCreatedAt
    if (isSame && now() < this.renewAt) return false

    const { firstGeneration, generation, rewinds } = epoch
    const known = this.lacksLaterWrites(epoch) ? rewinds + 1 : rewinds
    const hasRecord = known > 0 || term !== undefined
    const lists = [generation, firstGeneration].map((each) => ownKeyOf({ generation: each }, '', ROLL))
    const record = { command: RECORD, keys: [recordKeyOf(firstGeneration), ...lists], args: [known, term ?? -1] }
    const count = Number(await (hasRecord ? connection.call(record) : readRewinds(connection, firstGeneration)))
    this.latest = { firstGeneration, count }
    if (count !== rewinds) return true

    this.checked = sighting
    this.renewAt = hasRecord ? now() + RENEW_EVERY_MS : Number.POSITIVE_INFINITY
    if (used.at(-1) !== generation && used.push(generation) > MOST_REMEMBERED) used.shift()
    return false
  }

  /** Whether it takes an earlier generation's data for current, but not that of one which was used after it. */
  private lacksLaterWrites(epoch: PrimaryEpoch): boolean {
    const isAccepted = this.used.map((generation) => epoch.accepts(generation))
    return isAccepted.includes(true) && isAccepted.lastIndexOf(false) > isAccepted.indexOf(true)
  }
}
