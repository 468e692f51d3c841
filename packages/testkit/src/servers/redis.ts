import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Redis } from 'ioredis'
import { whenOrphaned } from '../reaper.ts'
import { HOST, type RedisSettings, type SingleOptions } from '../settings.ts'
import { launch, type Running } from './launch.ts'
import { reservePort } from './port.ts'
import { findServer } from './programs.ts'

export interface ServerOptions {
  /** The server program. Default: `TIERLINE_REDIS_SERVER`, else whatever can be found. */
  binary?: string
  /** More command-line settings, such as `['--maxmemory', '2mb']`. */
  args?: string[]
}

export interface StartRedisOptions extends ServerOptions {
  /** Speak only TLS, under a throwaway certificate that `options.tls.ca` trusts. */
  tls?: boolean
  password?: string
}

/** What single Redis, Sentinel and Cluster have in common. */
export interface Deployment {
  readonly settings: RedisSettings
  /** Every server that holds data. */
  readonly servers: RedisServer[]
  /** The servers that are primaries now. */
  primaries(): Promise<RedisServer[]>
  /** Ends everything, and removes its files. */
  stop(): Promise<void>
}

/** A real server on a loopback port. It dies with this process. */
export interface RedisServer extends Deployment {
  readonly url: string
  readonly port: number
  /** ioredis options that reach it, with the password and certificate. */
  readonly options: SingleOptions
  /** Its working folder. With TLS, `cert.pem` is there. */
  readonly dir: string
  /** An administrator's connection, which outlasts restarts. */
  readonly client: Redis
  /** Undefined while it is killed, and in a container. */
  readonly pid: number | undefined
  /** Whether it is neither killed nor frozen. */
  readonly responsive: boolean
  /** The fields of one section of INFO. */
  info(section: string): Promise<Record<string, string>>
  /** SIGKILL: nothing is saved. */
  kill(): Promise<void>
  /** SIGSTOP: connections stay open and silent. */
  freeze(): Promise<void>
  /** SIGCONT. */
  thaw(): Promise<void>
  /** Kills it if need be and starts it on the same port and folder, so it loads the last `client.save()`. */
  restart(): Promise<void>
}

const FAST_AND_VOLATILE = `save ""
appendonly no
repl-diskless-sync yes
repl-diskless-sync-delay 0
`

/** Starts one Redis server that saves only when told to. */
export function startRedis(options: StartRedisOptions = {}): Promise<RedisServer> {
  return startServer(options, { config: FAST_AND_VOLATILE, hasPeers: false })
}

/** Starts a data server that belongs to a Sentinel or Cluster deployment. */
export function startMember(options: ServerOptions, config = ''): Promise<RedisServer> {
  return startServer(options, { config: FAST_AND_VOLATILE + config, hasPeers: true })
}

/** Starts a server from a configuration file, which it may rewrite and reads again at each restart. */
export async function startServer(
  { binary, args = [], tls, password }: StartRedisOptions,
  { config, hasPeers }: { config: string; hasPeers: boolean },
): Promise<RedisServer> {
  const source = findServer(binary)
  const { port, release } = await reservePort()
  const dir = await mkdtemp(join(tmpdir(), 'tierline-redis-'))
  const keepFiles = whenOrphaned('rm', '-rf', dir)
  const options: SingleOptions = { host: HOST, port, ...(password && { password }) }
  const file = join(dir, 'server.conf')
  const plan = { dir, port, hasPeers, args: [file, ...(password ? ['--requirepass', password] : []), ...args] }
  let running: Running | undefined
  let frozen = false
  let client: Redis | undefined

  async function kill(): Promise<void> {
    const dying = running
    running = undefined
    frozen = false
    await dying?.kill()
  }
  async function stop(): Promise<void> {
    client?.disconnect()
    await kill()
    await rm(dir, { recursive: true, force: true, maxRetries: 3 })
    keepFiles()
    release()
  }
  async function setFrozen(value: boolean): Promise<void> {
    frozen = value
    await running?.signal(value ? 'SIGSTOP' : 'SIGCONT')
  }

  try {
    if (tls) options.tls = { ca: await makeCertificate(dir) }
    await writeFile(file, `${tls ? tlsConfig(port) : `port ${port}`}\n${config}`)
    running = await launch(source, plan)
    client = new Redis({ ...options, retryStrategy: () => 25, maxRetriesPerRequest: 200, disconnectTimeout: 0 })
    await client.on('error', () => {}).ping()
  } catch (error) {
    await stop()
    throw error
  }

  const admin = client
  const server: RedisServer = {
    url: `${tls ? 'rediss' : 'redis'}://${password ? `:${encodeURIComponent(password)}@` : ''}${HOST}:${port}`,
    port,
    options,
    settings: { kind: 'single', options },
    dir,
    client,
    get servers() {
      return [server]
    },
    get pid() {
      return running?.pid
    },
    get responsive() {
      return running !== undefined && !frozen
    },
    primaries: async () => [server],
    async info(section) {
      const fields = (await admin.info(section)).matchAll(/^(\w+):(.*)$/gm)
      return Object.fromEntries([...fields].map(([, name, value]) => [name, value]))
    },
    stop,
    kill,
    freeze: () => setFrozen(true),
    thaw: () => setFrozen(false),
    async restart() {
      await kill()
      running = await launch(source, plan)
      await admin.ping()
    },
  }
  return server
}

function tlsConfig(port: number): string {
  return `port 0\ntls-port ${port}\ntls-cert-file cert.pem\ntls-key-file key.pem\ntls-auth-clients no`
}

async function makeCertificate(dir: string): Promise<string> {
  const command = `req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem -subj /CN=localhost
    -addext subjectAltName=DNS:localhost,IP:${HOST}`
  await promisify(execFile)('openssl', command.split(/\s+/), { cwd: dir })
  return readFile(join(dir, 'cert.pem'), 'utf8')
}
