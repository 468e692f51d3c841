/*
 * A primary can come to lack invalidations with no new replication id to show it. Sentinel or an address goes back to a
 * server that was never demoted, or a replica that missed one failover is promoted in the next and inherits the first
 * primary's data. The nodes count such rewinds in a record on the primary, and each starts a new generation.
 */
import { hasCode, Script } from '../../redis/call.ts'
import type { Connection } from '../../redis/connection.ts'
import { DAY_MS, now } from '../../shared/time.ts'
import { type PrimaryEpoch, strongListKeyOf } from '../link/primary-epoch.ts'
import { RESERVED } from '../settings.ts'

const RECORD_LIFE_MS = 30 * DAY_MS
const RENEW_EVERY_MS = 2000
const MOST_REMEMBERED = 16

/**
 * KEYS[1] holds the number of rewinds, and the latest term in which Sentinel named this primary, or -1. ARGV holds the
 * same as one node knows them, so a record that was flushed or evicted comes back. A new count removes KEYS[2], the
 * list of strong nodes, as a flush would: every node misses it within a heartbeat, and then reads the record.
 */
const RECORD = new Script(`
  -- A script that starts with a write which needs no memory may go on writing on a full Redis.
  redis.call('PEXPIRE', KEYS[1], ${RECORD_LIFE_MS})
  local stored, named = (redis.call('MGET', KEYS[1])[1] or ''):match('^(%d+) (%-?%d+)$')
  stored, named = stored and #stored <= 9 and tonumber(stored) or 0, tonumber(named) or -1
  local term = tonumber(ARGV[2])
  -- Away and back takes two failovers. A Sentinel that catches up can look the same, which costs only misses.
  local isBack = named >= 0 and term >= named + 2
  local count = math.max(tonumber(ARGV[1]), isBack and stored + 1 or stored)
  if count ~= stored then redis.call('UNLINK', KEYS[2]) end
  redis.call('SET', KEYS[1], count .. ' ' .. math.max(named, term), 'PX', ${RECORD_LIFE_MS})
  return count
`)

const recordKeyOf = (firstGeneration: number): string => `${RESERVED}rewinds:${firstGeneration}`

/** Anything else in the key counts as no record. So does a refusal, since such a user reads no entries either. */
export async function readRewinds(connection: Connection, firstGeneration: number): Promise<number> {
  const record = await connection.call({ command: 'GET', keys: [recordKeyOf(firstGeneration)] }).catch((error) => {
    if (!hasCode(error, 'NOPERM') && !hasCode(error, 'WRONGTYPE')) throw error
  })
  return Number(/^(\d{1,9}) -?\d+$/.exec(String(record))?.[1] ?? 0)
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
  /** The epochs that the link has used, in order. */
  private readonly used: PrimaryEpoch[] = []
  private latest = { firstGeneration: 0, count: 0 }
  private checked: Sighting | undefined
  private renewAt = 0

  async countOn(connection: Connection, firstGeneration: number): Promise<number> {
    const remembered = this.latest.firstGeneration === firstGeneration ? this.latest.count : 0
    return Math.max(remembered, await readRewinds(connection, firstGeneration))
  }

  /** Closes the connection if a rewind has ended the epoch. It waits for Redis only where there is a sign of one. */
  async check(epoch: PrimaryEpoch, sighting: Sighting): Promise<void> {
    const { connection, term, listCreatedAt } = sighting
    const { used } = this
    const last = this.checked?.connection === connection ? this.checked : undefined
    const isBehind = last === undefined && this.lacksLaterWrites(epoch)
    const hasSign = isBehind || term !== last?.term || (last !== undefined && listCreatedAt !== last.listCreatedAt)
    // A connection's first heartbeat reads it again: a rewind since `countOn` would show as no change of the list.
    if (!hasSign && last !== undefined && now() < this.renewAt) return
    this.checked = sighting
    const compared = this.compare(epoch, isBehind ? epoch.rewinds + 1 : epoch.rewinds, sighting)
    compared.catch(() => {
      this.checked = undefined
    })
    if (hasSign) await compared
    if (connection.isClosed || used.at(-1) === epoch) return
    if (used.push(epoch) > MOST_REMEMBERED) used.shift()
  }

  private async compare(epoch: PrimaryEpoch, known: number, { connection, term }: Sighting): Promise<void> {
    const { firstGeneration } = epoch
    const hasRecord = known > 0 || term !== undefined
    this.renewAt = hasRecord ? now() + RENEW_EVERY_MS : Number.POSITIVE_INFINITY
    const keys = [recordKeyOf(firstGeneration), strongListKeyOf(epoch, '')]
    const count = await (hasRecord
      ? connection.call({ command: RECORD, keys, args: [known, term ?? -1] })
      : readRewinds(connection, firstGeneration))
    this.latest = { firstGeneration, count: Number(count) }
    if (count !== epoch.rewinds) connection.close(new Error('the primary lacks what another one took'))
  }

  /**
   * Whether it takes an earlier generation's data for current, but not that of one which was used after it.
   * Its parent counts too, since another node may yet prove that one.
   */
  private lacksLaterWrites(epoch: PrimaryEpoch): boolean {
    const parent = this.used.findLast((known) => epoch.wasPromotedFrom(known))
    const isAccepted = this.used.map((known) => known === parent || epoch.accepts(known.generation))
    return isAccepted.includes(true) && isAccepted.lastIndexOf(false) > isAccepted.indexOf(true)
  }
}
