import { createHash } from 'node:crypto'
import { PATH_TAG } from '../../shared/names.ts'
import { servedCode } from './build.ts'
import { Entries, type Found, type Result } from './entries.ts'
import { Renders } from './renders.ts'
import type { Source } from './source.ts'
import { dataIdsIn } from './tags.ts'
import type { UseCacheEntry } from './types.ts'

export interface Data extends Pick<UseCacheEntry, 'tags' | 'stale' | 'revalidate' | 'expire'> {
  readonly bytes: Uint8Array
}

/** Next's key holds the build's id and the function's arguments, which may be long or binary. */
export const idOfData = (key: string): string =>
  createHash('sha256').update(key, 'utf16le').digest('base64url').slice(0, 22)

/** What `lookAhead` found for a request, by id and route. */
const foundAhead = new WeakMap<Renders, Map<string, Found<Data>>>()

/** The results of `'use cache'`, by id. */
export class UseCacheEntries {
  readonly #entries: Entries<Data>

  constructor(source: Source) {
    this.#entries = new Entries(source, 'use-cache')
  }

  async find(id: string, softTags: readonly string[]): Promise<Found<Data> | undefined> {
    const ahead = foundAhead.get(Renders.entered as Renders)
    const found = ahead?.get(id + softTags)
    ahead?.delete(id + softTags)
    return found ?? this.#entries.find(id + servedCode(), softTags)
  }

  store(id: string, result: Result<Data>): Promise<boolean> {
    return this.#entries.store(id + servedCode(), result)
  }

  /**
   * Beside a navigation to a stale page, Next renders that page again. This render joins any read that the navigation has
   * under way, and would take its stale data. So that data is looked up first, and the navigation's read takes no time.
   */
  async lookAhead(pageTags: readonly string[], request: Renders): Promise<void> {
    const softTags = pageTags.filter((tag) => tag.startsWith(PATH_TAG))
    const ahead = new Map<string, Found<Data>>()
    await Promise.all(
      dataIdsIn(pageTags).map(async (id) => {
        const found = await this.#entries.find(id + servedCode(), softTags)
        if (found?.isStale) ahead.set(id + softTags, found)
      }),
    )
    foundAhead.set(request, ahead)
  }
}
