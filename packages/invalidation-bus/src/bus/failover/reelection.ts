import { Script } from '../../redis/call.ts'
import type { Connection } from '../../redis/connection.ts'
import { DAY_MS, now } from '../../shared/time.ts'
import type { PrimaryEpoch } from '../link/primary-epoch.ts'
import { RESERVED } from '../settings.ts'

const RECORD_LIFE_MS = 30 * DAY_MS
const CHECK_EVERY_MS = 2000

/**
 * KEYS[1] holds the latest term in which Sentinel named this primary, and that of its re-election or 0. ARGV holds the
 * same as one node knows them, so that a record which was flushed or evicted comes back.
 */
const RECORD_TERMS = new Script(`
  -- A script that starts with a write which needs no memory may go on writing on a full Redis.
  redis.call('PEXPIRE', KEYS[1], ${RECORD_LIFE_MS})
  local named, reelected = (redis.call('GET', KEYS[1]) or ''):match('^(%d+) (%d+)$')
  local seen = tonumber(ARGV[1])
  named, reelected = tonumber(named) or seen, math.max(tonumber(reelected) or 0, tonumber(ARGV[2]))
  -- Away and back takes two failovers. A Sentinel that catches up can look the same, which costs only misses.
  if seen >= named + 2 then reelected = seen end
  redis.call('SET', KEYS[1], math.max(named, seen) .. ' ' .. reelected, 'PX', ${RECORD_LIFE_MS})
  return reelected
`)

const termsKeyOf = (epoch: PrimaryEpoch): string => `${RESERVED}terms:${epoch.firstGeneration}`

/** The term in which the nodes saw this epoch's server re-elected, or 0. */
export async function readReelection(connection: Connection, epoch: PrimaryEpoch): Promise<number> {
  const record = await connection.call({ command: 'GET', keys: [termsKeyOf(epoch)] })
  return Number(String(record).split(' ')[1]) || 0
}

/**
 * Notices that Sentinel has gone back to a primary which it never demoted, as when the successor dies at once. That
 * server keeps its replication id, though it lacks all that the successor took. Only the term shows it: Sentinel's
 * `config-epoch`, which rises with each failover.
 */
export class ReelectionCheck {
  private term = 0
  private nextAt = 0

  constructor(
    private readonly connection: Connection,
    private readonly epoch: PrimaryEpoch,
  ) {}

  /** `term` is the latest in which a Sentinel names this server. Resolves to whether the epoch is over. */
  async hasEnded(term: number | undefined): Promise<boolean> {
    const { connection, epoch } = this
    if (term === undefined || (term === this.term && now() < this.nextAt)) return false
    const args = [term, epoch.reelectedIn]
    const reelectedIn = await connection.call({ command: RECORD_TERMS, keys: [termsKeyOf(epoch)], args })
    this.term = term
    this.nextAt = now() + CHECK_EVERY_MS
    return reelectedIn !== epoch.reelectedIn
  }
}
