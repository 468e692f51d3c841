/*
 * When names were last invalidated. A delete leaves nothing behind, so without this a value that was made outside the
 * cache, such as a page of a build, could not learn of what came between its making and its first use.
 *
 * Each primary has a sorted set of bounded size, which errs towards later times: what it drops counts as an invalidation
 * of every name. Keys are too many to list, so they go by their namespace.
 *
 * A change is done only once its note has landed too. A reader between the two would miss both. So reading leaves a
 * mark, and a writer whose note was overtaken repeats the change, which that reader does see.
 */
import { setTimeout as sleep } from 'node:timers/promises'
import { crc32 } from 'node:zlib'
import {
  type BusNode,
  type CallContext,
  type Change,
  type Changing,
  type Hold,
  type Item,
  type Lane,
  LUA_NOW,
  Script,
} from '@tierline/invalidation-bus/engine'
import { DAY_MS, NEVER, now } from '@tierline/invalidation-bus/shared'
import { isPartName, isPathName, parseName, stemOf, unpartitioned } from '../shared/names.ts'
import { newToken } from './changes.ts'
import type { LastInvalidated } from './l2.ts'
import { EXPIRE_TAG } from './scripts.ts'

const MAX_MEMBERS = 10_000
const DROPPED_AT_ONCE = 500
const LIFE_MS = 365 * DAY_MS
/** A namespace is noted this far ahead, which covers its further writes for that long. */
const AHEAD_MS = 1000
/** A reading waits this long, so a note that takes no longer is never overtaken. */
const HEAD_START_MS = 25

/** The member that stands for every name. */
const ANY = '*'
/** The member for the last reading. Its score is `LIFE_MS` ahead, so that it is never dropped. */
const MARK = 'r'
/** The member for the last note. */
const LAST = 'n'
/** The others begin with one of these. */
const DELETED = 'd'
const EXPIRED = 'e'
const WRITTEN = 'w'

/** A script that starts with a removal may go on writing on a full Redis. */
const START = `local key = KEYS[1]
  local function score(member) return tonumber(redis.call('ZSCORE', key, member) or 0) end
  redis.call('ZREM', key, '')`

/** ARGV holds scores and members, `LAST` first. It needs no clock, which a hosted server may lack. Returns the mark's score. */
const NOTE = new Script(`${START}
  -- A late note must lower no score, and Redis 6.0 has no ZADD GT.
  if score('${LAST}') > tonumber(ARGV[1]) then
    for i = 1, #ARGV, 2 do ARGV[i] = math.max(score(ARGV[i + 1]), ARGV[i]) end
  end
  if redis.call('ZADD', key, unpack(ARGV)) > 0 and redis.call('ZCARD', key) > ${MAX_MEMBERS} then
    local upTo = redis.call('ZRANGE', key, ${DROPPED_AT_ONCE}, ${DROPPED_AT_ONCE}, 'WITHSCORES')[2]
    redis.call('ZADD', key, math.max(score('${ANY}'), upTo + 1), '${ANY}')
    redis.call('ZREMRANGEBYSCORE', key, '-inf', upTo)
  end
  redis.call('PEXPIRE', key, '${LIFE_MS}')
  return score('${MARK}')`)

/** Returns the score of each member, or 0. */
const READ = new Script(`${LUA_NOW}
  ${START}
  redis.call('ZADD', key, ('%d'):format(now + ${LIFE_MS}), '${MARK}')
  redis.call('PEXPIRE', key, '${LIFE_MS}')
  local scores = {}
  for i, member in ipairs(ARGV) do scores[i] = score(member) end
  return scores`)

/** A tag may be long, or hold what should not be kept for a year. A collision only makes a time later. */
const memberOf = (kind: string, name: string): string => kind + crc32(name)

function membersOf(name: string): string[] {
  return isPartName(name) ? [memberOf(WRITTEN, stemOf(name))] : [memberOf(DELETED, name), memberOf(EXPIRED, name)]
}

/** This tag is invalidated in place of repeating a write, which would take its value away. */
const lateName = (name: string): string => `#_TL_late:${stemOf(name)}`

/** All that a reader of the names' trace must follow from then on. */
export const withLateNames = (names: readonly string[]): string[] => [
  ...new Set([...names, ...names.filter(isPartName).map(lateName)]),
]

/** Paths have a set of their own, so that the flood of a table's tags does not cast doubt on every static page. */
const keyOf = (partition: string, isPath: boolean): string => `!trace${partition}${isPath ? ':paths' : ''}`

/** Sets in one slot may not share a call. */
const isSameKind = (a: Item, b: Item): boolean => a.name.endsWith(':paths') === b.name.endsWith(':paths')

interface Note extends Item {
  readonly member: string
  /** One of the names that it stands for. */
  readonly changed: string
  /** The change was sent no earlier. */
  readonly since: number
  readonly release: ReturnType<Hold>
}

interface Reading extends Item {
  readonly members: readonly string[]
  /** With nothing if the set could not be read. */
  resolve(times?: number[]): void
}

export class Trace {
  private readonly notes: Lane<Note>
  private readonly readings: Lane<Reading>
  /** The namespaces that need no note before `stemsUntil`. */
  private readonly stems = new Set<string>()
  private stemsUntil = NEVER
  private readonly homes: readonly (readonly [slot: number, partition: string])[]
  private readonly repeats = new WeakSet<Changing>()

  constructor(
    private readonly node: BusNode,
    partitions: readonly string[],
  ) {
    // A prefix with a hash tag puts them all in one slot, whose items share their calls.
    this.homes = [...new Map(partitions.map((partition) => [node.topology.slotOf(partition), partition]))]
    this.notes = node.dispatcher.lane<Note>({
      waitsForConnect: true,
      canShare: isSameKind,
      encode: (notes, context) => ({ command: NOTE, keys: [notes[0].name], args: scored(notes, context) }),
      done: (notes, mark, { link }) => {
        // Redis counts whole milliseconds.
        const readAt = (mark as number) + 1 - LIFE_MS
        for (const note of notes) this.landed(note, link.clock.toRedis(note.since) + HEAD_START_MS <= readAt)
      },
      fail: (notes, error) => {
        for (const note of notes) this.failed(note, error)
      },
    })
    this.readings = node.dispatcher.lane<Reading>({
      waitsForConnect: true,
      canShare: isSameKind,
      encode: (all) => ({ command: READ, keys: [all[0].name], args: all.flatMap(({ members }) => members) }),
      done: (all, scores, { link }) => {
        const times = (scores as number[]).map((score) => (score ? link.clock.toLocal(score) : NEVER))
        for (const { members, resolve } of all) resolve(times.splice(0, members.length))
      },
      fail: (all) => {
        for (const { resolve } of all) resolve()
      },
    })
  }

  /** Call it as the changes are sent, so that their notes go out with them. */
  note(changes: readonly Changing[], hold: Hold): void {
    const since = now()
    if (since >= this.stemsUntil) {
      this.stems.clear()
      this.stemsUntil = since + AHEAD_MS
    }
    const send = (key: string, member: string, names: string[]): void =>
      this.notes({ name: key, member, changed: names[0], since, release: hold(names) })
    /** The keys of one namespace share a note. */
    let groups: Map<string, { key: string; member: string; names: string[] }> | undefined
    for (const change of changes) {
      const member = this.memberFor(change)
      if (member === undefined || this.repeats.has(change)) continue
      const key = this.keyFor(change.name)
      if (member[0] !== WRITTEN) {
        send(key, member, [change.name])
        continue
      }
      const id = key + stemOf(change.name)
      groups ??= new Map()
      const group = groups.get(id) ?? { key, member, names: [] }
      group.names.push(change.name)
      groups.set(id, group)
    }
    for (const { key, member, names } of groups?.values() ?? []) send(key, member, names)
  }

  /** The names must be all paths, or none. The caller must be following them already. */
  async read(names: readonly string[]): Promise<LastInvalidated> {
    const last = { deletedAt: NEVER, expiredAt: NEVER, isWhole: false }
    if (this.node.topology.links.every(({ queue }) => queue.state === 'down')) return last
    // A timer may fire early.
    for (const until = now() + HEAD_START_MS; now() < until; ) await sleep(until - now())
    const members = [ANY, ...names.flatMap(membersOf)]
    const readIn = ([, partition]: (typeof this.homes)[0]): Promise<number[] | undefined> =>
      new Promise((resolve) => this.readings({ name: keyOf(partition, isPathName(names[0])), members, resolve }))
    const answers = await Promise.all(this.homes.map(readIn))
    last.isWhole = !answers.includes(undefined)
    for (const times of answers) {
      for (const [i, time] of times?.entries() ?? []) {
        const kind = members[i][0] === EXPIRED ? 'expiredAt' : 'deletedAt'
        last[kind] = Math.max(last[kind], time)
      }
    }
    return last
  }

  /** Nothing if the change needs no note. */
  private memberFor({ name, edit }: Changing): string | undefined {
    if (name[0] === '@') return this.stems.has(stemOf(name)) ? undefined : memberOf(WRITTEN, stemOf(name))
    if (name[0] !== '#' && parseName(name).kind !== 'scope') return undefined
    const whole = unpartitioned(name)
    return whole === undefined ? ANY : memberOf(edit === EXPIRE_TAG ? EXPIRED : DELETED, whole)
  }

  /** A set on the name's own primary, so that another's failure does not hold up its change. */
  private keyFor(name: string): string {
    const { homes, node } = this
    const link = node.linkFor(name)
    const inState = (state: string) => homes.find(([slot]) => node.topology.linkFor(slot)?.queue.state === state)
    const [, partition] =
      homes.find(([slot]) => node.topology.linkFor(slot) === link) ?? inState('up') ?? inState('connecting') ?? homes[0]
    return keyOf(partition, isPathName(name))
  }

  private landed({ changed, member, since, release }: Note, isOvertaken: boolean): void {
    if (member[0] === WRITTEN && since + AHEAD_MS >= this.stemsUntil) this.stems.add(stemOf(changed))
    if (!isOvertaken) return void release()
    const name = member[0] === WRITTEN ? lateName(changed) : changed
    const landed = (): void => this.node.listener.invalidated([name], 'local')
    const repeat: Change = { name, landed, ...(member[0] === EXPIRED && { edit: EXPIRE_TAG, value: newToken }) }
    // It gets no note, which could be overtaken in turn.
    this.repeats.add(repeat)
    this.node.writer.write([repeat], (error) => release(error?.cause as Error | undefined), true)
  }

  private failed(note: Note, error: Error): void {
    // The primaries may not have been known when it was made.
    const name = this.keyFor(note.changed)
    if (name === note.name) note.release(error)
    else this.notes({ ...note, name })
  }
}

/** The latest time that Redis's clock can show, and each member. */
function scored(notes: readonly Note[], { link, sentAt }: CallContext): string[] {
  const time = Math.floor(sentAt - link.clock.toLocal(0))
  const [at, ahead] = [String(time), String(time + AHEAD_MS)]
  const args = [at, LAST]
  for (const { member } of notes) args.push(member[0] === WRITTEN ? ahead : at, member)
  return args
}
