/*
 * The one way in which adapters, the follower and the command reach past the public API. Its own methods are for a
 * framework that reads, builds and stores in separate calls, which a loader cannot span.
 *
 * Its names are those of shared/names.ts, but without partitions, so they mean the same on every topology.
 */
import { now } from '@tierline/invalidation-bus/shared'
import { Candidate } from '../coherence/candidate.ts'
import { areAlive, type Tag, TagGroup, withMembers } from '../coherence/tags.ts'
import type { Steering } from '../control/steering.ts'
import { type LastInvalidated, NOT_SUBSCRIBED } from '../l2/l2.ts'
import { readOne } from '../read/calls.ts'
import type { ReadSource } from '../read/read.ts'
import { type EntryConfig, Expiry } from '../shared/entry-config.ts'
import { namespaceName, parseName, partName, rootName, unpartitioned } from '../shared/names.ts'
import type { Namespace } from '../types/cache.ts'
import type { NamespaceOptions } from '../types/options.ts'
import type { Assembly, Paths } from './assembly.ts'
import { FollowerPort } from './follower-port.ts'
import { Loaders } from './loaders.ts'

/** Under which a namespace has its port. It is the same in every copy of this library. */
export const PORT = Symbol.for('tierline.port')

export const portOf = (namespace: object): Port => (namespace as { [PORT]: Port })[PORT]

export interface Lookup<V> {
  readonly value: V | undefined
  /** It has expired within the namespace's `staleWhileRevalidate`, or it is the last value of a node that is cut off. */
  readonly isStale: boolean
  /** Whether Redis gave no answer. */
  readonly isCutOff: boolean
}

/** The right to store a value under the names that it was reserved for. */
export interface Slot<V> {
  /** Resolves to false if one of the names has been invalidated since the reservation. */
  set(value: V): Promise<boolean>
}

export class Port<V = unknown> {
  constructor(
    private readonly assembly: Assembly,
    private readonly paths: Paths,
    private readonly steering: Steering,
    private readonly source: ReadSource,
    private readonly config: EntryConfig,
    /** Opens a namespace for values of the library's own. It inherits no function of the user's that expects theirs. */
    readonly openInternal: (name: string, options: NamespaceOptions) => Namespace,
  ) {}

  get namespace(): string {
    return this.source.keyspace.name
  }

  /** The same for all ports of one cache. */
  get cache(): Pick<Assembly, 'lifecycle' | 'health'> {
    return this.assembly
  }

  get follower(): FollowerPort {
    return new FollowerPort(this.assembly, this.source.keyspace, this.paths.invalidator)
  }

  get loaders(): Loaders {
    return new Loaders(this.assembly)
  }

  /** Like `get`, but it also takes a stale value. */
  async find(key: string): Promise<Lookup<V>> {
    const { source, paths } = this
    let [isStale, isCutOff] = [false, false]
    const config: EntryConfig = {
      ...this.config,
      takesStale: true,
      watcher: {
        entry: ({ expiresAt }) => (isStale = expiresAt <= now()),
        cutOff: () => (isCutOff = true),
      },
    }
    const value = await this.steering.read(config, undefined, false, (reader, steered) =>
      readOne(reader, source, steered, key, undefined),
    )
    const last = isCutOff ? paths.reader.standIns.staleOf(key) : undefined
    const lenient = { ...config, staleIfError: config.staleWhileRevalidate }
    return last && source.keyspace.freshness.mayStandIn(last, lenient, now(), now(), true)
      ? { value: last.read() as V, isStale: true, isCutOff }
      : { value: value as V | undefined, isStale, isCutOff }
  }

  /** Once it has resolved to a slot, this node has heard every earlier invalidation of `names`. */
  async reserve(key: string, names: readonly string[], ttl: number): Promise<Slot<V> | undefined> {
    // The value may hold uncommitted rows.
    if (this.assembly.scopes.current?.transaction) return undefined
    const { setter } = this.paths
    const config = this.configOf(names, ttl)
    const reserved = await setter.reserve(key, config, false)
    if (reserved.ticket === undefined || !(await this.catchUp(reserved.tags.map(({ name }) => name)))) return undefined
    return {
      set: async (value) =>
        areAlive(reserved.tags) && setter.setReserved(reserved, this.source.values, config, key, value),
    }
  }

  /** Keeps a value on this node alone, as a load that began `ageMs` ago does without Redis. */
  keepLocally(key: string, names: readonly string[], ttl: number, value: V, ageMs: number): void {
    if (this.assembly.scopes.current?.transaction) return
    const { keyspace, values } = this.source
    const { version } = this.paths.reader
    const config = this.configOf(names, ttl)
    const at = now()
    this.assembly.tags.sweep()
    const tags = keyspace.tagsOf(key, keyspace.nameOf(key), config.tags)
    const { snapshot, expiry } = new Candidate(values, value, tags, Expiry.draw(config, ttl, true, at), config, 'copy')
    const evidence = keyspace.freshness.fromOrigin(at - ageMs, Number.POSITIVE_INFINITY, tags, NOT_SUBSCRIBED)
    version.admit(version.createEntry(key, snapshot, expiry, config, evidence, at))
  }

  /** Resolves to whether every invalidation of `names` from before the call has reached this node. */
  async catchUp(names: readonly string[]): Promise<boolean> {
    const echoes = new Set(names.map((name) => this.assembly.l2.catchUp(this.partitioned(name))))
    return !(await Promise.all(echoes)).includes(false)
  }

  /** For a value that was made outside the cache. The names must be all paths, or none. */
  lastInvalidated(names: readonly string[]): Promise<LastInvalidated> {
    return this.assembly.l2.lastInvalidated(names)
  }

  /** Tells of each name that this cache drops, and with `undefined` that it can no longer vouch for any. */
  listen(listener: (name: string | undefined) => void): void {
    this.assembly.tags.listeners.push((name) => listener(name && unpartitioned(name)))
  }

  /** What a value depends on that has read these keys, whatever it found. */
  namesOfKeys(keys: readonly string[]): string[] {
    return keys.map((key) => partName(this.source.keyspace.nameOf(key)))
  }

  /** Every entry has the cache's own token, so that is left out. */
  namesOf(tags: readonly Tag[]): string[] {
    return [...withMembers(tags)].flatMap((tag) => (tag instanceof TagGroup ? [] : (unpartitioned(tag.name) ?? [])))
  }

  private configOf(names: readonly string[], ttl: number): EntryConfig {
    const tags = new Set([...this.config.tags, ...names.map((name) => this.partitioned(name))])
    return { ...this.config, ttl, tags: [...tags] }
  }

  /** A `clear` deletes a token in every partition, so any of them will do. */
  private partitioned(name: string): string {
    const named = name[0] === '!' ? parseName(name) : undefined
    if (named?.kind !== 'scope' || named.partition !== '') return name
    const [partition] = this.assembly.l2.partitions
    return named.namespace === undefined ? rootName(partition) : namespaceName(named.namespace, partition)
  }
}
