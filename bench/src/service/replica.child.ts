import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Key } from '@tierline/core'
import { type RedisSettings, serve } from '@tierline/testkit'
import type { CacheNode } from '../entrants/entrant.ts'
import { ENTRANTS, type EntrantName } from '../entrants/index.ts'
import { makeRows, type Row } from '../records.ts'
import { QueryClock } from './query-clock.ts'

// tsx turns source maps on, which would slow any entrant that makes an Error.
process.setSourceMapsEnabled(false)

/** What a replica did since it was last asked. */
export interface Tally {
  /** Reads that reached the database, and the time that they took. */
  queries: number
  queryMs: number
  /** Time in the cache's calls, less the time that the database was working on the same key. */
  waitMs: number
  /** Of the whole process, its HTTP server and V8's background threads included. */
  cpuMs: number
}

const QUERY_MS = 2
const templates = makeRows(1000)
const clock = new QueryClock()
const nothing = (): Tally => ({ queries: 0, queryMs: 0, waitMs: 0, cpuMs: 0 })
let tally = nothing()
let cpuBefore = process.cpuUsage()

async function load(key: Key): Promise<Row> {
  const start = performance.now()
  await clock.during(String(key), () => sleep(QUERY_MS))
  tally.queries++
  tally.queryMs += performance.now() - start
  return { ...templates[Number(key) % templates.length], id: Number(key), key: String(key) }
}

async function timed<T>(key: string, call: (key: string) => Promise<T>): Promise<T> {
  const start = performance.now() - clock.read(key)
  const result = await call(key)
  tally.waitMs += performance.now() - clock.read(key) - start
  return result
}

async function answer(node: CacheNode, method: string | undefined, key: string): Promise<unknown> {
  if (method === 'GET') return timed(key, node.read)
  await sleep(QUERY_MS)
  await timed(key, node.invalidate)
  return { id: Number(key) }
}

serve({
  /** Serves `GET /<id>` through the cache, and `PUT /<id>` as a write and an invalidation. Gives the port. */
  async start(entrant: EntrantName, redis: RedisSettings, l1Entries: number) {
    const { open } = await ENTRANTS[entrant].load()
    const origin = { load, loadMany: (keys: Key[]) => Promise.all(keys.map(load)) }
    const node = await open({ redis, l1Entries, origin, keys: [] }, ENTRANTS[entrant].settings(false)[0])
    const server = createServer(({ method, url = '' }, response) => {
      answer(node, method, url.slice(1)).then(
        (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body)),
        (error) => response.writeHead(500).end(String(error)),
      )
    }).listen(0, '127.0.0.1')
    await once(server, 'listening')
    return (server.address() as AddressInfo).port
  },
  takeTally() {
    const { user, system } = process.cpuUsage(cpuBefore)
    const taken = { ...tally, cpuMs: (user + system) / 1000 }
    cpuBefore = process.cpuUsage()
    tally = nothing()
    return taken
  },
})
