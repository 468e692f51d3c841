import { Link, type LinkListener } from '../link/link.ts'
import type { Turnstile } from '../link/turnstile.ts'
import type { Settings } from '../settings.ts'

/** Which primary serves which key. */
export interface Topology {
  readonly links: readonly Link[]
  /** Holds jobs while no primary is known for their slot. Absent where there is only one. */
  readonly discovery?: Turnstile
  /** Keys of one slot may share a call. */
  slotOf(name: string): number
  linkFor(slot: number): Link | undefined
  /** The primary that a redirection names. */
  linkAt(address: string): Link | undefined
  close(): void
}

/** A single server, or the primary that Sentinel names. */
export function singleTopology(settings: Settings, listener: LinkListener): Topology {
  const link = new Link(settings.source.options, settings, listener)
  return { links: [link], slotOf: () => 0, linkFor: () => link, linkAt: () => undefined, close: () => link.close() }
}
