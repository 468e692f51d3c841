import { readBuild } from './build.ts'
import { DataCache } from './data-cache.ts'
import { Entries } from './entries.ts'
import { PageCache } from './page-cache.ts'
import type { Content } from './pages.ts'
import { observeReads } from './reads.ts'
import { Renders } from './renders.ts'
import { isBuilding, isServing, openSource, type Source } from './source.ts'
import { recordStaticProps } from './static-props.ts'
import { nextNow, openTable, reportUnread, reportUnstored } from './stored.ts'
import { toKey } from './tags.ts'
import { followResponses } from './turns.ts'
import type {
  Durations,
  GetContext,
  HandlerContext,
  IncrementalCacheHandlerClass,
  IncrementalEntry,
  IncrementalValue,
  NextSource,
  SetContext,
} from './types.ts'

/** What all requests to one build share. Only a request tells where the build is. */
function openCaches(source: Source, context: HandlerContext) {
  const dir = context.serverDistDir
  const build = isServing() && dir ? readBuild(dir) : undefined
  const entries = new Entries<Content>(source, `build:${build?.id ?? 'local'}`)
  observeReads(dir)
  return {
    pages: new PageCache(source, entries, build, context),
    data: new DataCache(source, entries, dir),
    images: openTable<IncrementalEntry>(source.parent, 'image'),
  }
}

/**
 * Makes the class for Next's `cacheHandler`, which keeps pages, images, `fetch` and `unstable_cache`.
 *
 * @example
 * export default createIncrementalCacheHandler({ redis: process.env.REDIS_URL, prefix: 'storefront' })
 */
export function createIncrementalCacheHandler(source: NextSource): IncrementalCacheHandlerClass {
  const opened = openSource(source)
  const mayRecord = isBuilding()
  let caches: ReturnType<typeof openCaches>
  followResponses()
  // Next makes several for each request.
  return class Handler {
    readonly #renders = new Renders()
    readonly #headers: HandlerContext['_requestHeaders']

    constructor(context: HandlerContext) {
      caches ??= openCaches(opened, context)
      this.#headers = context._requestHeaders
      if (mayRecord && context.serverDistDir) recordStaticProps(context.serverDistDir)
    }

    async get(key: string, context: GetContext): Promise<IncrementalEntry | null> {
      try {
        if (context.kind === 'IMAGE') return ((await caches.images.get(toKey(key))) as IncrementalEntry) ?? null
        if (context.kind === 'FETCH') return await caches.data.get(key, context, this.#renders)
        return await caches.pages.get(key, context, this.#renders, this.#headers)
      } catch (error) {
        return reportUnread(error) ?? null
      }
    }

    async set(key: string, value: IncrementalValue | null, context: SetContext): Promise<void> {
      if (value?.kind === 'IMAGE')
        await caches.images.set(toKey(key), { value, lastModified: nextNow() }).catch(reportUnstored)
      else await (context.fetchCache ? caches.data : caches.pages).set(key, value, context, this.#renders)
    }

    revalidateTag(tags: string | string[], durations?: Durations): Promise<void> {
      return opened.revalidations.revalidate([tags].flat(), durations)
    }

    resetRequestCache(): void {}
  }
}
