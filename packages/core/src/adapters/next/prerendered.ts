import { existsSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DAY_MS, ignore } from '@tierline/invalidation-bus/shared'
import { withLateNames } from '../../l2/trace.ts'
import { PATH_TAG } from '../../shared/names.ts'
import type { Build } from './build.ts'
import type { Found } from './entries.ts'
import { isNextBefore, openFiles, timeOfFile } from './internals.ts'
import { Outdated } from './outdated.ts'
import { type Content, livesOf, pathOf, pathTagOf, tagsIn } from './pages.ts'
import type { Source } from './source.ts'
import { StaticPropsReads } from './static-props.ts'
import { nextNow, openTable, type Stored, type Table } from './stored.ts'
import { namesOf, toDependencies, toKey } from './tags.ts'
import type {
  CacheControl,
  GetContext,
  HandlerContext,
  IncrementalCacheHandler,
  IncrementalEntry,
  IncrementalValue,
} from './types.ts'

const YEAR_MS = 365 * DAY_MS

interface Built extends Found<Content> {
  /** It has been revalidated, and must not be served. */
  readonly isGone: boolean
}

interface Described {
  readonly entry: Stored<Content>
  /** Undefined if the page cannot be followed. */
  readonly names: string[] | undefined
}

/** The pages that `next build` made. */
export class Prerendered {
  readonly #files: IncrementalCacheHandler['get'] | undefined
  /** The keys of those that a later render has replaced. */
  readonly #replaced: Table<boolean>
  readonly #outdated: Outdated
  readonly #reads: StaticPropsReads
  readonly #notFound: ReadonlySet<string>
  /** Stand-ins for the files of pages that were not found. */
  readonly #missing = new Map<string, IncrementalEntry>()
  /** The keys of those that have been asked for, unless they are gone for good. */
  readonly #servable = new Set<string>()
  readonly #described = new WeakMap<IncrementalEntry, Described>()
  readonly #beganAt: Promise<number>
  /** These answer a miss with 404 if the route has `dynamicParams = false`. */
  readonly #losesParams: boolean

  constructor(
    private readonly source: Source,
    private readonly build: Build,
    context: HandlerContext,
  ) {
    const dir = context.serverDistDir as string
    this.#files = openFiles(context, dir)
    this.#losesParams = isNextBefore(16, 4, dir)
    this.#replaced = openTable(source.parent, `replaced:${build.id}`, { ttl: YEAR_MS })
    this.#outdated = new Outdated(dir, build.id, context.flushToDisk !== false)
    this.#reads = new StaticPropsReads(dir, build)
    this.#notFound = new Set(build.manifest.notFoundRoutes)
    // A copy of the build may have later file times, so the replicas agree on the first that any of them saw.
    const own = Math.min(build.beganAt, nextNow(), ...this.#outdated.times.began.values())
    this.#beganAt = openTable<number>(source.parent, 'built', { ttl: YEAR_MS })
      .getOrLoad(build.id, () => own)
      .then((first) => Math.min(own, first ?? own))
      .catch(() => own)
    this.#keepOutdated(own)
    this.#watch(join(dir, 'app')).catch((error) => console.warn("Tierline could not read the build's tags.", error))
  }

  async find(key: string, context: GetContext): Promise<Built | undefined> {
    const file = (await this.#files?.(key, context)) ?? this.#findMissing(key)
    if (!file) return undefined
    const { history, revalidations } = this.source
    const { entry, names } = this.#describe(key, file, context)
    if (names === undefined) return { entry, isGone: true, isStale: true }
    await revalidations.landing(entry.tags)
    const [{ goneAt, staleAt }, beganAt] = await Promise.all([history.of(names), this.#beganAt])
    const isRevalidated = staleAt > beganAt
    const isGone = goneAt > beganAt || (isRevalidated && (await revalidations.isOverdue(entry.tags, beganAt)))
    if (goneAt > beganAt) this.#servable.delete(key)
    else this.#servable.add(key)
    if (
      isGone &&
      (context.isFallback || pathOf(key) in this.build.manifest.dynamicRoutes) &&
      isEmptyShell(file.value)
    ) {
      const shell = { ...entry, value: { value: withoutData(file.value) }, createdAt: nextNow() }
      return { entry: shell, isGone: false, isStale: false }
    }
    return { entry, isGone, isStale: isRevalidated || nextNow() >= (entry.staleAt as number) }
  }

  /** Whether the build's answer must not be given again. If another replica says so, that is noted here too. */
  async isReplaced(key: string): Promise<boolean> {
    if (this.#outdated.times.replaced.has(key)) return true
    const isReplaced = this.#mayComeBack(key) && (await this.#replaced.get(toKey(key))) === true
    if (isReplaced) this.#outdated.add('replaced', key, nextNow())
    return isReplaced
  }

  /** Keeps the build's page from coming back when the one that replaced it is dropped. */
  async noteReplaced(key: string): Promise<void> {
    if (!this.#mayComeBack(key)) return
    this.#outdated.add('replaced', key, nextNow())
    if (!this.#replaced.peek(toKey(key))) await this.#replaced.set(toKey(key), true).catch(ignore)
  }

  /** Whether the build found nothing at the path. Next then answers every miss with 404, without asking again. */
  isNotFound(key: string): boolean {
    return this.#notFound.has(pathOf(key))
  }

  /** Whether Next would answer a miss of this built page with 404. */
  isLostByMiss(key: string, { kind }: GetContext): boolean {
    const { routes, dynamicRoutes } = this.build.manifest
    const route = dynamicRoutes[routes[pathOf(key)]?.srcRoute as string]
    return this.#losesParams && kind === 'APP_PAGE' && route?.fallback === false
  }

  #mayComeBack(key: string): boolean {
    return this.#servable.has(key) || this.isNotFound(key)
  }

  /** Next answers for such a page itself, but knows nothing of what it read. Its age counts from the first request. */
  #findMissing(key: string): IncrementalEntry | undefined {
    if (!this.#missing.has(key) && this.isNotFound(key) && this.#reads.tagsOf(pathOf(key), undefined)?.length !== 0) {
      this.#missing.set(key, { value: null, lastModified: nextNow() })
    }
    return this.#missing.get(key)
  }

  #describe(key: string, file: IncrementalEntry, { kind }: GetContext): Described {
    let described = this.#described.get(file)
    if (described === undefined) {
      const cacheControl = file.cacheControl ?? this.#cacheControlOf(pathOf(key))
      const tags =
        kind === 'PAGES'
          ? this.#reads.tagsOf(pathOf(key), file.value?.pageData?.pageProps)
          : tagsIn(file.value?.headers)
      const entry = {
        value: { value: file.value, cacheControl },
        createdAt: timeOfFile(file),
        ...livesOf(cacheControl),
        ...toDependencies([pathTagOf(key), ...(tags ?? [])]),
      }
      described = { entry, names: tags && withLateNames(namesOf(entry)) }
      this.#described.set(file, described)
    }
    return described
  }

  #cacheControlOf(path: string): CacheControl | undefined {
    const [page, shell] = [this.build.manifest.routes[path], this.build.manifest.dynamicRoutes[path]]
    const revalidate = page?.initialRevalidateSeconds ?? shell?.fallbackRevalidate
    const expire = page ? page.initialExpireSeconds : shell?.fallbackExpire
    return revalidate === undefined ? undefined : { revalidate, expire }
  }

  /** The history starts from what the disk has, and the disk gets what concerns this build. */
  #keepOutdated(ownBeganAt: number): void {
    const [{ history }, outdated] = [this.source, this.#outdated]
    for (const [name, goneAt] of outdated.times.gone) history.learn(name, { goneAt })
    for (const [name, staleAt] of outdated.times.stale) history.learn(name, { staleAt })
    history.listeners.push(async (name, { goneAt, staleAt }) => {
      const beganAt = await this.#beganAt
      if (beganAt < ownBeganAt) outdated.add('began', this.build.id, beganAt)
      if (goneAt > beganAt) outdated.add('gone', name, goneAt)
      else if (staleAt > beganAt) outdated.add('stale', name, staleAt)
    })
  }

  /** Also a page that nobody has asked for yet must follow its tags. */
  async #watch(appDir: string): Promise<void> {
    const watch = (tags: string[]): void => this.source.history.watch(withLateNames(namesOf(toDependencies(tags))))
    await this.source.starting
    watch(Object.keys(this.build.manifest.routes).map((path) => PATH_TAG + path))
    watch(this.#reads.tags)
    for (const name of existsSync(appDir) ? await readdir(appDir, { recursive: true }) : []) {
      // A route may have such a name too.
      const meta = name.endsWith('.meta') && (await readFile(join(appDir, name), 'utf8').catch(ignore))
      if (meta) watch(tagsIn(JSON.parse(meta).headers))
    }
  }
}

type Shell = IncrementalValue & { postponed: string }

/** A page that awaits its params outside `<Suspense>` has one. Only a build may render it: on a miss, Next answers 500. */
const isEmptyShell = (value: IncrementalValue | null): value is Shell => value?.html === '' && Boolean(value.postponed)

/** The postponed state is `<length>:<React's state><cached data>`. */
function withoutData({ postponed, ...shell }: Shell): Shell {
  const state = postponed.slice(0, postponed.indexOf(':') + 1 + Number.parseInt(postponed, 10))
  return { ...shell, postponed: `${state}null`, segmentData: new Map() }
}
