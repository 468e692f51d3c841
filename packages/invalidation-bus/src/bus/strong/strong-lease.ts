import { type BusSettings, strongChannel } from '../settings.ts'

/** The names that a strong node must hear of before their writer goes on. `['']` is every name. */
export type Prefixes = readonly string[]

/** The name of a cache entry starts with this. Any other name, such as a tag's, can concern every namespace. */
const ENTRY = '@'
const NAMESPACE_TOKEN = /^!ns(?:\{\d+\})?:(.+)$/s
/** Every write reads the holders' prefixes. A node with more than this much asks for all entries instead. */
const MAX_HOLDER_LENGTH = 8192
export const EVERY_ENTRY: Prefixes = [ENTRY]

/** Nodes that are strong for only some prefixes listen on the strong channel with this suffix too. */
export const PARTLY_STRONG = 'some'

export const concerns = (prefixes: Prefixes, name: string): boolean =>
  !name.startsWith(ENTRY) || prefixes.some((prefix) => name.startsWith(prefix))

/** Whether `name` is the token that clears a namespace, and none of the prefixes lies in it or in one nested in it. */
export function clearsOthers(prefixes: Prefixes, name: string): boolean {
  const namespace = NAMESPACE_TOKEN.exec(name)?.[1]
  if (namespace === undefined) return false
  const stems = [`${ENTRY}${namespace}:`, `${ENTRY}${namespace}/`]
  return !prefixes.some((prefix) => stems.some((stem) => prefix.startsWith(stem) || stem.startsWith(prefix)))
}

/** An entry's name up to its first colon. All other names share one head. */
const headOf = (name: string): string => (name.startsWith(ENTRY) && name.slice(0, name.indexOf(':') + 1)) || ENTRY

/** The heads of these names, and the shared one. Neighbours mostly have the same. */
export function headsOf(names: readonly string[]): Set<string> {
  const heads = new Set([ENTRY])
  let head = ENTRY
  for (const name of names) {
    if (head !== ENTRY && name.startsWith(head)) continue
    head = headOf(name)
    heads.add(head)
  }
  return heads
}

/** A holder is a node's id, followed by its prefixes as JSON unless it is strong for every name. */
export function readHolder(holder: string): { node: string; prefixes: Prefixes } {
  const [node] = holder.split('[', 1)
  try {
    return { node, prefixes: node === holder ? [''] : JSON.parse(holder.slice(node.length)).map(String) }
  } catch {
    return { node, prefixes: [''] }
  }
}

/** What this node asks writers to wait for. Its heartbeats register that in Redis, for a limited time. */
export class StrongLease {
  prefixes: Prefixes
  /** This node's line in a primary's list of strong nodes, if it is one. */
  holder: string | undefined

  constructor(private readonly settings: BusSettings) {
    this.prefixes = settings.strong ? [''] : []
    this.holder = settings.strong ? settings.node : undefined
  }

  /** Returns whether that changed anything. */
  addPrefix(prefix: string): boolean {
    if (this.prefixes.some((known) => prefix.startsWith(known) || known === ENTRY)) return false
    const prefixes = [...this.prefixes, prefix]
    this.prefixes = JSON.stringify(prefixes).length > MAX_HOLDER_LENGTH ? EVERY_ENTRY : prefixes
    this.holder = this.settings.node + JSON.stringify(this.prefixes)
    return true
  }

  /**
   * Writers' questions come on the first channel. Nothing is sent on the others: if Redis loses the list of strong
   * nodes, their subscribers still tell a writer which namespaces are strong somewhere.
   */
  channels(serverId: string): string[] {
    if (this.holder === undefined) return []
    const channel = strongChannel(this.settings, serverId)
    const suffixes = this.settings.strong ? [] : [PARTLY_STRONG, ...this.prefixes.map(headOf)]
    return [channel, ...suffixes.map((suffix) => `${channel}:${suffix}`)]
  }
}
