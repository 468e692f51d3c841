/* Plays one seeded sequence of requests and revalidations on two servers of one build, and compares every answer. */
import fc from 'fast-check'
import { expect } from 'vitest'
import { IS_15, isBefore, type Replica } from './app.ts'

const IDS = ['1', '2', '3', 'Malmö']
const PAGES_ROUTER = ['legacy', 'lazy']
const DYNAMIC = ['live', 'report', 'cached', 'remote']
const IMAGE = '/_next/image?url=%2Fdot.gif&w=64&q=75'
const OTHER_PATHS = [IMAGE, '/', '/sitemap.xml', '/robots.txt', '/legacy/absent', '/nowhere']
const AS = {
  document: {},
  navigation: { rsc: '1' },
  prefetch: { rsc: '1', 'next-router-prefetch': '1' },
  segment: { rsc: '1', 'next-router-prefetch': '1', 'next-router-segment-prefetch': '/_tree' },
  crawler: { 'user-agent': 'Bingbot' },
}

interface Game {
  readonly own: Replica
  readonly ours: Replica
  readonly catalog: { readonly names: Map<string, string> }
  readonly buildId: string
  /** Those of the App Router whose pages are stored. */
  readonly routes: string[]
  /** Those whose shell Next's own cache cannot make again, so that it answers 500 from then on. */
  readonly emptyShells: string[]
}

/** Resolves to how often each `x-nextjs-cache` and status came up. */
export async function play({ own, ours, catalog, buildId, routes, emptyShells }: Game, seed: number, length: number) {
  const all = [...routes, ...DYNAMIC, ...PAGES_ROUTER]
  const steps = fc.record({
    action: fc.constantFrom(
      ...Array(14).fill('visit'),
      'other',
      'edit',
      'tag',
      'stale',
      'action',
      'path',
      'type',
      'regenerate',
    ),
    route: fc.constantFrom(...all),
    id: fc.constantFrom(...IDS),
    other: fc.constantFrom(...OTHER_PATHS),
    as: fc.constantFrom('document', ...Object.keys(AS)),
    name: fc.constantFrom('new', 'new', 'new', 'gone', 'moved'),
  })
  const history: string[] = []
  const seen: Record<string, number> = {}
  /** Ids whose tag has been expired at once. */
  const expired = new Set<string>()
  /** With `cacheComponents`: the pages whose data may be stale, and those that are known to be stored. */
  const [stale, stored] = [new Set<string>(), new Set<string>()]
  /** Expired pages that Next's own cache has brought back. */
  const revived = new Set<string>()
  const lost = new Set<string>()
  const both = (call: (replica: Replica) => Promise<unknown>) => Promise.all([own, ours].map(call))
  const pathOf = (route: string, id: string) => `/${route}/${encodeURIComponent(id)}`

  async function visit(path: string, as = 'document') {
    if (revived.has(path)) return
    const isData = as !== 'document' && as !== 'crawler' && PAGES_ROUTER.includes(path.split('/')[1])
    const target = isData ? `/_next/data/${buildId}${path}.json` : path
    const headers = !isData ? AS[as] : as === 'prefetch' ? { purpose: 'prefetch' } : {}
    history.push(`${as} ${path}`)
    const [expected, actual] = (await both((replica) => replica.visit(target, headers))).map(describe)
    await both((replica) => replica.settle())
    for (const key of [expected.status, expected.headers['x-nextjs-cache']]) seen[key] = (seen[key] ?? 0) + 1
    // An improvement: before 16.4, Next's own cache loses a page with `dynamicParams = false` at its first revalidation.
    if (isBefore(16, 4) && /^\/fixed\/[12]/.test(path) && (expected.status === 404 || lost.has(path))) {
      lost.add(path)
      return expect(actual.status).toBe(200)
    }
    // An improvement: a CDN may not keep a revalidated page for its whole life.
    if (expected.headers['x-nextjs-cache'] === 'STALE' && actual.headers['cache-control'] === 's-maxage=1') {
      expected.headers['cache-control'] = 's-maxage=1'
    }
    // Next renders the page beside such a request. On its own cache too, chance decides whether that gets the new data.
    const isRace = stale.delete(path) && isStreamed(expected.headers)
    if (isRace) expected.body = actual.body
    expect(actual, `Seed ${seed}, after:\n${history.join('\n')}`).toEqual(expected)
    // A limit: if the page was missing and its render joined the request's stale read, the next request stores it.
    if (isRace && !stored.has(path)) await both((replica) => replica.visit(target, headers).then(replica.settle))
    if (expected.headers['x-nextjs-cache']) stored.add(path)
  }

  async function call(path: string, body: object) {
    history.push(`${path} ${JSON.stringify(body)}`)
    await both((replica) => replica.call(path, body))
  }

  for (const [i, { action, route, id, other, as, name }] of fc
    .sample(steps, { seed, numRuns: length, unbiased: true })
    .entries()) {
    const [path, tag] = [pathOf(route, id), `product:${id}`]
    if (action === 'visit') await visit(path, as)
    else if (action === 'other') await visit(other)
    else catalog.names.set(id, `${name} ${i}`)

    if (action === 'tag' || action === 'action') {
      if (action === 'tag') await call('/api/revalidate', { tag })
      else await both((replica) => replica.rename(id)).then(() => history.push(`action ${tag}`))
      expired.add(id)
      for (const each of routes) stored.delete(pathOf(each, id))
      revived.delete(pathOf('shell', id))
    } else if (action === 'stale' && !IS_15) {
      // An improvement: on Next's own cache, this would bring back what the earlier call expired.
      if (expired.delete(id)) {
        await sweep([id])
        // A visit may be answered from the route's shell, and leave this page as it was.
        revived.add(pathOf('shell', id))
      }
      await call('/api/revalidate', { tag, profile: 'max' })
      if (routes.includes('shell')) for (const each of routes) stale.add(pathOf(each, id))
    } else if (
      (action === 'path' || (action === 'type' && !emptyShells.includes(route))) &&
      !PAGES_ROUTER.includes(route)
    ) {
      await call('/api/revalidate', action === 'path' ? { path } : { path: `/${route}/[id]`, type: 'layout' })
      // An improvement: other routes would see that the data which this one made is gone.
      for (const each of action === 'path' ? [id] : IDS) {
        stored.delete(pathOf(route, each))
        await visit(pathOf(route, each))
      }
    } else if (action === 'regenerate' && PAGES_ROUTER.includes(route)) {
      await call('/api/regenerate', { path })
    }
  }
  await sweep(IDS)
  // The build's page is long past its `revalidate`.
  await visit('/aging')
  return seen

  async function sweep(ids: string[]) {
    for (const id of ids) for (const route of all) await visit(pathOf(route, id))
    for (const path of OTHER_PATHS) await visit(path)
  }
}

const isStreamed = (headers) => /no-store/.test(headers['cache-control'])

/** Each render draws ids, and puts its parts in the order in which they were ready. A streamed one also numbers them so. */
function describe({ status, headers, html }) {
  const { date: _, etag, 'content-length': length, ...others } = Object.fromEntries(headers)
  const parts = isStreamed(others)
    ? new Set(html.match(/\b(old|(new|gone|moved) \d+)\b|NEXT_\w+|could not be found|<\/html>/g))
    : html
        .replaceAll('"])</script><script>self.__next_f.push([1,"', '')
        .replace(/"[\w-]{21}[vm]\\?"|%%drp:.*?%%|:\[\d+(,\d+)*\]/g, 'drawn')
        .split(/\n|\\n/)
  return { status, headers: others, body: [...parts].sort(), hasEtag: Boolean(etag), hasLength: Boolean(length) }
}
