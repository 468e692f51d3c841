import { createWriteStream, readFileSync, type WriteStream } from 'node:fs'
import { join } from 'node:path'
import { fingerprint } from '@tierline/invalidation-bus/shared'
import { attempt } from './internals.ts'

const VERSION = 1

/**
 * What this replica knows to be outdated in its build. Redis may lose that while no replica runs, so it is also kept
 * where Next's own cache keeps its newer pages: beside the build's. A disk that takes no writes goes without.
 */
export class Outdated {
  /** Only the first time of each is kept. */
  readonly times = {
    /** By name: since when the pages that depend on it are so. */
    gone: new Map<string, number>(),
    stale: new Map<string, number>(),
    /** By key: when a later render took the page's place. */
    replaced: new Map<string, number>(),
    /** By id: when the build began, if the times of this copy's files are later. */
    began: new Map<string, number>(),
  }
  readonly #path: string
  #file: WriteStream | undefined

  constructor(
    serverDistDir: string,
    buildId: string,
    private readonly mayWrite: boolean,
  ) {
    this.#path = join(serverDistDir, `tierline-v${VERSION}-${fingerprint(buildId)}.jsonl`)
    for (const line of attempt(() => readFileSync(this.#path, 'utf8').split('\n')) ?? []) {
      // A crash may have cut it short.
      attempt(() => {
        const [kind, subject, at]: [Kind, unknown, unknown] = JSON.parse(line)
        if (typeof subject === 'string' && typeof at === 'number') this.times[kind].set(subject, at)
      })
    }
  }

  add(kind: Kind, subject: string, at: number): void {
    if (this.times[kind].has(subject)) return
    this.times[kind].set(subject, at)
    if (!this.mayWrite) return
    this.#file ??= createWriteStream(this.#path, { flags: 'a' }).on('error', () => (this.#file = undefined))
    this.#file.write(`\n${JSON.stringify([kind, subject, at])}`)
  }
}

type Kind = keyof Outdated['times']
