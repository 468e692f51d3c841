import { createHash } from 'node:crypto'
import { createWriteStream, readFileSync, type WriteStream } from 'node:fs'
import { join } from 'node:path'
import { attempt } from './internals.ts'

const VERSION = 1

/** The pages that depend on a name are `gone` or `stale`. A later render has `replaced` the page with a key. */
export type Fact = readonly [kind: 'gone' | 'stale' | 'replaced', subject: string]

/**
 * What this replica knows to be outdated in its build. Redis may lose that while no replica runs, so it is also kept
 * where Next's own cache keeps its newer pages: beside the build's. A disk that takes no writes goes without.
 */
export class Outdated {
  readonly #lines: Set<string>
  readonly #path: string
  #file: WriteStream | undefined

  constructor(
    serverDistDir: string,
    buildId: string,
    private readonly mayWrite: boolean,
  ) {
    const build = createHash('sha256').update(buildId).digest('hex').slice(0, 16)
    this.#path = join(serverDistDir, `tierline-v${VERSION}-${build}.jsonl`)
    this.#lines = new Set(attempt(() => readFileSync(this.#path, 'utf8').split('\n')))
  }

  /** A crash may have cut a line short. */
  get facts(): Fact[] {
    return [...this.#lines].map((line) => attempt(() => JSON.parse(line))).filter(Array.isArray) as unknown as Fact[]
  }

  has(...fact: Fact): boolean {
    return this.#lines.has(JSON.stringify(fact))
  }

  add(...fact: Fact): void {
    const line = JSON.stringify(fact)
    if (this.#lines.has(line)) return
    this.#lines.add(line)
    if (!this.mayWrite) return
    this.#file ??= createWriteStream(this.#path, { flags: 'a' }).on('error', () => (this.#file = undefined))
    this.#file.write(`\n${line}`)
  }
}
