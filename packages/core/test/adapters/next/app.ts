/*
 * Builds copies of examples/nextjs and of ./fixture, and runs them.
 *
 *   NEXT_PROJECT   To test another version of Next.js: a folder in which it, React and the packed @tierline/core are installed.
 *   NEXT_ALL       Also builds the example, and the fixture with `partialPrefetching`.
 *   NEXT_KEEP      Keeps the builds for later runs, which give them the present handlers.
 */
import { execFile, fork } from 'node:child_process'
import { on, once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { type AddressInfo, connect } from 'node:net'
import { basename, dirname, join, relative } from 'node:path'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { adopt, type Gate, gate, reservePort, waitFor } from '@tierline/testkit'
import { expect } from 'vitest'

export const EXAMPLE = join(import.meta.dirname, '../../../../../examples/nextjs')
export const FIXTURE = join(import.meta.dirname, 'fixture')
const PROJECT = realpathSync(process.env.NEXT_PROJECT ?? EXAMPLE)
const require = createRequire(join(PROJECT, 'package.json'))
const NEXT = require.resolve('next/dist/bin/next')
const ENV = { PATH: process.env.PATH, NEXT_TELEMETRY_DISABLED: '1' }

const [MAJOR, MINOR] = require('next/package.json').version.split('.').map(Number)
export const isBefore = (major: number, minor = 0) => MAJOR < major || (MAJOR === major && MINOR < minor)
export const IS_15 = isBefore(16)
export const IS_THOROUGH = Boolean(process.env.NEXT_ALL)

const forNext15 = (code: string) =>
  code.replace('{ cacheTag', '{ unstable_cacheTag as cacheTag').replace('{ updateTag', '{ revalidateTag as updateTag')

/** Fails if the build connects to Redis. Several sources are laid over each other. */
export async function build(name: string, source: string | string[], env: Record<string, string>, without?: string) {
  const dir = join(PROJECT, '.runs', process.env.NEXT_KEEP ? name : `${name}-${process.pid}`)
  const remove = () => process.env.NEXT_KEEP || rmSync(dir, { recursive: true, force: true })
  if (existsSync(join(dir, 'built'))) return { dir, remove }
  mkdirSync(dir, { recursive: true })
  for (const from of [source].flat()) {
    for (const entry of readdirSync(from).filter((entry) => !/^(\.|node_modules)/.test(entry))) {
      cpSync(join(from, entry), join(dir, entry), { recursive: true, filter: (path) => basename(path) !== without })
    }
  }
  // It runs in the Edge runtime, for which Next bundles the handlers too.
  const middleware = "export function middleware() {}\nexport const config = { matcher: '/edit/:id' }"
  writeFileSync(join(dir, 'middleware.js'), middleware)
  for (const file of IS_15 ? ['data.jsx', 'app/cached/[id]/page.jsx', 'app/edit/[id]/page.jsx'] : []) {
    const path = join(dir, file)
    if (existsSync(path)) writeFileSync(path, forNext15(readFileSync(path, 'utf8')))
  }
  if (source === EXAMPLE) {
    const config = readFileSync(join(dir, 'next.config.mjs'), 'utf8').replace("{ prefix: 'storefront' }", 'settings')
    cpSync(join(FIXTURE, 'cache/options.mjs'), join(dir, 'options.mjs'))
    writeFileSync(join(dir, 'next.config.mjs'), `import { settings } from './options.mjs'\n${config}`)
  }
  let connections = 0
  const redis = createServer().on('connection', (socket) => socket.destroy() && connections++)
  await once(redis.listen(0, '127.0.0.1'), 'listening')
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [NEXT, 'build'], {
    cwd: dir,
    env: { ...ENV, ...env, REDIS_URL: `redis://127.0.0.1:${(redis.address() as AddressInfo).port}` },
  })
    .catch((error) => {
      remove()
      throw new Error(`next build failed. Has \`pnpm build\` run?\n${error.stdout}${error.stderr}`)
    })
    .finally(() => redis.close())
  expect(connections, 'connections to Redis during the build').toBe(0)
  writeFileSync(join(dir, 'built'), stdout + stderr)
  return { dir, remove }
}

/** The standalone server of a build, and a copy of it that uses Next's own cache. */
export function standalone(dir: string) {
  const files = '.next/required-server-files.json'
  const { config, relativeAppDir } = JSON.parse(readFileSync(join(dir, files), 'utf8'))
  const root = join(dir, '.next/standalone')
  const ours = join(root, relativeAppDir)
  const own = `${ours}-own`
  mkdirSync(join(ours, 'public'), { recursive: true })
  writeFileSync(join(ours, 'public/dot.gif'), Buffer.from('R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==', 'base64'))
  rmSync(own, { recursive: true, force: true })
  cpSync(ours, own, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true })
  for (const file of ['server.js', files]) {
    const code = readFileSync(join(own, file), 'utf8')
    writeFileSync(
      join(own, file),
      code.replace(/"cacheHandler": ?"[^"]*",/, '').replace(/("cacheHandlers": ?)\{[^}]*\}/g, '$1{}'),
    )
  }
  const dist = dirname(require.resolve('@tierline/core'))
  const traced = join(root, relative(config.outputFileTracingRoot, dist))
  if (process.env.NEXT_KEEP) cpSync(dist, traced, { recursive: true })
  return { ours, own }
}

export type Replica = Awaited<ReturnType<typeof start>>

export async function start(dir: string, env: Record<string, string>) {
  const { port, release } = await reservePort()
  const [script, ...args] = existsSync(join(dir, 'server.js')) ? ['server.js'] : [NEXT, 'start', '-H', '127.0.0.1']
  const child = fork(script, args, {
    cwd: dir,
    env: { ...ENV, HOSTNAME: '127.0.0.1', PORT: String(port), ...env },
    execArgv: ['--require', join(import.meta.dirname, 'settle.cjs')],
    silent: true,
  })
  const exited = adopt(child)
  let log = ''
  let settles = 0
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk))
  const url = `http://127.0.0.1:${port}`
  const isListening = () => once(connect(port, '127.0.0.1').end(), 'connect')
  await waitFor(isListening, { timeout: 100_000, interval: 50 }).catch(() => {
    throw new Error(`next start failed.\n${log}`)
  })

  async function visit(path: string, headers: Record<string, string> = {}) {
    let response = await fetch(url + path, { headers, redirect: 'manual' })
    // Next first redirects a router's request that lacks the hash of its headers.
    const location = response.headers.get('location')
    if (location?.includes('_rsc')) response = await fetch(new URL(location, url), { headers, redirect: 'manual' })
    const html = await response.text()
    return { name: /<h1>(.*?)<\/h1>/.exec(html)?.[1], html, status: response.status, headers: response.headers }
  }

  async function post(path: string, init: RequestInit) {
    const response = await fetch(url + path, { method: 'POST', ...init })
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}\n${log}`)
    await response.text()
  }

  return {
    url,
    visit,
    name: async (path: string) => (await visit(path)).name,
    log: () => log,
    call: (path: string, body: object) =>
      post(path, { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }),
    /** Submits the form of a Server Action, as a browser without JavaScript does. */
    async rename(id: string, name = '') {
      const [, action] = /name="(\$ACTION_ID_\w+)"/.exec((await visit('/edit/0')).html) ?? []
      const body = new FormData()
      for (const [field, value] of Object.entries({ [action]: '', id, name })) body.set(field, value)
      await post('/edit/0', { body, headers: { origin: url } })
    },
    /** Waits for all that Next does after its responses. */
    async settle() {
      const id = ++settles
      child.send(id)
      for await (const [{ settled }] of on(child, 'message')) if (settled === id) return
    },
    async stop() {
      child.kill('SIGKILL')
      await exited
      release()
    },
  }
}

/** The apps' origin. A product is named `old` until it is renamed. */
export async function startCatalog() {
  const names = new Map<string, string>()
  const reads = new Map<string, number>()
  const holds = new Map<string, { gate: Gate; status: number; isForAll: boolean }>()
  const server = createServer(async (request, response) => {
    const id = decodeURIComponent(String(request.url?.split('/').at(-1)))
    if (request.method === 'PUT') names.set(id, await text(request))
    else reads.set(id, (reads.get(id) ?? 0) + 1)
    const [name = 'old', hold] = [names.get(id), holds.get(id)]
    if (!hold?.isForAll) holds.delete(id)
    await hold?.gate.wait()
    response.writeHead(catalog.isDown ? 503 : (hold?.status ?? 200)).end(name)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const catalog = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    names,
    isDown: false,
    reads: (id: string) => reads.get(id) ?? 0,
    /** The next read takes the name, and then waits at the gate. */
    hold(id: string, { status = 200, isForAll = false } = {}): Gate {
      const hold = { gate: gate(), status, isForAll }
      holds.set(id, hold)
      return hold.gate
    },
    stop: () => server.close().closeAllConnections(),
  }
  return catalog
}
