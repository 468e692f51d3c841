/* Ties what Next builds to what the app read through a cache meanwhile: its keys, its tags and its `ttl`. */
import { AsyncLocalStorage } from 'node:async_hooks'
import { subscribe } from 'node:diagnostics_channel'
import { type Inquiry, type Observer, READS_CHANNEL } from '../../api/observer.ts'
import type { Port } from '../../api/port.ts'
import { Heard } from './heard.ts'
import { fromNext, type WorkUnit } from './internals.ts'
import { isTable, nextNow } from './stored.ts'
import { tagOfDeadline, tagOfName } from './tags.ts'

/** With `cacheComponents`, what resolves within the task is made static, so a hit would be where a query is not. */
const DEFERRED: Observer = { isDeferred: true, used() {} }
const PRERENDERS = ['prerender', 'prerender-runtime', 'prerender-client']

/** Gathers the tags of one thing that Next builds. */
export class Collector implements Observer {
  readonly isDeferred = false
  readonly tags = new Set<string>()
  #staleAt = Number.POSITIVE_INFINITY

  /** `pass` hands what is new to whatever is built from it. */
  constructor(private readonly pass?: (tags: string[], lifeMs: number) => void) {}

  used(names: readonly string[], lifeMs: number): void {
    const staleAt = nextNow() + lifeMs
    const tags = names.map(tagOfName)
    if (staleAt < this.#staleAt) {
      this.#staleAt = staleAt
      tags.push(tagOfDeadline(staleAt))
    }
    this.add(tags, lifeMs)
  }

  add(tags: readonly string[], lifeMs = Number.POSITIVE_INFINITY): void {
    const added = tags.filter((tag) => !this.tags.has(tag) && this.tags.add(tag))
    if (added.length > 0) this.pass?.(added, lifeMs)
  }

  /** For `getStaticProps` and `unstable_cache`, where Next gathers no tags. They run after the caller's next `await`. */
  enter(): void {
    entered.enterWith(this)
  }

  run<T>(work: () => T): T {
    return entered.run(this, work)
  }

  static get entered(): Collector | undefined {
    return entered.getStore()
  }
}

const entered = new AsyncLocalStorage<Collector>()
const ofUnits = new WeakMap<WorkUnit, Collector>()
let units: AsyncLocalStorage<WorkUnit> | undefined
let ofTheRest: Collector | undefined

/** Gives `collector` the reads that no other takes. */
export function collectTheRest(collector: Collector): void {
  ofTheRest = collector
}

/** That of the page or cached function which is being built. */
export function currentCollector(): Collector | undefined {
  const unit = units?.getStore()
  if (unit === undefined) return entered.getStore() ?? ofTheRest
  if (unit.type === 'unstable-cache') return entered.getStore()
  if (unit.tags === undefined) return undefined
  if (!ofUnits.has(unit)) ofUnits.set(unit, new Collector(passTo.bind(undefined, unit)))
  return ofUnits.get(unit)
}

/** The tags decide when a page is stale. Its `revalidate` tells a CDN. */
function passTo(unit: WorkUnit, tags: string[], lifeMs: number): void {
  const seconds = Math.max(1, Math.ceil(lifeMs / 1000))
  unit.tags ??= []
  // With `cacheComponents` a page is rendered twice. The second time asks no handler, and begins with the route's tags.
  const lists = unit.type === 'prerender' ? [unit.tags, unit.implicitTags?.tags] : [unit.tags]
  for (const tag of tags) for (const list of lists) list?.push(tag)
  unit.revalidate = Math.min(unit.revalidate, seconds)
  if (unit.explicitRevalidate !== undefined) unit.explicitRevalidate = Math.min(unit.explicitRevalidate, seconds)
}

/** The app's caches have their own subscriptions, so one may still give a value whose invalidation the handlers have heard. */
const readers = new Map<Port['cache'], { readonly port: Port; hasJoined: boolean }>()
const heardByReaders = new Heard()

function noteReader(port: Port): void {
  const reader = readers.get(port.cache) ?? { port, hasJoined: false }
  reader.hasJoined ||= port.cache.health().bus !== 'unconfirmed'
  if (readers.has(port.cache)) return
  for (const cache of readers.keys()) if (cache.lifecycle.isClosed) readers.delete(cache)
  readers.set(port.cache, reader)
  // A cache's first subscription casts no doubt on what it has read.
  port.listen((name) => (name !== undefined || reader.hasJoined) && heardByReaders.note(name))
}

/** Resolves to whether the app's caches have heard every invalidation of `names` so far. */
export async function catchUpReaders(names: readonly string[]): Promise<boolean> {
  const open = [...readers].filter(([cache]) => !cache.lifecycle.isClosed)
  return !(await Promise.all(open.map(([, { port }]) => port.catchUp(names)))).includes(false)
}

export const mayReadersHaveHeard = heardByReaders.mayHaveSince.bind(heardByReaders)

let isObserving = false

export function observeReads(projectDir?: string): void {
  units ??= fromNext('dist/server/app-render/work-unit-async-storage.external.js', projectDir)?.workUnitAsyncStorage
  if (isObserving) return
  isObserving = true
  subscribe(READS_CHANNEL, (message) => {
    const inquiry = message as Inquiry
    const isPrerender = PRERENDERS.includes(units?.getStore()?.type as string)
    const observer = isPrerender ? DEFERRED : currentCollector()
    if (observer === undefined || isTable(inquiry.port.namespace)) return
    inquiry.observer = observer
    noteReader(inquiry.port)
  })
}
