/** What a replica tells the launcher that started it. */
export type ReplicaMessage = { ready: string } | { redis: 'kill' | 'restart' }

/** The launcher's answer to a request about its Redis. */
export interface RedisAnswer {
  error?: string
}

/** The launcher passes this argument to its replicas when it started Redis itself, so that a drill may kill it. */
export const OWN_REDIS_FLAG = '--launcher-owns-redis'
