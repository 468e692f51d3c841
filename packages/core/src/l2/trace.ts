/*
 * When names were last invalidated. A delete leaves nothing behind, so without this a value that was made outside the
 * cache, such as a page of a build, could not learn of what came between its making and its first use.
 *
 * It is a sorted set of bounded size, and errs towards later times: what it drops counts as an invalidation of every
 * name. Keys are too many to list, so they go by their namespace.
 *
 * A note travels apart from its change, and may be retried long after that has landed. A reader in between would miss
 * both. So reading leaves a mark, and a writer whose note was overtaken repeats the change, which that reader does see.
 */
import { setTimeout as sleep } from 'node:timers/promises'
import { crc32 } from 'node:zlib'
import { type BusNode, type Change, type Item, type Lane, LUA_NOW, Script } from '@tierline/invalidation-bus/engine'
import { DAY_MS, ignore, NEVER, now } from '@tierline/invalidation-bus/shared'
import { isPartName, isPathName, PATH_TAG, parseName, stemOf, unpartitioned } from '../shared/names.ts'
import type { LastInvalidated, Mutation, Write } from './l2.ts'

const TRACE_KEY = '!trace'
const MAX_MEMBERS = 10_000
const DROPPED_AT_ONCE = 500
const LIFE_MS = 365 * DAY_MS
/** A namespace is noted this far ahead, which covers its further writes for that long. */
const AHEAD_MS = 1000
const RETRY_MS = 250
/** A reading waits this long, so a note that takes no longer is never overtaken. */
const HEAD_START_MS = 25

/** The member that stands for every name. */
const ANY = '*'
/** The member for the last reading. Its score is `LIFE_MS` ahead, so that it is never dropped. */
const MARK = 'r'
/** The others begin with one of these. */
const DELETED = 'd'
const EXPIRED = 'e'
const WRITTEN = 'w'

const DELETE: Mutation = { is: 'delete' }

/** A script that starts with a removal may go on writing on a full Redis. */
const START = `${LUA_NOW}
  local key = KEYS[1]
  redis.call('ZREM', key, '')`

/** ARGV holds the members. Returns the milliseconds since the last reading. */
const NOTE = new Script(
  `${START}
  local scored, at, ahead = {}, ('%d'):format(now), ('%d'):format(now + ${AHEAD_MS})
  for i, member in ipairs(ARGV) do
    scored[2 * i - 1], scored[2 * i] = member:sub(1, 1) == '${WRITTEN}' and ahead or at, member
  end
  if redis.call('ZADD', key, unpack(scored)) > 0 and redis.call('ZCARD', key) > ${MAX_MEMBERS} then
    local upTo = redis.call('ZRANGE', key, ${DROPPED_AT_ONCE}, ${DROPPED_AT_ONCE}, 'WITHSCORES')[2]
    redis.call('ZADD', key, math.max(tonumber(redis.call('ZSCORE', key, '${ANY}') or 0), upTo + 1), '${ANY}')
    redis.call('ZREMRANGEBYSCORE', key, '-inf', upTo)
  end
  redis.call('PEXPIRE', key, '${LIFE_MS}')
  return now + ${LIFE_MS} - (redis.call('ZSCORE', key, '${MARK}') or 0)`,
)

/** Returns the highest score of the members that say deleted or written, and then that of the others. */
const READ = new Script(`${START}
  redis.call('ZADD', key, ('%d'):format(now + ${LIFE_MS}), '${MARK}')
  redis.call('PEXPIRE', key, '${LIFE_MS}')
  local latest = {0, 0}
  for _, member in ipairs(ARGV) do
    local i = member:sub(1, 1) == '${EXPIRED}' and 2 or 1
    latest[i] = math.max(latest[i], tonumber(redis.call('ZSCORE', key, member) or 0))
  end
  return latest`)

/** A tag may be long, or hold what should not be kept for a year. A collision only makes a time later. */
const memberOf = (kind: string, name: string): string => kind + crc32(name)

function membersOf(name: string): string[] {
  return isPartName(name) ? [memberOf(WRITTEN, stemOf(name))] : [memberOf(DELETED, name), memberOf(EXPIRED, name)]
}

/** Paths have a set of their own, so that the flood of a table's tags does not cast doubt on every static page. */
const keyOf = (name: string): string => (isPathName(name) ? `${TRACE_KEY}:paths` : TRACE_KEY)

/** The tag for what cannot be repeated by name: a write to a namespace, or without a `stem` any change in that set. */
const lateName = (key: string, stem = ''): string => `#${key === TRACE_KEY ? '' : PATH_TAG}_TL_late:${stem}`

/** All that a reader of the names' trace must follow from then on. */
export function withLateNames(names: readonly string[]): string[] {
  const ofWrites = names.filter(isPartName).map((name) => lateName(TRACE_KEY, stemOf(name)))
  return [...new Set([...names, ...names.map((name) => lateName(keyOf(name))), ...ofWrites])]
}

interface Note extends Item {
  readonly member: string
  /** What changed, and how. Without a name, more did than can be kept. */
  readonly changed: string | undefined
  readonly mutation: Mutation
  /** The change was sent no earlier. */
  readonly since: number
}

export class Trace {
  private readonly lane: Lane<Note>
  /** The namespaces that need no note before `stemsUntil`. */
  private readonly stems = new Set<string>()
  private stemsUntil = NEVER
  private readonly missed = new Map<string, Note>()
  private retry: NodeJS.Timeout | undefined

  constructor(
    private readonly node: BusNode,
    private readonly toChange: (write: Write) => Change,
  ) {
    this.lane = node.dispatcher.lane<Note>({
      waitsForConnect: true,
      canShare: (first, next) => first.name === next.name,
      encode: (notes) => ({ command: NOTE, keys: [notes[0].name], args: notes.map(({ member }) => member) }),
      done: (notes, sinceReadMs, { receivedAt }) => {
        // Redis counts whole milliseconds.
        const readAt = receivedAt - (sinceReadMs as number) + 1
        for (const note of notes) if (note.since + HEAD_START_MS <= readAt) this.repeat(note)
      },
      fail: (notes) => this.keep(notes),
    })
  }

  /** Whether there are notes that Redis has not taken. */
  get isBehind(): boolean {
    return this.missed.size > 0
  }

  /** Call it just before the change is sent, so that it goes out with that. Nobody waits for it. */
  note(name: string, mutation = DELETE): void {
    if (name[0] === '@') {
      this.noteWrite(name)
    } else if (name[0] === '#' || parseName(name).kind === 'scope') {
      const whole = unpartitioned(name)
      const kind = mutation.is === 'expire' && !mutation.isDemotion ? EXPIRED : DELETED
      const member = whole === undefined ? ANY : memberOf(kind, whole)
      this.lane({ name: keyOf(name), member, changed: name, mutation, since: now() })
    }
  }

  /** The names must be all paths, or none. The caller must be following them already. */
  async read(names: readonly string[]): Promise<LastInvalidated> {
    // A timer may fire early.
    for (const until = now() + HEAD_START_MS; now() < until; ) await sleep(until - now())
    const key = keyOf(names[0])
    const call = { command: READ, keys: [key], args: [ANY, ...names.flatMap(membersOf)] }
    const { reply, context } = await this.node.dispatcher.call(key, () => call)
    const [deletedAt, expiredAt] = (reply as number[]).map((time) => (time ? context.link.clock.toLocal(time) : NEVER))
    return { deletedAt, expiredAt }
  }

  private noteWrite(name: string): void {
    const stem = stemOf(name)
    const at = now()
    if (at >= this.stemsUntil) {
      this.stems.clear()
      this.stemsUntil = at + AHEAD_MS
    }
    if (this.stems.has(stem)) return
    this.stems.add(stem)
    this.lane({ name: TRACE_KEY, member: memberOf(WRITTEN, stem), changed: stem, mutation: DELETE, since: at })
  }

  private repeat({ name: key, changed: name, mutation }: Note): void {
    const { writer, listener } = this.node
    if (name === undefined || name[0] === '@') writer.delete([lateName(key, name)]).catch(ignore)
    else {
      // It gets no note, which could be overtaken in turn.
      const landed = (): void => listener.invalidated([name], 'local')
      writer.write([this.toChange({ name, mutation, isSuperseded: false, landed })], ignore)
    }
  }

  private keep(notes: readonly Note[]): void {
    const { missed } = this
    for (const note of notes) {
      const kept = missed.size < MAX_MEMBERS ? note : { ...note, member: ANY, changed: undefined }
      const id = `${kept.name} ${kept.member} ${kept.changed}`
      if (kept.since < (missed.get(id)?.since ?? Infinity)) missed.set(id, kept)
    }
    this.retry ??= setInterval(() => this.resend(), RETRY_MS).unref()
  }

  private resend(): void {
    const { node, missed } = this
    if (node.writer.isClosed) missed.clear()
    for (const [id, note] of [...missed]) {
      if (node.linkFor(note.name)?.queue.state === 'up' && missed.delete(id)) this.lane(note)
    }
    if (this.isBehind) return
    clearInterval(this.retry)
    this.retry = undefined
  }
}
