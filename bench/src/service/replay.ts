import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { connect, type RedisSettings } from '@tierline/testkit'
import { mean, quantile, sum } from 'simple-statistics'
import { Pool } from 'undici'
import { drive } from '../drive.ts'
import type { EntrantName } from '../entrants/index.ts'
import { type Defer, fork, withCleanup } from '../fork.ts'
import type { Row } from '../records.ts'
import { deploy } from '../redis.ts'
import type { Tally } from './replica.child.ts'

export const REPLICAS = 3
const WARM_UP_REQUESTS = 3000
const PING_EVERY_MS = 20

/** One request. Ids are below the number of requests. */
export interface Visit {
  id: number
  isWrite: boolean
}

export interface ReplayOptions {
  inFlight: number
  l1Entries: number
}

/** What one entrant's service did. Times are means in milliseconds, but for `p99Ms`. */
export interface Outcome {
  entrant: EntrantName
  meanMs: number
  p99Ms: number
  perSecond: number
  queries: number
  waitMs: number
  cpuMs: number
  roundTripMs: number
  queryMs: number
}

/** Starts a Redis behind a link with about 1 ms of round trip. */
async function distantRedis(defer: Defer): Promise<RedisSettings> {
  const [{ servers }, link] = [await deploy(defer), await fork(new URL('link.child.ts', import.meta.url), defer)]
  return link.request('open', servers[0].port)
}

/** Runs `work`, and gives the mean round trip of pings sent meanwhile. */
async function pingDuring(redis: RedisSettings, defer: Defer, work: () => Promise<void>): Promise<number> {
  const client = connect(redis)
  defer(() => client.disconnect())
  await client.ping()
  const trips: number[] = []
  let isOver = false
  const ping = async (): Promise<void> => {
    while (!isOver) {
      const start = performance.now()
      await client.ping()
      trips.push(performance.now() - start)
      await sleep(PING_EVERY_MS)
    }
  }
  await Promise.all([ping(), work().finally(() => (isOver = true))])
  return mean(trips)
}

/** Sends the visits to the replicas in turn, checks each answer, and gives the latencies. */
async function send(pools: Pool[], visits: Visit[], lanes: number): Promise<number[]> {
  const latencies: number[] = []
  const call = async (step: number): Promise<Row> => {
    const { id, isWrite } = visits[step]
    const start = performance.now()
    const reply = await pools[step % pools.length].request({ method: isWrite ? 'PUT' : 'GET', path: `/${id}` })
    const text = await reply.body.text()
    latencies.push(performance.now() - start)
    if (reply.statusCode !== 200) throw new Error(`A replica answered ${reply.statusCode}: ${text}`)
    return JSON.parse(text)
  }
  await drive({ lanes, until: { count: visits.length }, call, accept: (row, step) => row.id === visits[step].id })
  return latencies
}

/** Plays the visits against new replicas and a new Redis. */
export function replay(entrant: EntrantName, visits: Visit[], options: ReplayOptions): Promise<Outcome> {
  return withCleanup(async (defer) => {
    const redis = await distantRedis(defer)
    const script = new URL('replica.child.ts', import.meta.url)
    const replicas = await Promise.all(Array.from({ length: REPLICAS }, () => fork(script, defer)))
    const pools: Pool[] = []
    // One at a time, because a peer's start counts the subscriptions that Redis gains.
    for (const replica of replicas) {
      const pool = new Pool(`http://127.0.0.1:${await replica.request('start', entrant, redis, options.l1Entries)}`)
      defer(() => pool.destroy())
      pools.push(pool)
    }
    const takeTallies = (): Promise<Tally[]> => Promise.all(replicas.map((one) => one.request<Tally>('takeTally')))

    // Other ids, so that the code is warm and the cache is not.
    const warmUp = visits.slice(0, WARM_UP_REQUESTS).map((visit) => ({ ...visit, id: visit.id + visits.length }))
    await send(pools, warmUp, options.inFlight)
    await takeTallies()

    let latencies: number[] = []
    let ms = 0
    const roundTripMs = await pingDuring(redis, defer, async () => {
      const start = performance.now()
      latencies = await send(pools, visits, options.inFlight)
      ms = performance.now() - start
    })
    const tallies = await takeTallies()
    const total = (field: keyof Tally): number => sum(tallies.map((tally) => tally[field]))
    const queries = total('queries')
    const keysRead = new Set(visits.filter(({ isWrite }) => !isWrite).map(({ id }) => id)).size
    assert(queries >= keysRead, `${entrant} answered for ${keysRead} keys with ${queries} queries`)
    return {
      entrant,
      meanMs: mean(latencies),
      p99Ms: quantile(latencies, 0.99),
      perSecond: (visits.length / ms) * 1000,
      queries,
      waitMs: total('waitMs') / visits.length,
      cpuMs: total('cpuMs') / visits.length,
      roundTripMs,
      queryMs: total('queryMs') / queries,
    }
  })
}
