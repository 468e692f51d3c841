import { PORT } from '../../api/port.ts'
import { type CacheOptions, createCache } from '../../index.ts'
import { ancestorsOf, namespaceName } from '../../shared/names.ts'
import { isParent, type Parent } from '../keyv/connection.ts'
import { Epochs } from './epochs.ts'
import { Heard } from './heard.ts'
import { History } from './history.ts'
import { observeReads } from './reads.ts'
import { Revalidations } from './revalidations.ts'
import { openTable, type Table } from './stored.ts'
import type { NextSource } from './types.ts'

const LONGEST_START_MS = 1000

/** What all handlers share if they are given the same source. */
export class Source {
  readonly heard = new Heard()
  readonly epochs: Epochs
  readonly history: History
  readonly revalidations: Revalidations
  /** There until the bus is up, or Redis known to be down. A render that began before could not be stored. */
  starting: Promise<void> | undefined

  constructor(readonly parent: Parent) {
    const table = openTable(parent, 'epoch')
    const above = ancestorsOf(table.name).map((namespace) => namespaceName(namespace, ''))
    this.epochs = new Epochs(parent, () => this.revalidations.landing())
    this.history = new History(parent, this.heard, above)
    this.revalidations = new Revalidations(parent, this.epochs, this.history)
    table[PORT].listen((dropped) => {
      const name = above.includes(dropped as string) ? undefined : dropped
      this.heard.note(name)
      this.epochs.hear(name)
      this.history.hear(name)
    })
    this.starting = started(table).then(() => {
      this.starting = undefined
    })
  }
}

function started(table: Table<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer)
      stop()
      resolve()
    }
    const check = (): unknown => (table.health().bus !== 'unconfirmed' || table.health().redis === 'down') && end()
    const timer = setTimeout(end, LONGEST_START_MS)
    const stop = table.on('health', check)
    check()
  })
}

const opened = new WeakMap<object, Source>()

export const isBuilding = (): boolean => process.env.NEXT_PHASE === 'phase-production-build'

/** `next build` may have no Redis to reach, and `next dev` changes code under the same keys. */
export const isServing = (): boolean => !isBuilding() && process.env.NODE_ENV !== 'development'

export function openSource(given: NextSource): Source {
  const source = opened.get(given) ?? open(isServing() ? given : { redis: false })
  if (Object(given) === given) opened.set(given, source)
  observeReads()
  return source
}

function open(source: NextSource): Source {
  const given: Parent | CacheOptions = typeof source === 'function' ? source() : source
  return new Source(isParent(given) ? given : createCache(given))
}
