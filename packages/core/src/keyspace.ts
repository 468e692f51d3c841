import type { Stats } from './api/events.ts'
import type { Bloom } from './bloom/bloom.ts'
import { FilterDirectory } from './bloom/directory.ts'
import type { Section } from './l1/store.ts'
import { entryName, entryStem, namespaceName, rootName } from './names.ts'
import { Backoff } from './origin/backoff.ts'
import { Limiter, type OriginLimits } from './origin/limiter.ts'
import { Turns } from './origin/turns.ts'
import type { Flight } from './read/flight.ts'
import type { Runtime } from './runtime.ts'
import { Counters, sumStats } from './stats.ts'
import { Table } from './table.ts'
import type { Entry } from './trust/entry.ts'
import type { Tag } from './trust/tags.ts'
import type { KeyWrite } from './write/key-write.ts'

/** What this node holds of one version of a namespace. */
export class Shelf {
  /** The read of each key that later readers may join, and whose result may enter L1. */
  readonly flights = new Table<Flight>()
  /** Background refreshes stand apart, so that a reader with a stale value to get never waits for one. */
  readonly refreshes = new Table<Flight>()
  readonly turns = new Turns()
  readonly backoff = new Backoff()
  /** The share of recent reads from L2 that missed. */
  missRate = 0
  /** The weight of recent values, which keeps a burst of large ones from being asked for all at once. */
  usualBytes = 0

  constructor(
    readonly version: number,
    readonly section: Section<Entry>,
  ) {}
}

/** The state of a namespace on this node, shared by every handle that is opened with its name. */
export class Keyspace {
  readonly counters = new Counters()
  readonly limiter: Limiter
  readonly shelves: Shelf[] = []
  /** The latest write of each key that has not reached Redis yet. */
  readonly writes = new Table<KeyWrite>()
  bloom: Bloom | undefined = undefined
  readonly filters: FilterDirectory | undefined
  private readonly stem: string
  private readonly scopes: (readonly Tag[] | undefined)[] = []

  constructor(
    private readonly runtime: Runtime,
    readonly name: string,
    limits: OriginLimits,
  ) {
    this.stem = entryStem(name)
    this.limiter = new Limiter(limits, runtime.nesting)
    this.filters = runtime.remote && new FilterDirectory(runtime.remote.node, this)
  }

  shelf(version: number): Shelf {
    let shelf = this.shelves.find((candidate) => candidate.version === version)
    if (shelf === undefined) {
      shelf = new Shelf(version, this.runtime.store.section())
      this.shelves.push(shelf)
    }
    return shelf
  }

  nameOf(key: string): string {
    return entryName(this.stem, key)
  }

  /** The two tags that an entry has for being in this cache and this namespace. */
  scopeOf(name: string): readonly Tag[] {
    const { runtime } = this
    const index = runtime.partitionOf(name)
    const scope = this.scopes[index]
    if (scope?.[0].isAlive && scope[1].isAlive) return scope
    const partition = runtime.partitions[index]
    const renewed = [runtime.tags.get(rootName(partition)), runtime.tags.get(namespaceName(this.name, partition))]
    this.scopes[index] = renewed
    return renewed
  }

  /** Drops a key from L1, and keeps every read and write of it that is under way from putting it back. */
  fence(key: string, isInRedis: boolean): void {
    this.dropReads(key, isInRedis)
    if (this.writes.size > 0) this.writes.get(key)?.supersede()
  }

  dropReads(key: string, isInRedis: boolean): void {
    for (const { section, flights, refreshes, turns, backoff } of this.shelves) {
      section.delete(key)
      if (flights.size > 0) flights.get(key)?.cancel(isInRedis)
      if (refreshes.size > 0) refreshes.get(key)?.cancel(isInRedis)
      turns.forget(key)
      backoff.reset(key)
    }
  }

  /** A load of the key has ended on some node. */
  wake(key: string, isReplaced: boolean): void {
    for (const { section, flights, refreshes } of this.shelves) {
      if (isReplaced) section.delete(key)
      flights.get(key)?.wake()
      refreshes.get(key)?.wake()
    }
  }

  *flights(): Iterable<Flight> {
    for (const shelf of this.shelves) yield* [...shelf.flights.values(), ...shelf.refreshes.values()]
  }

  *tagsInUse(): Iterable<readonly Tag[]> {
    for (const scope of this.scopes) if (scope) yield scope
    for (const { section } of this.shelves) for (const entry of section.values()) yield entry.tags
    for (const flight of this.flights()) yield flight.tags
    for (const write of this.writes.values()) yield write.tags
  }

  empty(): void {
    for (const { section } of this.shelves) section.clear()
  }

  stats(): Stats {
    const held = this.shelves.map(({ section }) => ({
      evictions: section.evictions,
      l1Entries: section.size,
      l1Bytes: section.bytes,
    }))
    return sumStats([this.counters, ...held])
  }
}
