import { randomBytes } from 'node:crypto'
import type { Patience } from './redis/connection.ts'
import { type RedisSource, resolveSource, type Source } from './redis/source.ts'

export interface EngineOptions {
  readonly redis: RedisSource
  readonly prefix: string
  readonly maxStalenessMs: number
  readonly timeoutMs: number
  readonly strong: boolean
}

/** The longest lease of a strong node, whatever its settings: what a writer waits when it cannot know the holders. */
export const MAX_LEASE_MS = 1000

/** Keys under this name are the bus's own. */
export const RESERVED = '!bus:'

export interface Settings {
  readonly source: Source
  readonly node: string
  /** Stands before every key. */
  readonly prefix: string
  /** The channel that all nodes hear. The others add a suffix to it. */
  readonly channel: string
  readonly patience: Patience
  readonly heartbeatMs: number
  /** How long a heartbeat vouches for what a node holds. */
  readonly trustMs: number
  /** 0 unless this node is strong. */
  readonly leaseMs: number
}

export function resolveSettings({ redis, prefix, maxStalenessMs, timeoutMs, strong }: EngineOptions): Settings {
  const source = resolveSource(redis)
  const leaseMs = strong ? Math.ceil(Math.min(maxStalenessMs, MAX_LEASE_MS)) : 0
  // Pub/Sub ignores the database number.
  const database = Number(source.options.db ?? 0) || ''
  return {
    source,
    node: randomBytes(9).toString('base64url'),
    prefix: `${source.keyPrefix}${prefix}:`,
    channel: `${source.keyPrefix}${prefix}:!bus${database}`,
    patience: { timeoutMs, giveUpMs: Math.max(1500, timeoutMs * 2) },
    heartbeatMs: Math.min(250, maxStalenessMs / 4),
    // A strong node stops a little before its lease ends, for clocks that tick at different rates.
    trustMs: strong ? leaseMs * 0.98 : maxStalenessMs,
    leaseMs,
  }
}

export const inboxChannel = ({ channel }: Settings, node: string): string => `${channel}:node:${node}`

/** A Cluster forwards each message to every server. A channel for each primary keeps a node from hearing it twice. */
export const shardChannel = ({ channel, source }: Settings, serverId: string): string =>
  source.cluster ? `${channel}:shard:${serverId}` : channel

export const strongChannel = (settings: Settings, serverId: string): string =>
  `${shardChannel(settings, serverId)}:strong`
