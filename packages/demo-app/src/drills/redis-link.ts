import { once } from 'node:events'
import { type AddressInfo, connect, createServer, isIP } from 'node:net'
import { pipeline } from 'node:stream'
import { connect as connectSecurely } from 'node:tls'
import { type FaultProxy, startProxy } from '@tierline/testkit'
import type { RedisOptions } from 'ioredis'

/** One drill node's way to Redis, which a drill may break without harm to the server or its other clients. */
export interface RedisLink {
  options: RedisOptions
  faults: FaultProxy
  close(): Promise<void>
}

/** The fault proxy reaches only loopback, and must read the traffic. A relay behind it goes on to the real server. */
export async function openRedisLink({ host = '', port = 6379, tls, ...login }: RedisOptions): Promise<RedisLink> {
  const relay = createServer({ noDelay: true }, (client) => {
    const server = tls
      ? connectSecurely({ host, port, servername: isIP(host) ? undefined : host })
      : connect({ host, port })
    // If either end breaks, both close, and the node sees a lost connection.
    pipeline(client, server.setNoDelay(), client, () => {})
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  const faults = await startProxy((relay.address() as AddressInfo).port)
  return {
    options: { ...login, host: '127.0.0.1', port: faults.port },
    faults,
    async close() {
      relay.close()
      await faults.stop()
    },
  }
}
