/* An app with only the Pages Router and two locales, whose build reads through a cache. */
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, vi } from 'vitest'
import { build, FIXTURE, type Replica, standalone, startCatalog } from './app.ts'
import { eventually, ownWorld, shows } from './world.ts'

vi.setConfig({ testTimeout: 300_000 })

/** The key that each page from the build has read. */
const KEYS = {
  '/': 'home-en',
  '/sv': 'home-sv',
  '/item/1': '1',
  '/item/2': '2',
  '/item/Malm%C3%B6': 'Malmö',
  '/fixed/1': '1',
  '/sv/fixed/1': '1',
  '/fixed/2': '2',
  '/sorted/1': '1',
}
const PATHS = Object.keys(KEYS)
const namesOn = (replica: Replica, paths = PATHS) => Promise.all(paths.map(replica.name))

let built: Awaited<ReturnType<typeof build>>
let servers: ReturnType<typeof standalone>

beforeAll(async () => {
  const { url, names, stop } = await startCatalog()
  names.set('absent', 'gone')
  const config = { i18n: { locales: ['en', 'sv'], defaultLocale: 'en', localeDetection: false } }
  const env = { CONFIG: JSON.stringify(config), CATALOG_URL: url, ONLY_IN_BUILD: 'built' }
  built = await build('pages', [FIXTURE, join(import.meta.dirname, 'pages-fixture')], env, 'app').finally(stop)
  servers = standalone(built.dir)
}, 500_000)

afterAll(() => void built?.remove())

/** Two replicas serve the build, and every product has since been renamed. */
async function outdated() {
  const world = await ownWorld()
  const [a, b] = await Promise.all([world.run(servers.ours), world.run(servers.ours)])
  for (const key of [...Object.values(KEYS), 'absent', 'brief', 'menu']) world.catalog.names.set(key, 'new')
  expect(await namesOn(a)).toEqual(PATHS.map(() => 'old'))
  return { ...world, a, b, products: world.service.namespace('product') }
}

it("answers as Next's own cache does while nothing is invalidated", async () => {
  const { run, catalog } = await ownWorld()
  const replicas = await Promise.all([run(servers.own), run(servers.ours)])
  catalog.isDown = true
  for (const path of [...PATHS, '/about', '/menu', '/item/plain', '/item/absent', '/item/absent', '/item/unknown']) {
    const [own, ours] = await Promise.all(replicas.map((replica) => replica.visit(path)))
    const shown = ({ status, html, headers }) => [path, status, html, { ...Object.fromEntries(headers), date: '' }]
    expect(shown(ours)).toEqual(shown(own))
  }
})

it('renews the pages that read a key, and no others', async () => {
  const { a, b, products } = await outdated()
  const invalidated: string[] = []
  for (const key of ['list', ...new Set(Object.values(KEYS))]) {
    invalidated.push(key)
    await (key === '2' ? products.invalidateTag('row:2') : products.invalidate(key))
    for (const path of PATHS.filter((path) => KEYS[path] === key)) {
      await Promise.all([shows(a, path, 'new'), shows(b, path, 'new')])
    }
    const expected = PATHS.map((path) => (invalidated.includes(KEYS[path]) ? 'new' : 'old'))
    expect([key, await namesOn(a), await namesOn(b)]).toEqual([key, expected, expected])
  }
  expect(await namesOn(b, ['/about', '/sv/about', '/item/plain'])).toEqual(['built', 'built', 'built'])
  expect(a.log() + b.log()).not.toMatch(/Tierline|Error/)
})

it('follows a key while no replica runs', async () => {
  const { a, b, products, run, service } = await outdated()
  await Promise.all([a.stop(), b.stop()])
  await products.invalidate('1')
  await service.close()
  expect(await namesOn(await run(servers.ours), ['/item/1', '/item/2', '/about'])).toEqual(['new', 'old', 'built'])
})

it('follows a page that nobody has asked for by its own key alone', async () => {
  const { run, catalog, service } = await ownWorld()
  const replica = await run(servers.ours)
  // Until a key is watched, any write to its namespace counts.
  for (const key of ['2', 'menu']) await eventually(() => service.namespace('next:watched').get(`^@product:${key}`))
  for (const key of ['1', '2']) catalog.names.set(key, 'new')
  await service.namespace('product').invalidate('1')
  await shows(replica, '/item/1', 'new')
  expect(await replica.name('/item/2')).toBe('old')
})

it('finds a page that the build did not', async () => {
  const { a, b, products } = await outdated()
  expect((await a.visit('/item/absent')).status).toBe(404)
  await products.invalidate('absent')
  await Promise.all([shows(a, '/item/absent', 'new'), shows(b, '/item/absent', 'new')])
})

it('renews a page when the ttl of what it read has ended', async () => {
  const { a } = await outdated()
  await shows(a, '/item/brief', 'new')
})

it('renders a page that read too many keys to follow', async () => {
  const { a, catalog } = await outdated()
  catalog.names.set('all-499', 'new')
  expect(await a.name('/all')).toBe('new')
})

it('follows what `_app` read', async () => {
  const { a, products } = await outdated()
  expect(await a.name('/menu')).toBe('old')
  await products.invalidate('menu')
  await shows(a, '/menu', 'new')
})
