/** The parts that `@tierline/core` is built on. They may change in any release: use the package's main entry. */
export { BusError, ignore } from './errors.ts'
export type { BusHealth } from './health.ts'
export type { Link } from './link/link.ts'
export { fingerprint, Reign } from './link/reign.ts'
export { NO_WATCH, Watch } from './link/watch.ts'
export { decodeMessage, encodeMessage, PROTOCOL_VERSION } from './messages.ts'
export { BusNode, type NodeListener } from './node.ts'
export {
  CONNECTION_OPTIONS,
  checkOptionNames,
  DEFAULT_DOUBLE_DELETE_MS,
  invalidOption,
  readConnectionOptions,
  readDelay,
  readDoubleDelete,
  readDuration,
} from './options.ts'
export { type Argument, LUA_NOW, type Reply, Script } from './redis/call.ts'
export { Connection } from './redis/connection.ts'
export { type Info, readInfo } from './redis/info.ts'
export type { RedisSource } from './redis/source.ts'
export { describeAddress, resolveSource } from './redis/source.ts'
export { inboxChannel, RESERVED, resolveSettings, type Settings, shardChannel, strongChannel } from './settings.ts'
export { now } from './time.ts'
export type { Item, Lane, Trip } from './topology/dispatcher.ts'
export { type ClusterNode, findHashTag, parseClusterNodes, SLOT_COUNT } from './topology/slots.ts'
export { refusedError } from './writes/invalidator.ts'
export { SecondDeletes } from './writes/second-deletes.ts'
export type { Change } from './writes/writer.ts'
