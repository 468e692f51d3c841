import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import type { Deployment } from '../servers/redis.ts'
import { HOST, type RedisSettings } from '../settings.ts'
import { Faults } from './faults.ts'

/** A fault proxy in front of a whole deployment, meant for one node. */
export interface DeploymentProxy extends Faults {
  /** Reaches the deployment through the proxy. */
  readonly settings: RedisSettings
  stop(): Promise<void>
}

/** A fault proxy in front of one server. */
export interface FaultProxy extends DeploymentProxy {
  readonly url: string
  readonly port: number
}

async function listen(targets: number[]) {
  const faults = new Faults()
  const listeners = targets.map((target) =>
    createServer({ noDelay: true }, (client) => faults.admit(client, target)).listen(0, HOST),
  )
  await Promise.all(listeners.map((listener) => once(listener, 'listening')))
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port)
  const stop = async (): Promise<void> => {
    const closed = listeners.map((listener) => new Promise((resolve) => listener.close(resolve)))
    faults.cut()
    await Promise.all(closed)
  }
  return { faults, stop, addressFor: (target: number) => ({ host: HOST, port: ports[targets.indexOf(target)] }) }
}

/** Starts a TCP fault proxy to a loopback port. */
export async function startProxy(target: number): Promise<FaultProxy> {
  const { faults, stop, addressFor } = await listen([target])
  const options = addressFor(target)
  const settings: RedisSettings = { kind: 'single', options }
  return Object.assign(faults, { settings, stop, port: options.port, url: `redis://${HOST}:${options.port}` })
}

/**
 * Puts every server of a deployment behind one fault proxy, through ioredis's `natMap`.
 * A fault's `server` picks one of them. Sentinels are reached directly, unless `sentinels` is set.
 */
export async function proxyDeployment(
  { settings: direct, servers }: Deployment,
  { sentinels = false } = {},
): Promise<DeploymentProxy> {
  const watchers = sentinels && direct.kind === 'sentinel' ? direct.options.sentinels : []
  const targets = [...servers, ...watchers].map(({ port }) => port)
  const { faults, stop, addressFor } = await listen(targets)
  const natMap = Object.fromEntries(targets.map((port) => [`${HOST}:${port}`, addressFor(port)]))
  const settings = structuredClone(direct)
  if (settings.kind === 'single') Object.assign(settings.options, addressFor(settings.options.port))
  else settings.options.natMap = natMap
  if (settings.kind === 'cluster') settings.nodes = Object.values(natMap)
  if (settings.kind === 'sentinel' && sentinels)
    settings.options.sentinels = watchers.map(({ port }) => addressFor(port))
  return Object.assign(faults, { settings, stop })
}
