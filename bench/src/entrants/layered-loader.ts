import type { Key } from '@tierline/core'
import type { Redis } from 'ioredis'
import {
  createGroupNotificationPair,
  createNotificationPair,
  GroupLoader,
  Loader,
  RedisCache,
  RedisGroupCache,
} from 'layered-loader'
import type { Row } from '../records.ts'
import { dial } from './connection.ts'
import { type CacheNode, type NodeSpec, type Open, type Setting, TTL_MS } from './entrant.ts'

interface Wiring {
  store: Redis
  bus: { channel: string; publisherRedis: Redis; consumerRedis: Redis }
}

const L2 = { json: true, ttlInMsecs: TTL_MS, prefix: 'bench:shop' }

/** A loader over memory and Redis, with a notification pair on connections of its own. */
export const open: Open = async (spec, setting) => {
  const [store, publisherRedis, consumerRedis] = await Promise.all([
    dial(spec.redis, setting.autoPipelining),
    dial(spec.redis, setting.autoPipelining),
    dial(spec.redis),
  ])
  const wiring = { store, bus: { channel: 'bench', publisherRedis, consumerRedis } }
  const node = await (spec.feature?.endsWith('tags') ? grouped : flat)(spec, setting, wiring)
  return { ...node, close: () => node.close().then(() => store.quit()) }
}

async function flat(spec: NodeSpec, { cacheType }: Setting, { store, bus }: Wiring): Promise<CacheNode> {
  const { publisher, consumer } = createNotificationPair<Row>(bus)
  const loader = new Loader<Row, Key>({
    inMemoryCache: { cacheType, maxItems: spec.l1Entries, ttlInMsecs: TTL_MS },
    asyncCache: new RedisCache<Row>(store, L2),
    notificationPublisher: publisher,
    notificationConsumer: consumer,
    dataSources: [{ name: 'origin', get: spec.origin.load, getMany: spec.origin.loadMany }],
    cacheKeyFromValueResolver: (row) => row.key as string,
    cacheKeyFromLoadParamsResolver: spec.feature === 'numeric keys' ? String : undefined,
  })
  await loader.init()
  return {
    read: (key) => loader.get(key),
    readMany: (keys) => loader.getMany(keys as string[]),
    set: (key, row) => loader.forceSetValue(String(key), row),
    invalidate: (key) => loader.invalidateCacheFor(key as string),
    invalidateMany: (keys) => loader.invalidateCacheForMany(keys as string[]),
    peek: (key) => loader.getInMemoryOnly(key),
    close: () => loader.close(),
  }
}

/** Groups are its nearest thing to tags: one for each key, named on every call. */
async function grouped(spec: NodeSpec, { cacheType }: Setting, { store, bus }: Wiring): Promise<CacheNode> {
  const { publisher, consumer } = createGroupNotificationPair<Row>(bus)
  const loader = new GroupLoader<Row>({
    inMemoryCache: { cacheType, groupCacheType: cacheType, maxItemsPerGroup: spec.l1Entries, ttlInMsecs: TTL_MS },
    asyncCache: new RedisGroupCache<Row>(store, L2),
    notificationPublisher: publisher,
    notificationConsumer: consumer,
    dataSources: [{ name: 'origin', getFromGroup: spec.origin.load, getManyFromGroup: spec.origin.loadMany }],
  })
  await loader.init()
  const groupOf = spec.feature === 'call tags' ? (key: Key) => String(key).slice(-2) : () => 'shops'
  const unused = (): Promise<never> => Promise.reject(new Error('Groups are only timed on single reads'))
  return {
    read: (key) => loader.get(key as string, groupOf(key)),
    peek: (key) => loader.getInMemoryOnly(key as string, groupOf(key)),
    readMany: unused,
    set: unused,
    invalidate: unused,
    close: () => loader.close(),
  }
}
