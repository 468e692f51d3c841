import type { Stats, Tier } from './api/events.ts'

/** The figures that a namespace counts itself. L1 keeps the rest. */
export class Counters {
  l1Hits = 0
  l2Hits = 0
  staleHits = 0
  originReads = 0
  misses = 0
  fallbacks = 0
  bloomRejections = 0
  keyRejections = 0
  loads = 0
  loadErrors = 0
  shedLoads = 0
  corruptEntries = 0

  /** A rejection is counted by whoever rejects. */
  countRead(tier: Tier): void {
    if (tier === 'l1') this.l1Hits++
    else if (tier === 'l2') this.l2Hits++
    else if (tier === 'origin') this.originReads++
    else if (tier === 'stale') this.staleHits++
    else if (tier === 'miss') this.misses++
    else if (tier === 'fallback') this.fallbacks++
  }
}

export function sumStats(parts: Iterable<Partial<Stats>>): Stats {
  const total: Stats = { ...new Counters(), evictions: 0, l1Entries: 0, l1Bytes: 0 }
  for (const part of parts) for (const [name, count] of Object.entries(part)) total[name as keyof Stats] += count
  return total
}
