import { type BusNode, ignore, now, Script } from '@tierline/invalidation-bus/engine'
import type { Keyspace } from '../keyspace.ts'
import { filtersName } from '../names.ts'
import { type FilterSize, MAX_BITS } from './bits.ts'
import { LONGEST_FILTER_LIFE_MS, RemoteFilter } from './remote-filter.ts'

const REREAD_AFTER_MS = 1000

const ENLIST = new Script(`
  redis.call('SADD', KEYS[1], ARGV[1])
  redis.call('PEXPIRE', KEYS[1], '${LONGEST_FILTER_LIFE_MS}')
`)

/**
 * The sizes of a namespace's filters, listed in Redis. With it a write adds its key to each of them, also from a
 * process that has other `bloom` options or none, such as a maintenance job.
 */
export class FilterDirectory {
  private readonly name: string
  private readonly filters = new Map<string, RemoteFilter>()
  private readAt = Number.NEGATIVE_INFINITY
  private reading: Promise<void> | undefined

  constructor(
    private readonly node: BusNode,
    private readonly keyspace: Keyspace,
  ) {
    this.name = filtersName(keyspace.name)
  }

  get names(): string[] {
    return [...this.filters.values()].flatMap((filter) => filter.names)
  }

  filter(size: FilterSize): RemoteFilter {
    const filter = this.filters.get(label(size)) ?? new RemoteFilter(this.node, this.keyspace, size)
    this.filters.set(label(size), filter)
    return filter
  }

  async enlist(size: FilterSize): Promise<void> {
    await this.node.dispatcher.call(this.name, () => ({ command: ENLIST, keys: [this.name], args: [label(size)] }))
  }

  /** Never rejects. Returns nothing where there is nothing to wait for. */
  add(writes: readonly { readonly key: string }[]): Promise<unknown> | undefined {
    const at = now()
    if (at - this.readAt > REREAD_AFTER_MS) {
      this.readAt = at
      this.reading = this.read()
    }
    if (this.reading === undefined && this.filters.size === 0) return undefined
    const keys = writes.map(({ key }) => key)
    const known = [...this.filters.values()]
    const addToNew = () => Promise.all([...this.filters.values()].slice(known.length).map((filter) => filter.add(keys)))
    return Promise.all([...known.map((filter) => filter.add(keys)), this.reading?.then(addToNew)])
  }

  private async read(): Promise<void> {
    const call = { command: 'SMEMBERS', keys: [this.name] }
    const result = await this.node.dispatcher.call(this.name, () => call).catch(ignore)
    for (const member of (result?.reply ?? []) as Buffer[]) {
      const [bits, hashes] = String(member).split(' ').map(Number)
      if (bits <= MAX_BITS && bits % 8 === 0 && hashes >= 1 && hashes <= 1100) this.filter({ bits, hashes })
    }
    this.reading = undefined
  }
}

const label = ({ bits, hashes }: FilterSize): string => `${bits} ${hashes}`
