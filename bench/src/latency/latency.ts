import type { ChildNode, RedisSettings } from '@tierline/testkit'
import { max, quantile } from 'simple-statistics'
import { fork, withCleanup } from '../fork.ts'
import { deploy } from '../redis.ts'
import { compact, figure, table } from '../report.ts'

interface LatencyOptions {
  /** Numbers of listening processes. */
  processes: number[]
  /** Numbers of nodes, the writer among them. */
  nodes: number[]
  samples: number
}

const IN_FLIGHT = 64

const percentiles = (ms: number[]): string[] => [0.5, 0.99].map((share) => figure(quantile(ms, share)))
const tell = <T>(children: ChildNode[], method: string, ...args: unknown[]): Promise<T[]> =>
  Promise.all(children.map((child) => child.request<T>(method, ...args)))

/** From the call of `invalidate` until the last listener has dropped the key. The first pass warms up. */
async function reach(writer: ChildNode, listeners: ChildNode[], redis: RedisSettings, samples: number) {
  const everyone = [writer, ...listeners]
  await tell(everyone, 'open', redis, 'bounded')
  await tell(listeners, 'listen')
  let delays: number[] = []
  for (const pass of [0, 1]) {
    await tell(listeners, 'hold', samples)
    const calledAt = await writer.request<number[]>('invalidateEach', samples)
    const heardAt = await tell<number[]>(listeners, 'heard', samples * (pass + 1))
    await tell(listeners, 'purged', samples)
    delays = calledAt.map((start, index) => max(heardAt.map((times) => times[samples * pass + index])) - start)
  }
  await tell(everyone, 'close')
  return percentiles(delays)
}

/** The time of one `set`, and the rate of many, while each of `hosts` runs a node that holds the keys. */
async function writeCost(writer: ChildNode, hosts: ChildNode[], redis: RedisSettings, mode: string, samples: number) {
  const others = [...new Set(hosts)]
  await tell([writer, ...hosts], 'open', redis, mode)
  let took: number[] = []
  for (let pass = 0; pass < 2; pass++) {
    await tell(others, 'hold', samples)
    took = await writer.request<number[]>('setEach', samples)
    await tell(others, 'purged', samples)
  }
  const rate = await writer.request<number>('setsPerSecond', IN_FLIGHT, samples)
  await tell([writer, ...others], 'close')
  return [...percentiles(took), compact(rate)]
}

/** How soon an invalidation reaches other processes, and what strong mode adds to a write. */
export function latency({ processes, nodes, samples }: LatencyOptions): Promise<string> {
  return withCleanup(async (defer) => {
    const children: ChildNode[] = []
    while (children.length <= max(processes))
      children.push(await fork(new URL('nodes.child.ts', import.meta.url), defer))
    const [writer, ...pool] = children
    const newRedis = async (): Promise<RedisSettings> => (await deploy(defer)).settings

    const reaches: string[][] = []
    for (const count of processes) {
      reaches.push([`${count} processes`, ...(await reach(writer, pool.slice(0, count), await newRedis(), samples))])
    }
    const costs: string[][] = []
    for (const count of nodes) {
      const hosts = Array.from({ length: count - 1 }, (_, index) => pool[index % pool.length])
      for (const mode of ['bounded', 'strong']) {
        costs.push([`${count} nodes, ${mode}`, ...(await writeCost(writer, hosts, await newRedis(), mode, samples))])
      }
    }
    return [
      table(['An invalidation reaches the last of', 'p50, ms', 'p99, ms'], reaches),
      table(['`set` resolves among', 'p50, ms', 'p99, ms', `A second, ${IN_FLIGHT} in flight`], costs),
      `${samples} samples a row. The writer has its own process, and the other nodes share up to ${pool.length}.`,
    ].join('\n\n')
  })
}
