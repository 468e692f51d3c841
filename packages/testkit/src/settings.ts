import { Cluster, Redis } from 'ioredis'

export interface Address {
  host: string
  port: number
}

export type NatMap = Record<string, Address>

export interface SingleOptions extends Address {
  password?: string
  tls?: { ca: string }
}

export interface SentinelOptions {
  sentinels: Address[]
  name: string
  natMap?: NatMap
}

/** How to reach a deployment, as plain JSON that can be sent to a child process. */
export type RedisSettings =
  | { kind: 'single'; options: SingleOptions }
  | { kind: 'sentinel'; options: SentinelOptions }
  | { kind: 'cluster'; nodes: Address[]; options: { natMap?: NatMap } }

export const HOST = '127.0.0.1'

/** The value for a cache's `redis` option. For Cluster it is a client that has not connected, so it needs no closing. */
export function redisOption(settings: RedisSettings): SingleOptions | SentinelOptions | Cluster {
  if (settings.kind !== 'cluster') return settings.options
  return new Cluster(settings.nodes, { ...settings.options, lazyConnect: true })
}

/** A plain ioredis client that reconnects quickly and quietly. The caller disconnects it. */
export function connect(settings: RedisSettings): Redis | Cluster {
  const client =
    settings.kind === 'cluster'
      ? new Cluster(settings.nodes, { ...settings.options, clusterRetryStrategy: () => 50 })
      : new Redis({ ...settings.options, retryStrategy: () => 50 })
  client.on('error', () => {})
  return client
}
