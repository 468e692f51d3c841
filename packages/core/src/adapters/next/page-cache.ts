import { ignore } from '@tierline/invalidation-bus/shared'
import type { Build } from './build.ts'
import type { Entries, Found } from './entries.ts'
import { fromNext } from './internals.ts'
import { type Content, lifeKeyOf, livesOf, pathTagOf, tagsIn } from './pages.ts'
import { Prerendered } from './prerendered.ts'
import { Collector } from './reads.ts'
import { type Renders, readsOf } from './renders.ts'
import type { Source } from './source.ts'
import { isDue, nextNow, STALE_REVALIDATE_S, type Stored, staleTimestamp } from './stored.ts'
import { isLasting } from './tags.ts'
import { Turns } from './turns.ts'
import type {
  CacheControl,
  GetContext,
  HandlerContext,
  IncrementalEntry,
  IncrementalValue,
  SetContext,
} from './types.ts'
import { UseCacheEntries } from './use-cache-entries.ts'

const ON_DEMAND_HEADER = 'x-prerender-revalidate'
/** What a revalidated page is served with until it is renewed. It also keeps a CDN from taking it for fresh. */
const STALE: CacheControl = { revalidate: STALE_REVALIDATE_S, expire: undefined }
/** As a `lastModified`, it makes Next 16 render before it answers. */
const EXPIRED = -1

const isNavigation = (headers: HandlerContext['_requestHeaders']): boolean =>
  headers?.rsc === '1' && headers['next-router-prefetch'] !== '1'

const isToBeRenewed = ({ lastModified, cacheControl }: IncrementalEntry): boolean =>
  isDue({ createdAt: lastModified, ...livesOf(cacheControl) })

/** Pages as they were handed to Next, which sets one again when its render has failed. Null if it was only a pretext. */
const served = new WeakMap<IncrementalValue, Stored<Content> | null>()

/** Pages and the responses of route handlers: those that the build made, and those that replicas have rendered since. */
export class PageCache {
  private readonly prerendered: Prerendered | undefined
  readonly #turns: Turns
  readonly #data: UseCacheEntries
  /** Next 15 knows a page's `revalidate` only in the process that rendered it, and takes none from a handler. */
  readonly #lives: { set(key: string, cacheControl: CacheControl): void } | undefined

  constructor(
    private readonly source: Source,
    private readonly entries: Entries<Content>,
    private readonly build: Build | undefined,
    context: HandlerContext,
  ) {
    const lives = fromNext('dist/server/lib/incremental-cache/shared-cache-controls.external.js', context.serverDistDir)
    this.prerendered = build && new Prerendered(source, build, context)
    this.#turns = new Turns(source.parent, `turn:${build?.id ?? 'local'}`)
    this.#data = new UseCacheEntries(source)
    this.#lives = lives && new lives.SharedCacheControls()
  }

  async get(
    key: string,
    context: GetContext,
    renders: Renders,
    headers: HandlerContext['_requestHeaders'],
  ): Promise<IncrementalEntry | null> {
    const { entries, source, build } = this
    const secret = headers?.[ON_DEMAND_HEADER]
    const isOnDemand = secret !== undefined && secret === build?.manifest.preview.previewModeId
    const held = isOnDemand ? undefined : entries.peek(key)
    if (held && !held.isStale && !isDue(held.entry)) return this.#toPage(key, held)

    const reads = context.kind === 'PAGES' || isOnDemand ? new Collector() : undefined
    reads?.enter()
    renders.enter()
    const askedAt = nextNow()
    let page = await this.#findPage(key, context)
    let endTurn: (() => void) | undefined
    if (isOnDemand) {
      // `res.revalidate`: other replicas and builds serve the page as stale, and their renders under way are fenced.
      await source.revalidations.revalidate([pathTagOf(key)], {})
      await source.epochs.current()
    } else if (page === null && !context.isRoutePPREnabled && !context.isFallback) {
      endTurn = await this.#turns.take(key, headers)
      const found = endTurn && (await entries.find(key))
      if (found) endTurn?.()
      page = found ? this.#toPage(key, found) : null
    } else if (page && context.isRoutePPREnabled && isNavigation(headers) && isToBeRenewed(page)) {
      await this.#data.lookAhead(tagsIn(page.value?.headers), renders)
    }
    renders.begin(key, { reads, askedAt, endTurn })
    return page
  }

  /** The build's page while it is fresh. After that the latest render, or else the build's if there has been none. */
  async #findPage(key: string, context: GetContext): Promise<IncrementalEntry | null> {
    const { entries, prerendered, source } = this
    await source.starting
    const built = await prerendered?.find(key, context)
    if (built && !built.isGone && !built.isStale && !isDue(built.entry)) return this.#toPage(key, built)
    const found = await entries.find(key)
    if (found) {
      // Asking notes it on this disk too. What was found may be the build's own page, set again after a failed render.
      prerendered?.isReplaced(key).catch(ignore)
      return this.#toPage(key, found)
    }
    if (built && !built.isGone && !(await prerendered?.isReplaced(key))) return this.#toPage(key, built)
    if (built && prerendered?.isLostByMiss(key, context)) {
      const { value } = this.#toPage(key, built)
      served.set(value as IncrementalValue, null)
      return { value, lastModified: EXPIRED }
    }
    const isFoundSince = prerendered?.isNotFound(key) && (built || (await prerendered.isReplaced(key)))
    return isFoundSince ? { value: null, lastModified: EXPIRED } : null
  }

  async set(key: string, value: IncrementalValue | null, { cacheControl }: SetContext, open: Renders): Promise<void> {
    const { entries, prerendered } = this
    const renders = open.end(key)
    const [{ beganAt, askedAt = beganAt }] = renders
    const times = { beganAt, createdAt: nextNow(), ...livesOf(cacheControl) }
    const kept = value === null ? undefined : served.get(value)
    try {
      if (kept === undefined) {
        // Props may be anything that JSON takes, which is how Next sends them.
        const hasProps = value?.kind === 'PAGES' || value?.kind === 'REDIRECT'
        const content = { value: hasProps ? JSON.parse(JSON.stringify(value)) : value, cacheControl }
        const tags = [pathTagOf(key), ...tagsIn(value?.headers), ...readsOf(renders)]
        if (await entries.store(key, { value: content, tags, ...times })) await prerendered?.noteReplaced(key)
      } else if (kept !== null && (entries.peek(key)?.entry.createdAt ?? 0) <= kept.createdAt) {
        // Next puts off the next attempt. Another replica may have had more luck, though.
        const tags = [pathTagOf(key), ...tagsIn(kept.value.value?.headers), ...(kept.reads ?? [])].filter(isLasting)
        const content = { value: kept.value.value, cacheControl }
        await entries.store(key, { value: content, tags, ...times, beganAt: askedAt })
      }
    } finally {
      for (const { endTurn = ignore } of renders) endTurn()
    }
  }

  /** Next renders a page again when its age is over its `revalidate`. */
  #toPage(key: string, { entry, isStale }: Found<Content>): IncrementalEntry {
    const page = entry.value
    const isEarly = isStale && !isDue(entry)
    const cacheControl = isEarly ? STALE : page.cacheControl
    const value = page.value && { ...page.value, headers: page.value.headers && { ...page.value.headers } }
    if (cacheControl !== undefined) this.#lives?.set(lifeKeyOf(key), cacheControl)
    if (value !== null) served.set(value, entry)
    return { value, cacheControl, lastModified: isEarly ? staleTimestamp() : entry.createdAt }
  }
}
