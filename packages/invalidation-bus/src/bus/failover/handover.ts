import { setTimeout as sleep } from 'node:timers/promises'
import { Script } from '../../redis/call.ts'
import { Connection } from '../../redis/connection.ts'
import { readInfo } from '../../redis/info.ts'
import { ignore } from '../../shared/errors.ts'
import { afterSilence, DAY_MS, now } from '../../shared/time.ts'
import type { Link } from '../link/link.ts'
import { JOURNAL_LIFE_MS, journalKeyOf, type PrimaryEpoch } from '../link/primary-epoch.ts'
import { encodeMessage } from '../messages.ts'
import type { BusSettings } from '../settings.ts'
import { readBooking, SCHEDULE_KEY } from '../writes/delete-schedule.ts'
import { deleteCall } from '../writes/scripts.ts'
import { LINEAGE, readLineage } from './lineage.ts'
import { keysOf } from './replay-log.ts'
import { readRewinds } from './rewinds.ts'

/** Time enough to follow one failover. A node that was away for longer may have missed a second. */
const FOLLOW_WITHIN_MS = 5000
const PROOF_WITHIN_MS = 2000
/** A dead primary must not keep its successor out of use for long. */
const ANSWER_WITHIN_MS = 750
const POLL_MS = 20
const MAX_ANCESTORS = 8
const LINEAGE_LIFE_MS = 30 * DAY_MS
const DELETE_CHUNK = 500

/**
 * Run on the old primary. Its journal of changes becomes a string, so every later write fails on it and is not
 * acknowledged. Returns the journal from the entry ARGV[1] on, and the delayed deletes.
 */
const SEAL = new Script(`
  if redis.call('TYPE', KEYS[1]).ok == 'stream' then
    redis.call('RENAME', KEYS[1], KEYS[2])
    redis.call('SET', KEYS[1], 'sealed', 'PX', ${JOURNAL_LIFE_MS})
  end
  return {redis.call('XRANGE', KEYS[2], ARGV[1], '+'), redis.call('ZRANGE', KEYS[3], 0, -1)}
`)

type JournalEntry = [id: Buffer, fields: [name: Buffer, message: Buffer]]

/**
 * Keeps entries warm through a planned failover, by proving that the new primary lacks no invalidation. The proof
 * needs the old primary alive. Either it has rejoined by a partial resync, which Redis allows only if it was not ahead;
 * or it still acts as a primary, as Sentinel leaves it for some seconds, and its journal is sealed and replayed.
 * Without a proof the new primary has no ancestors, which costs only misses.
 */
export async function findAncestors(
  link: Link,
  successor: Connection,
  parent: PrimaryEpoch | undefined,
  settings: BusSettings,
): Promise<number[]> {
  const key = link.ownKey(LINEAGE)
  if (key === undefined) return []
  const recorded = () => readLineage(successor, key)
  if (parent !== undefined && !(await recorded()) && (await prove(link, successor, parent, settings))) {
    const ancestors = [parent.generation, ...parent.ancestors].slice(0, MAX_ANCESTORS)
    await successor.call({ command: 'SET', keys: [key], args: [ancestors.join(), 'PX', LINEAGE_LIFE_MS] }).catch(ignore)
  }
  // On a connection that is ending this rejects, so the next one tries again rather than go on without ancestors.
  return (await recorded()) ?? []
}

async function prove(link: Link, successor: Connection, parent: PrimaryEpoch, settings: BusSettings): Promise<boolean> {
  if (link.canRewind && (await mayHaveMissedPrimary(link, successor, parent))) return false
  if (link.epoch.continues(parent)) return true
  const predecessor = new Connection(parent.address, settings.prefix, {
    timeoutMs: ANSWER_WITHIN_MS,
    giveUpMs: ANSWER_WITHIN_MS,
  })
  const timer = afterSilence(PROOF_WITHIN_MS, () => predecessor.close())
  try {
    await predecessor.open()
    while (!successor.isClosed) {
      const info = await readInfo(predecessor)
      if (info.run_id !== parent.serverId) break
      if (info.master_replid === link.epoch.replicationId) return info.master_replid2 === parent.replicationId
      const isStillPrimary = info.role === 'master' && info.master_replid === parent.replicationId
      if (isStillPrimary && settings.source.options.sentinels)
        return await replayJournal(link, successor, predecessor, parent)
      await sleep(POLL_MS)
    }
    return false
  } catch {
    return false
  } finally {
    clearInterval(timer)
    predecessor.close()
  }
}

/** Whether some other generation may have come between, whose invalidations neither server has. */
async function mayHaveMissedPrimary(link: Link, successor: Connection, parent: PrimaryEpoch): Promise<boolean> {
  if (parent !== link.readyEpoch || now() - parent.confirmedAt > FOLLOW_WITHIN_MS) return true
  return (await readRewinds(successor, parent.firstGeneration)) > parent.rewinds
}

async function replayJournal(
  link: Link,
  successor: Connection,
  predecessor: Connection,
  parent: PrimaryEpoch,
): Promise<boolean> {
  const journal = journalKeyOf(parent)
  const newest = await successor.call({ command: 'XREVRANGE', keys: [journal], args: ['+', '-', 'COUNT', 1] })
  const lastId = (newest as JournalEntry[])[0]?.[0].toString()
  if (lastId === undefined) return false
  const sealed = await predecessor.call({
    command: SEAL,
    keys: [journal, `${journal}:sealed`, SCHEDULE_KEY],
    args: [lastId],
  })
  const [[first, ...missed], bookings] = sealed as [JournalEntry[], Buffer[]]
  // Otherwise the journal was trimmed or evicted since the fork.
  if (first?.[0].toString() !== lastId) return false

  const keys = [
    ...missed.flatMap(([, [, message]]) => keysOf(String(message))),
    ...bookings.flatMap((booking) => readBooking(String(booking))?.keys ?? []),
  ]
  for (let start = 0; start < keys.length; start += DELETE_CHUNK) {
    const chunk = keys.slice(start, start + DELETE_CHUNK)
    await successor.call(deleteCall(link, chunk, encodeMessage({ t: 'del', keys: chunk })))
  }
  return true
}
