import { now } from '@tierline/invalidation-bus/shared'
import { isPacked } from '../codec/packed.ts'
import type { Entry } from '../coherence/entry.ts'
import type { Keyspace } from '../coherence/keyspace.ts'
import type { Scopes } from '../coherence/scopes.ts'
import type { Switch } from '../control/control.ts'
import type { Steering } from '../control/steering.ts'
import type { Section } from '../l1/store.ts'
import { groupsByTick, peek, readMany, readOne } from '../read/calls.ts'
import type { AnyLoader, ReadSource } from '../read/read.ts'
import type { Reader } from '../read/reader.ts'
import { callConfig, type EntryConfig, READ_OPTIONS } from '../shared/entry-config.ts'
import type { Events } from '../shared/events.ts'
import { listOf } from '../shared/keys.ts'
import type { Lifecycle } from '../shared/lifecycle.ts'
import type { ReadOptions } from '../types/options.ts'
import type { Key } from '../types/values.ts'
import { checkFunction, checkNoOptions } from './arguments.ts'

const isPlain = ({ copy, onRead, reload }: EntryConfig): boolean => !copy && !reload && onRead === undefined

/** The reading methods of a namespace. They check arguments, serve the plainest hits, and hand on all else. */
export class Reads {
  private readonly reader: Reader
  private readonly l1: Section<Entry>
  private readonly keyspace: Keyspace
  private readonly events: Events
  private readonly scopes: Scopes
  private readonly lifecycle: Lifecycle
  /** Whether a hit involves none of the user's code. */
  private readonly isPlain: boolean

  constructor(
    private readonly modeSwitch: Switch,
    private readonly steering: Steering,
    private readonly source: ReadSource,
    private readonly config: EntryConfig,
  ) {
    const { reader } = modeSwitch
    this.reader = reader
    this.l1 = reader.version.l1
    this.keyspace = source.keyspace
    this.events = source.events
    this.scopes = reader.parts.scopes
    this.lifecycle = reader.parts.lifecycle
    this.isPlain = source.validateKey === undefined && isPlain(config) && !steering.isVerifying
  }

  getOrLoad(key: Key, loader: AnyLoader, options: ReadOptions | undefined): Promise<unknown> {
    try {
      const config = options === undefined ? this.config : this.configOf('getOrLoad', options)
      const mayHit = typeof loader === 'function' && (options === undefined || isPlain(config))
      const entry = mayHit ? this.hit(key) : undefined
      if (entry !== undefined) return entry.resolved()
      this.lifecycle.assertOpen()
      return this.one(config, key, checkFunction('loader', loader))
    } catch (error) {
      return Promise.reject(error)
    }
  }

  getOrLoadMany(keys: Iterable<Key>, loader: AnyLoader, options: ReadOptions | undefined): Promise<Map<Key, unknown>> {
    try {
      const config = this.configOf('getOrLoadMany', options)
      return this.many(config, listOf(keys, 'an array of keys'), checkFunction('loader', loader))
    } catch (error) {
      return Promise.reject(error)
    }
  }

  batched(loader: AnyLoader, options: ReadOptions | undefined): (key: Key) => Promise<unknown> {
    const config = this.configOf('batched', options)
    const groupOf = groupsByTick(this.reader)
    let originGroupOf: typeof groupOf | undefined
    const groupsOn = (reader: Reader): typeof groupOf => {
      if (reader === this.reader) return groupOf
      originGroupOf ??= groupsByTick(reader)
      return originGroupOf
    }
    checkFunction('loader', loader)
    return (key) => {
      try {
        const entry = isPlain(config) ? this.hit(key) : undefined
        if (entry !== undefined) return entry.resolved()
        this.lifecycle.assertOpen()
        if (this.isSteered) return this.steerOne(config, key, loader, groupsOn)
        return readOne(this.reader, this.source, config, key, loader, groupOf)
      } catch (error) {
        return Promise.reject(error)
      }
    }
  }

  get(key: Key, extra: unknown): Promise<unknown> {
    try {
      if (extra !== undefined) checkNoOptions('get', extra)
      return this.hit(key)?.resolved() ?? this.one(this.configOf('get'), key, undefined)
    } catch (error) {
      return Promise.reject(error)
    }
  }

  getMany(keys: Iterable<Key>, extra: unknown): Promise<Map<Key, unknown>> {
    try {
      checkNoOptions('getMany', extra)
      return this.many(this.configOf('getMany'), listOf(keys, 'an array of keys'), undefined)
    } catch (error) {
      return Promise.reject(error)
    }
  }

  peek(key: Key, extra: unknown): unknown {
    if (extra !== undefined) checkNoOptions('peek', extra)
    const entry = this.hit(key)
    return entry === undefined ? peek(this.steering.reader, this.source, this.configOf('peek'), key) : entry.read()
  }

  /** The hit that needs no allocation. It answers nothing that the full read path would not. */
  private hit(key: Key): Entry | undefined {
    const entry = this.hasPlainHits ? this.entryOf(key) : undefined
    if (entry === undefined || !this.isReady(entry, now()) || this.scopes.current) return undefined
    this.countHit(entry)
    return entry
  }

  /** The same for a batch, if every key is such a hit. */
  private hitAll(keys: readonly Key[]): Map<Key, unknown> | undefined {
    if (!this.hasPlainHits || this.scopes.current) return undefined
    const at = now()
    const entries: Entry[] = []
    for (const key of keys) {
      const entry = this.entryOf(key)
      if (entry === undefined || !this.isReady(entry, at)) return undefined
      entries.push(entry)
    }
    // Before any is read, since the `decode` of a class could take entries out of L1.
    for (const entry of entries) this.countHit(entry)
    const values = new Map<Key, unknown>()
    for (let i = 0; i < keys.length; i++) values.set(keys[i], entries[i].read())
    return values
  }

  private get hasPlainHits(): boolean {
    return this.isPlain && !this.events.wantsReads && !this.modeSwitch.isDiverted
  }

  private entryOf(key: Key): Entry | undefined {
    return typeof key === 'string' || Number.isFinite(key) ? this.l1.peek(key as string | number) : undefined
  }

  private isReady(entry: Entry, at: number): boolean {
    return at < entry.hitUntil && !isPacked(entry) && this.keyspace.freshness.trusts(entry, at)
  }

  private countHit(entry: Entry): void {
    this.l1.touch(entry)
    this.keyspace.counters.countL1Hit()
  }

  private get isSteered(): boolean {
    return this.modeSwitch.isDiverted || this.steering.isVerifying
  }

  private one(config: EntryConfig, key: Key, loader: AnyLoader | undefined): Promise<unknown> {
    return this.isSteered ? this.steerOne(config, key, loader) : readOne(this.reader, this.source, config, key, loader)
  }

  /** It stands apart because a closure in its callers would make every read allocate a scope. */
  private steerOne(config: EntryConfig, key: Key, loader: AnyLoader | undefined, groupsOn?: typeof groupsByTick) {
    return this.steering.read(config, loader, groupsOn !== undefined, (reader, steered) =>
      readOne(reader, this.source, steered, key, loader, groupsOn?.(reader)),
    )
  }

  private many(config: EntryConfig, keys: readonly Key[], loader: AnyLoader | undefined): Promise<Map<Key, unknown>> {
    const hits = isPlain(config) ? this.hitAll(keys) : undefined
    if (hits !== undefined) return Promise.resolve(hits)
    const run = (reader: Reader, steered: EntryConfig) => readMany(reader, this.source, steered, keys, loader)
    return this.isSteered ? this.steering.read(config, loader, true, run) : run(this.reader, config)
  }

  private configOf(method: string, options?: ReadOptions): EntryConfig {
    this.lifecycle.assertOpen()
    return callConfig(this.config, options, method, READ_OPTIONS)
  }
}
