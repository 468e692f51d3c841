import { connect, type RedisSettings } from '@tierline/testkit'
import { Cluster, type Redis } from 'ioredis'
import { readInfo } from '../redis.ts'

/** What the timed parts of a round used. */
export interface Usage {
  ops: number
  ms: number
  nodeMicros: number
  redisMicros: number
  /** Keys that Redis found for a reading command. */
  redisHits: number
}

const nothing = (): Usage => ({ ops: 0, ms: 0, nodeMicros: 0, redisMicros: 0, redisHits: 0 })
const monotonicMicros = (): number => Number(process.hrtime.bigint() / 1000n)

/** Adds up the timed parts of a round. Preparing and checking happen between them. */
export class Stopwatch {
  usage = nothing()
  /** When it ran, on the clock of a CPU profile. */
  readonly spans: [start: number, end: number][] = []
  readonly #servers: Redis[]

  private constructor(servers: Redis[]) {
    this.#servers = servers
  }

  static async open(redis: RedisSettings): Promise<Stopwatch> {
    const client = connect(redis)
    await client.ping()
    return new Stopwatch(client instanceof Cluster ? client.nodes('all') : [client])
  }

  reset(): void {
    this.usage = nothing()
  }

  /** Times `work`, which resolves to its number of operations. */
  async time(work: () => Promise<number>): Promise<void> {
    const before = await readInfo(this.#servers, 'default')
    const cpuBefore = process.cpuUsage()
    const start = monotonicMicros()
    const ops = await work()
    const end = monotonicMicros()
    const cpu = process.cpuUsage(cpuBefore)
    const after = await readInfo(this.#servers, 'default')
    const grown = (field: string): number => after(field) - before(field)
    this.spans.push([start, end])
    this.usage.ops += ops
    this.usage.ms += (end - start) / 1000
    this.usage.nodeMicros += cpu.user + cpu.system
    this.usage.redisMicros += (grown('used_cpu_user') + grown('used_cpu_sys')) * 1e6
    this.usage.redisHits += grown('keyspace_hits')
  }
}
