/*
 * What the Pages Router read through a cache during `next build`. Its files have no place for tags, so the build's workers
 * note them in one beside the pages. Next tells them a call's route but not its path, so a page is known by its props.
 */
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fingerprint } from '@tierline/invalidation-bus/shared'
import type { Build } from './build.ts'
import { attempt } from './internals.ts'
import { Collector, collectTheRest } from './reads.ts'
import { aroundStaticProps } from './spans.ts'

/** A standalone build takes this folder whole. */
const FILE = 'pages/tierline-reads-v1.jsonl'
/** Stands for the route of a read outside `getStaticProps`, as in `_app`. Any page may hold its result. */
const EVERY_ROUTE = '*'
/** Each request for a page checks all of its tags. */
const MOST_TAGS = 1000

type Props = object | undefined
type Line = [route: string, propNames: string[], propsId: number, tags: string[]]

/** A page that was not found has no props. Next has its own error for those that JSON cannot hold. */
function idOf(props: Props, names: ReadonlySet<string>): number {
  const entries = props && Object.entries(props).filter(([name]) => names.has(name))
  return fingerprint(attempt(() => JSON.stringify(entries?.sort(([a], [b]) => (a < b ? -1 : 1)))) ?? '')
}

let isRecording = false

/** For a worker of `next build`. Until the build has its id, that only lists the paths. */
export function recordStaticProps(serverDistDir: string): void {
  if (isRecording || !['../BUILD_ID', 'pages/_app.js'].every((file) => existsSync(join(serverDistDir, file)))) return
  isRecording = true
  const note = (...line: Line): void => appendFileSync(join(serverDistDir, FILE), `${JSON.stringify(line)}\n`)
  collectTheRest(new Collector((tags) => note(EVERY_ROUTE, [], 0, tags)))
  aroundStaticProps(serverDistDir, async (route, getStaticProps) => {
    const reads = new Collector()
    const result = await reads.run(getStaticProps)
    const props = result?.notFound ? undefined : result?.props
    const names = Object.keys(props ?? {})
    note(route, names, idOf(props, new Set(names)), [...reads.tags])
    return result
  })
}

/** What the calls of one route's `getStaticProps` returned and read. */
class Route {
  /** `_app` may add others. */
  readonly propNames = new Set<string>()
  readonly tags = new Set<string>()
  readonly tagsByProps = new Map<number, Set<string>>()

  add(propNames: string[], propsId: number, tags: string[]): void {
    const ofProps = this.tagsByProps.get(propsId) ?? new Set()
    this.tagsByProps.set(propsId, ofProps)
    for (const name of propNames) this.propNames.add(name)
    for (const tag of tags) for (const set of [this.tags, ofProps]) set.add(tag)
  }

  /** The render may have changed the props. The page is then held to all that its route read. */
  tagsOf(props: Props): ReadonlySet<string> {
    return this.tagsByProps.get(idOf(props, this.propNames)) ?? this.tags
  }
}

export class StaticPropsReads {
  readonly #routes = new Map<string, Route>()

  constructor(
    serverDistDir: string,
    private readonly build: Build,
  ) {
    const file = join(serverDistDir, FILE)
    for (const line of existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : []) {
      const [route, ...call]: Line = JSON.parse(line)
      if (!this.#routes.has(route)) this.#routes.set(route, new Route())
      this.#routes.get(route)?.add(...call)
    }
  }

  /** Leaves out those of a page that has too many to follow. */
  get tags(): string[] {
    const ofPages = [...this.#routes.values()].flatMap(({ tagsByProps }) => [...tagsByProps.values()])
    return ofPages.flatMap((tags) => (tags.size > MOST_TAGS ? [] : [...tags]))
  }

  /** Undefined if they are too many to follow. */
  tagsOf(path: string, props: Props): string[] | undefined {
    const page = this.build.manifest.routes[path]
    if (page === undefined) return []
    const [, first, ...rest] = path.split('/')
    const route = page.srcRoute ?? (this.build.locales.includes(first) ? `/${rest.join('/')}` : path)
    const own = this.#routes.get(route)?.tagsOf(props) ?? new Set<string>()
    const common = this.#routes.get(EVERY_ROUTE)?.tags ?? new Set<string>()
    return own.size + common.size > MOST_TAGS ? undefined : [...own, ...common]
  }
}
