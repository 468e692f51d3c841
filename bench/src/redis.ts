import { type Deployment, startCluster, startRedis } from '@tierline/testkit'
import type { Redis } from 'ioredis'
import type { Defer } from './fork.ts'

/** Starts a Redis for one benchmark. */
export async function deploy(defer: Defer, cluster = false): Promise<Deployment> {
  const deployment = await (cluster ? startCluster() : startRedis())
  defer(() => deployment.stop())
  return deployment
}

/** Reads INFO from some servers, and gives a way to sum a field over them. */
export async function readInfo(servers: Redis[], section: string): Promise<(field: string) => number> {
  const texts = await Promise.all(servers.map((server) => server.info(section)))
  return (field) => texts.reduce((sum, text) => sum + Number(text.match(new RegExp(`^${field}:(.*)`, 'm'))?.[1]), 0)
}
