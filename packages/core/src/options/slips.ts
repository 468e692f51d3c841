import type { CacheOptions } from '../api/options.ts'
import type { Events } from '../events.ts'

/** Warns of options that are valid, but seldom what was meant. */
export function warnOfSlips(events: Events, options: CacheOptions): void {
  if ('redis' in options && options.redis === undefined) {
    const effect = 'so this cache is in-process and hears of no other node'
    events.warn(`Option 'redis' is undefined, ${effect}. Is its variable set? Leave the option out to silence this`, {})
  }
  const { ttl } = options
  // Whole minutes counted in seconds, such as 300 or 3600, which are odd figures as milliseconds.
  if (typeof ttl === 'number' && ttl % 500 !== 0 && (ttl % 60 === 0 || ttl <= 30)) {
    events.warn("A number as 'ttl' counts milliseconds. Write '300s' for seconds, or '300ms' to silence this", { ttl })
  }
}
