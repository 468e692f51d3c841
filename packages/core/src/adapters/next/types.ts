/* The parts of Next's handler interfaces that are used here. Next exports its own only from `next/dist`. */
import type { CacheOptions } from '../../index.ts'
import type { Parent } from '../keyv/connection.ts'

/** A cache or namespace, the options for a new cache, or a function that gives either and that `next build` never calls. */
export type NextSource = Parent | CacheOptions | (() => Parent | CacheOptions)

/** Comes with the stale-while-revalidate form of `revalidateTag`. In seconds. */
export interface Durations {
  expire?: number
}

/** A page's life, in seconds. */
export interface CacheControl {
  revalidate: number | false
  expire?: number | undefined
}

/** A page, the response of a route, an image, or the result of a `fetch` or of `unstable_cache`. */
export interface IncrementalValue {
  kind: string
  headers?: Record<string, unknown> | undefined
  revalidate?: number | false
  html?: string
  pageData?: { pageProps?: object }
  postponed?: string
  segmentData?: Map<string, Buffer>
}

export interface IncrementalEntry {
  value: IncrementalValue | null
  lastModified: number
  cacheControl?: CacheControl | undefined
}

export interface GetContext {
  kind: string
  isFallback?: boolean
  isRoutePPREnabled?: boolean
  fetchUrl?: string
  revalidate?: number | false
  tags?: string[]
  softTags?: string[]
}

export interface SetContext {
  fetchCache?: boolean
  tags?: string[]
  cacheControl?: CacheControl
}

/** What Next passes to the constructor, for each request. */
export interface HandlerContext {
  serverDistDir?: string
  fs?: object
  flushToDisk?: boolean
  _requestHeaders?: Record<string, string | string[] | undefined>
}

/** Keeps pages, `fetch` and `unstable_cache` for one request. */
export interface IncrementalCacheHandler {
  get(key: string, context: GetContext): Promise<IncrementalEntry | null>
  set(key: string, value: IncrementalValue | null, context: SetContext): Promise<void>
  revalidateTag(tags: string | string[], durations?: Durations): Promise<void>
  resetRequestCache(): void
}

/** What the file in Next's `cacheHandler` exports. */
export type IncrementalCacheHandlerClass = new (context: HandlerContext) => IncrementalCacheHandler

/** The result of a `'use cache'` function. `timestamp` is in milliseconds, and the durations in seconds. */
export interface UseCacheEntry {
  value: ReadableStream<Uint8Array>
  tags: string[]
  stale: number
  timestamp: number
  expire: number
  revalidate: number
}

/** What a file in Next's `cacheHandlers` exports. */
export interface UseCacheHandler {
  get(key: string, softTags?: string[]): Promise<UseCacheEntry | undefined>
  set(key: string, pendingEntry: Promise<UseCacheEntry>): Promise<void>
  refreshTags(): Promise<void>
  getExpiration(): Promise<number>
  /** Next 16. */
  updateTags(tags: string[], durations?: Durations): Promise<void>
  /** Next 15. */
  expireTags(...tags: string[]): Promise<void>
}

/** What a file exports that serves as both. */
export type CacheHandler = IncrementalCacheHandlerClass & UseCacheHandler
