import keySlot from 'cluster-key-slot'

export const SLOT_COUNT = 16384

/** The first hash tag of the form `{n}` whose slot is wanted. Every node finds the same one. */
export function findHashTag(wanted: (slot: number) => boolean): string {
  let number = 0
  while (!wanted(keySlot(String(number)))) number++
  return `{${number}}`
}

/** Puts the bus's own keys in a primary's highest slot, since resharding tools move the lowest slots first. */
export const homeTag = (highestSlot: number): string => findHashTag((slot) => slot === highestSlot)

/** A slot that is moving to or from the primary with the id `partner`. */
interface Move {
  readonly slot: number
  readonly isImport: boolean
  readonly partner: string
}

export interface ClusterNode {
  readonly id: string
  readonly host: string
  readonly port: number
  readonly hostname: string | undefined
  readonly isSelf: boolean
  readonly isPrimary: boolean
  readonly hasFailed: boolean
  readonly epoch: number
  readonly ranges: readonly (readonly [first: number, last: number])[]
  /** Only a node's own line shows these. */
  readonly moves: readonly Move[]
}

/** Reads the reply to CLUSTER NODES. A server that has met no other does not know its own host. */
export function parseClusterNodes(text: string, askedHost: string | undefined): ClusterNode[] {
  return text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' '))
    .filter(([, , flags]) => !/noaddr|handshake/.test(flags))
    .map(([id, address, flags, , , , epoch, , ...slots]) => {
      const [, host, port, hostname] = /^([^@]*):(\d+)@\d+(?:,([^,]*))?/.exec(address) ?? []
      const ranges = slots.filter((slot) => !slot.startsWith('[')).map((range) => range.split('-').map(Number))
      return {
        id,
        host: host || askedHost || 'localhost',
        port: Number(port),
        hostname: hostname || undefined,
        isSelf: flags.includes('myself'),
        isPrimary: flags.includes('master'),
        hasFailed: flags.split(',').includes('fail'),
        epoch: Number(epoch),
        ranges: ranges.map(([first, last = first]) => [first, last] as const),
        moves: slots.filter((slot) => slot.startsWith('[')).map(parseMove),
      }
    })
}

function parseMove(text: string): Move {
  const [slot, direction, partner] = text.slice(1, -1).split('-')
  return { slot: Number(slot), isImport: direction === '<', partner }
}

/**
 * Whether a primary is importing a slot that has passed to a third one, as after a failover of the source. The new owner
 * redirects nobody, so no invalidation reaches the keys that have moved, and they return when the move is repaired.
 */
export function hasBrokenMove({ id, moves }: ClusterNode, owners: readonly (ClusterNode | undefined)[]): boolean {
  return moves.some(({ slot, isImport, partner }) => isImport && ![id, partner, undefined].includes(owners[slot]?.id))
}

/**
 * Merges what several servers say into one list of primaries, lowest epoch first, so that a later one wins a
 * disputed slot. A server is believed about itself, unless another has seen it in a later epoch.
 */
export function mergeViews(views: Iterable<readonly ClusterNode[]>): ClusterNode[] {
  const best = new Map<string, ClusterNode>()
  for (const view of views) {
    for (const node of view) {
      const known = best.get(node.id)
      if (!known || node.epoch > known.epoch || (node.epoch === known.epoch && node.isSelf)) best.set(node.id, node)
    }
  }
  return [...best.values()].filter((node) => node.isPrimary).sort((a, b) => a.epoch - b.epoch || (a.id < b.id ? -1 : 1))
}
