import assert from 'node:assert/strict'
import type { Key, Namespace, NamespaceOptions, ReadOptions } from '@tierline/core'
import { waitFor } from '@tierline/testkit'
import { openCache } from '../open-cache.ts'
import type { Row } from '../records.ts'
import type { CacheNode, NodeSpec, Origin, TierlineNode } from './entrant.ts'

/** Tierline as built, on its defaults but for the size of L1 and the feature under test. */
export async function open(spec: NodeSpec): Promise<TierlineNode> {
  const { origin, feature } = spec
  const cache = await openCache(spec.redis, {
    l1: { maxEntries: spec.l1Entries },
    ...(feature === 'strong' && { consistency: 'strong' }),
  })
  const shops = cache.namespace<Row>('shop', namespaceOptions(spec))
  if (feature === 'bloom') {
    await shops.bloom.rebuild()
    await waitFor(() => shops.get('absent').then(() => shops.stats().bloomRejections > 0))
  }
  const loadMany = batchLoader(origin)
  return {
    cache,
    shops,
    read: (key) => shops.getOrLoad(key, origin.load),
    readMany: (keys) => shops.getOrLoadMany(keys, loadMany),
    set: (key, row) => shops.set(key, row),
    invalidate: (key) => shops.invalidate(key),
    invalidateMany: (keys) => shops.invalidate(keys),
    peek: (key) => shops.peek(key),
    close: () => cache.close(),
    ...(await featureCalls(shops, spec)),
  }
}

function batchLoader(origin: Origin): (keys: Key[]) => Promise<Map<Key, Row>> {
  return async (keys) => new Map((await origin.loadMany(keys)).map((row, index) => [keys[index], row]))
}

function namespaceOptions({ feature, keys, size = 1 }: NodeSpec): NamespaceOptions<Row> {
  if (feature === 'namespace tags') return { tags: ['shops', 'catalogue'] }
  if (feature === 'copy') return { copy: true }
  if (feature === 'bloom') return { bloom: { capacity: 1_000_000, source: () => keys } }
  if (feature === 'expire') return { staleIfError: '1h' }
  if (feature === 'row tags') {
    // One tag is the row's own. Each of the others is one of ten, as a category would be.
    const tag = (row: Row, key: Key, at: number): string => (at === 0 ? `row:${key}` : `facet-${at}:${row.id % 10}`)
    const places = [...Array(size).keys()]
    return { tags: (row, key) => places.map((at) => tag(row, key, at)) }
  }
  return {}
}

async function featureCalls(shops: Namespace<Row>, { feature, origin }: NodeSpec): Promise<Partial<CacheNode>> {
  switch (feature) {
    case 'get':
      return { read: (key) => shops.get(key) }
    case 'update':
      return { invalidate: (key) => shops.update(key, async () => {}) }
    case 'call tags': {
      // Built anew in each call, as callers write it. The last two characters make about 100 tags.
      const tagged = (key: Key): ReadOptions<Row> => ({ tags: [String(key).slice(-2)] })
      return { read: (key) => shops.getOrLoad(key, origin.load, tagged(key)) }
    }
    case 'call options':
      return { read: (key) => shops.getOrLoad(key, origin.load, { ttl: '5m', staleIfError: '1h' }) }
    case 'wrap':
      return { read: shops.wrap('find', origin.load) }
    case 'batched':
      return { read: shops.batched(batchLoader(origin)) }
    case 'reserve':
      return { set: async (key, row) => assert(await (await shops.reserve(key)).set(row), 'A reservation was lost') }
    case 'keyv': {
      const keyv = (await import('@tierline/core/keyv')).createKeyv<Row>(shops)
      return { read: (key) => keyv.get<Row>(key as string), set: (key, row) => keyv.set(key as string, row) }
    }
    default:
      return {}
  }
}
