import type { Cache, Namespace } from '@tierline/core'
import type { Random } from 'random-js'
import type { Row } from '../history.ts'
import type { Space } from '../spaces.ts'
import type { Origin } from './origin.ts'

/** The methods that the workload calls on a namespace. */
export type Store = Pick<
  Namespace<Row>,
  'getOrLoad' | 'getOrLoadMany' | 'get' | 'getMany' | 'peek' | 'set' | 'invalidate' | 'update' | 'clear' | 'bloom'
>

/** The cache under test. */
export interface Subject {
  cache: Pick<Cache, 'invalidateTag' | 'clear' | 'health' | 'on' | 'ready'>
  stores: Record<Space, Store>
}

/** What a node's readers and writers share. */
export interface Context extends Subject {
  node: string
  origin: Origin
  random: Random
  /** Picks rows of one namespace. */
  pick(purpose: 'read' | 'write', count: number): { space: Space; ids: number[] }
}
