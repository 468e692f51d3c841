import { type StoredRecord, splitRecords } from '../l2/record.ts'
import { namespaceName, parseName, partitions, rootName, SLOTS_PER_PARTITION } from '../names.ts'
import { reasonOf } from './output.ts'
import type { Servers } from './servers.ts'
import { decodeValue } from './stand-ins.ts'

/** Why nodes take a record for a miss, though Redis still holds it. */
export type Voider = { by: 'generation' | 'clear' } | { by: 'tag'; tags: string[] }

/** One record under an entry's key, as a node would judge it now. */
export interface Finding {
  readonly state: 'fresh' | 'stale' | 'expired' | 'void' | 'loading' | 'corrupt'
  readonly void?: Voider
  readonly error?: string
  /** The fingerprint of its `version`, or null without one. */
  readonly version: number | null
  /** Negative once it has expired. */
  readonly ttlMs?: number
  readonly staleWindowMs?: number
  readonly tags?: readonly string[]
  readonly bytes?: number
  readonly value?: unknown
}

/** Reads every record of an entry, with the tokens that decide on them. It sends only GET and TIME. */
export async function examine(servers: Servers, namespace: string, name: string): Promise<Finding[]> {
  const bytes = await servers.read(name)
  if (bytes === null) return []
  const records = splitRecords(bytes)
  if (records === undefined) return [{ state: 'corrupt', error: 'it is not a Tierline entry', version: null }]
  const { connection } = await servers.primaryOf(name)
  const [seconds, microseconds] = ((await connection.call({ command: 'TIME' })) as Buffer[]).map(Number)
  const time = seconds * 1000 + microseconds / 1000

  const judge = async (record: StoredRecord): Promise<Finding> => {
    const version = record.version || null
    if (!record.isIntact) return { state: 'corrupt', error: 'its checksum does not match', version }
    const voider = await findVoider(servers, namespace, name, record)
    const ttlMs = Math.floor(record.expiresAt - time)
    const staleWindowMs = Math.round(record.staleWindowMs)
    const state = voider ? 'void' : stateByTime(record, ttlMs)
    const tags = tagsAmong(record.tagNames)
    const finding: Finding = { state, void: voider, version, ttlMs, staleWindowMs, tags }
    if (record.isLease) return finding
    try {
      return { ...finding, bytes: record.end - record.payloadStart, value: decodeValue(record) }
    } catch (error) {
      return { state: 'corrupt', error: reasonOf(error), version }
    }
  }
  return Promise.all(records.map(judge))
}

function stateByTime(record: StoredRecord, ttlMs: number): Finding['state'] {
  if (ttlMs > 0) return record.isLease ? 'loading' : 'fresh'
  return record.isFound && ttlMs + record.staleWindowMs > 0 ? 'stale' : 'expired'
}

async function findVoider(
  servers: Servers,
  namespace: string,
  name: string,
  record: StoredRecord,
): Promise<Voider | undefined> {
  if (!(await servers.reignOver(name)).accepts(record.generation)) return { by: 'generation' }
  const partition = partitions(servers.isCluster)[Math.floor(servers.slotOf(name) / SLOTS_PER_PARTITION)]
  const names = [rootName(partition), namespaceName(namespace, partition), ...record.tagNames]
  const tokens = await Promise.all(names.map((tokenName) => readToken(servers, tokenName)))
  if (tokens.some(({ isVoid }) => isVoid)) return { by: 'generation' }
  const changed = record.firstMismatch(tokens)
  if (changed < 0) return undefined
  const tags = tagsAmong([names[changed]])
  return tags.length > 0 ? { by: 'tag', tags } : { by: 'clear' }
}

/** A missing token is NaN, which matches nothing. */
async function readToken(servers: Servers, name: string): Promise<{ token: number; isVoid: boolean }> {
  const [, generation, token] = /^(\d+):(\d+)$/.exec(String(await servers.read(name))) ?? []
  const isVoid = generation !== undefined && !(await servers.reignOver(name)).accepts(Number(generation))
  return { token: Number(token), isVoid }
}

/** The others are the tokens of the namespaces that this one was opened within. */
function tagsAmong(names: readonly string[]): string[] {
  return names.map(parseName).flatMap((named) => (named.kind === 'tag' ? named.tag : []))
}
