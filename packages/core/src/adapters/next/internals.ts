/* Every use of a module that Next does not document. */
import type { AsyncLocalStorage } from 'node:async_hooks'
import { realpathSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, resolve } from 'node:path'
import type { TraceAPI } from '@opentelemetry/api'
import type {
  CacheControl,
  HandlerContext,
  IncrementalCacheHandler,
  IncrementalEntry,
  UseCacheHandler,
} from './types.ts'

/** The part of a render, or of a cached function, that is running. Next hands its tags and life on to the one around it. */
export interface WorkUnit {
  readonly type: string
  tags?: string[] | null
  readonly implicitTags?: { readonly tags: string[] }
  revalidate: number
  explicitRevalidate?: number
}

interface Modules {
  'package.json': { version: string }
  'dist/server/app-render/work-unit-async-storage.external.js': { workUnitAsyncStorage: AsyncLocalStorage<WorkUnit> }
  'dist/server/lib/incremental-cache/file-system-cache.js': {
    default: new (context: HandlerContext) => IncrementalCacheHandler
  }
  'dist/server/lib/incremental-cache/shared-cache-controls.external.js': {
    SharedCacheControls: new () => { set(key: string, cacheControl: CacheControl): void }
  }
  'dist/server/lib/incremental-cache/tags-manifest.external.js': {
    /** Next 16. */
    areTagsExpired?(tags: readonly string[], timestamp: number): boolean
  }
  'dist/server/use-cache/handlers.js': {
    getCacheHandlerEntries(): Iterable<[string, UseCacheHandler]> | undefined
    setCacheHandler(kind: string, handler: UseCacheHandler): void
  }
}

/** The Next that is running: the script of this process is its own, or lies in the project. Nothing outside any. */
function requireOfNext(projectDir?: string): NodeJS.Require | undefined {
  const script = attempt(() => dirname(realpathSync(process.argv[1])))
  for (const dir of [projectDir, script, process.cwd()]) {
    const require = dir === undefined ? undefined : createRequire(resolve(dir, 'index.js'))
    const next = attempt(() => require?.resolve('next/package.json'))
    if (next) return createRequire(next)
  }
  return undefined
}

export const fromNext = <Name extends keyof Modules>(name: Name, projectDir?: string): Modules[Name] | undefined =>
  requireOfNext(projectDir)?.(`./${name}`)

/** Next takes the app's copy of OpenTelemetry if there is one. */
export function tracingOfNext(projectDir: string): TraceAPI | undefined {
  const require = requireOfNext(projectDir)
  return (attempt(() => require?.('@opentelemetry/api')) ?? require?.('./dist/compiled/@opentelemetry/api'))?.trace
}

export function isNextBefore(major: number, minor: number, projectDir?: string): boolean {
  const [own, ownMinor] = (fromNext('package.json', projectDir)?.version ?? '').split('.').map(Number.parseFloat)
  return own < major || (own === major && ownMinor < minor)
}

/** Next's cache hides a file that is older than a revalidation in this process, so it is told of much later times. */
const FAR_AHEAD = 1e14

/** Reads a build's pages through Next's own cache, which writes nothing. */
export function openFiles(context: HandlerContext, projectDir: string): IncrementalCacheHandler['get'] | undefined {
  const Files = fromNext('dist/server/lib/incremental-cache/file-system-cache.js', projectDir)?.default
  if (Files === undefined) return undefined
  const postdate = async (path: string) => ({ mtime: new Date((await stat(path)).mtimeMs + FAR_AHEAD) })
  const files = new Files({ ...context, fs: { ...context.fs, stat: postdate }, flushToDisk: false })
  return (key, kind) => files.get(key, kind)
}

export const timeOfFile = ({ lastModified }: IncrementalEntry): number => lastModified % FAR_AHEAD

/** Without a `remote` handler, Next keeps `'use cache: remote'` in the process. One that it loads later still wins. */
export function standInForRemote(handler: UseCacheHandler): void {
  const registry = fromNext('dist/server/use-cache/handlers.js')
  const handlers = new Map(registry?.getCacheHandlerEntries())
  if (handlers.has('remote') && handlers.get('remote') === handlers.get('default')) {
    registry?.setCacheHandler('remote', handler)
  }
}

export function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
