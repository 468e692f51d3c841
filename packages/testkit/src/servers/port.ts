import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Server } from 'node:net'
import { HOST } from '../settings.ts'

export interface ReservedPort {
  port: number
  release(): void
}

const CLUSTER_BUS_OFFSET = 10_000

async function tryListen(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(port, HOST)
  return once(server, 'listening').then(
    () => server.unref(),
    () => undefined,
  )
}

async function isFree(port: number): Promise<boolean> {
  const server = await tryListen(port)
  if (server) await once(server.close(), 'close')
  return server !== undefined
}

/**
 * Reserves a loopback port for a server that another process will run, also while that server is down.
 * Ports are even and below the ephemeral range, so no outgoing connection takes one, and listening on the odd
 * neighbour is the lock that keeps other test processes away.
 */
export async function reservePort(): Promise<ReservedPort> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = 2 * randomInt(6_000, 10_000)
    const lock = await tryListen(port + 1)
    if (!lock) continue
    if ((await isFree(port)) && (await isFree(port + CLUSTER_BUS_OFFSET))) return { port, release: () => lock.close() }
    lock.close()
  }
  throw new Error(`Found no port to listen on at ${HOST} between 12000 and 20000`)
}
