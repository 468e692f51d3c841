/* Calls the handlers as Next does, without a server. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import fs from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { createIncrementalCacheHandler, createUseCacheHandler } from '@tierline/core/next'
import { waitFor } from '@tierline/testkit'
import { EXAMPLE } from './app.ts'

export const clock = () => performance.timeOrigin + performance.now()

export function aMillisecond() {
  const end = clock() + 1
  return waitFor(() => clock() > end, { interval: 1 })
}

export const PAGE = { kind: 'APP_PAGE' }
export const FOR_EVER = { cacheControl: { revalidate: false as const } }
export const route = (path: string) => ['_N_T_/layout', `_N_T_${path}`]

export const page = (html: string, tags = 'shop') => ({
  kind: 'APP_PAGE',
  html,
  rscData: Buffer.from([0, 255, 1]),
  segmentData: new Map([['/_tree', Buffer.from(html)]]),
  headers: { 'x-next-cache-tags': tags },
})

export const entryOf = (body: string, overrides = {}) => ({
  value: new Blob([body]).stream(),
  tags: ['shop'],
  stale: 300,
  revalidate: 900,
  expire: 3600,
  timestamp: clock(),
  ...overrides,
})

/** One replica, called as Next calls it. */
export function replica(cache) {
  const Handler = createIncrementalCacheHandler(cache)
  const useCache = createUseCacheHandler(cache)
  return {
    useCache,
    request: (context = {}) => new Handler(context),
    /** What a `'use cache'` function gives on a route, if a render now would give `current`. */
    async use(key: string, current: string, path = '/', overrides = {}) {
      const entry = await useCache.get(key, route(path))
      if (entry === undefined || clock() > entry.timestamp + entry.revalidate * 1000) {
        await useCache.set(key, Promise.resolve(entryOf(current, overrides)))
      }
      return entry === undefined ? current : text(entry.value)
    },
  }
}

/** The context that Next gives a handler, for a build with these files. Next itself can be found from there. */
export function built(fleet, files: Record<string, string>, manifest = {}) {
  mkdirSync(join(EXAMPLE, '.runs'), { recursive: true })
  const dist = mkdtempSync(join(EXAMPLE, '.runs/files-'))
  fleet.defer(() => rmSync(dist, { recursive: true }))
  const whole = JSON.stringify({ preview: {}, routes: {}, dynamicRoutes: {}, notFoundRoutes: [], ...manifest })
  const all = { BUILD_ID: '1.0.0', 'prerender-manifest.json': whole, 'routes-manifest.json': '{}', ...files }
  for (const [name, content] of Object.entries(all)) {
    mkdirSync(dirname(join(dist, name)), { recursive: true })
    writeFileSync(join(dist, name), content)
  }
  // Replicas that share these files must not learn from each other through them.
  return { serverDistDir: join(dist, 'server'), fs, flushToDisk: false }
}
