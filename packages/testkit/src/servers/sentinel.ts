import type { Heal } from '../proxy/faults.ts'
import { startProxy } from '../proxy/proxy.ts'
import { HOST, type SentinelOptions } from '../settings.ts'
import { waitFor } from '../wait.ts'
import { type Deployment, type RedisServer, type ServerOptions, startMember, startServer } from './redis.ts'
import { assemble, killAheadOfReplica, type LossyFailover, type Pair, replicating, SETTLING } from './replication.ts'

const NAME = 'main'
const QUORUM = 2

export interface StartSentinelOptions extends ServerOptions {
  /** Milliseconds of silence after which the sentinels replace the primary. Default 1,000. */
  downAfter?: number
}

export interface CutOff {
  /** Runs at the moment of the cut, to split the clients too. What it returns is called when the cut ends. */
  split?(): Heal
  /** Runs once the replica has been promoted, while the old primary still takes writes. */
  whileTwoPrimaries?(): unknown
}

/** A primary, a replica and three sentinels. */
export interface SentinelDeployment extends Deployment {
  /** ioredis options that reach it. */
  readonly options: SentinelOptions
  readonly sentinels: RedisServer[]
  /** The server that the first sentinel names as primary. */
  primary(): Promise<RedisServer>
  /** Sends a `SENTINEL` subcommand to each sentinel that is up, and gives their replies. */
  tellAll(...words: (string | number)[]): Promise<unknown[]>
  /** Waits until the replica has caught up and all sentinels agree, and tells who is who. */
  settled(): Promise<Pair>
  /** `SENTINEL FAILOVER`. Resolves once the two servers have swapped roles. */
  failover(): Promise<void>
  /** Cuts replication, runs `during`, kills the primary, and resolves once the replica has taken over. */
  lossyFailover(options?: LossyFailover): Promise<void>
  /** Cuts the primary off from its replica and the sentinels, but not from clients. Resolves once it has rejoined. */
  cutOffPrimary(options?: CutOff): Promise<void>
}

/** Starts a Sentinel deployment with short timeouts. */
export function startSentinel({
  downAfter = 1_000,
  ...member
}: StartSentinelOptions = {}): Promise<SentinelDeployment> {
  return assemble(async (register, stop) => {
    const first = await register(startMember(member))
    const servers = [first, await register(startMember(member, `replicaof ${HOST} ${first.port}\n`))]
    await replicating(servers)
    const config = `sentinel monitor ${NAME} ${HOST} ${first.port} ${QUORUM}
sentinel down-after-milliseconds ${NAME} ${downAfter}
sentinel failover-timeout ${NAME} 2000
`
    const sentinels = await Promise.all(
      [0, 1, 2].map(async () => {
        const program = { binary: member.binary, args: ['--sentinel'] }
        const sentinel = await register(startServer(program, { config, hasPeers: true }))
        // By default sentinels take seconds to meet, and to demote a deposed primary.
        const periods = 'info-period 200 publish-period 200 ask-period 100 ping-period 200 tilt-period 1000'
        await sentinel.client.call('SENTINEL', 'DEBUG', ...periods.split(' '))
        return sentinel
      }),
    )

    const tellAll = (...words: (string | number)[]): Promise<unknown[]> =>
      Promise.all(sentinels.filter((each) => each.responsive).map(({ client }) => client.call('SENTINEL', ...words)))
    async function namedBy(sentinel: RedisServer): Promise<RedisServer> {
      const [, port] = (await sentinel.client.call('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', NAME)) as string[]
      return servers.find((server) => server.port === Number(port)) as RedisServer
    }
    async function allName(server: RedisServer): Promise<boolean> {
      const named = await Promise.all(sentinels.filter((sentinel) => sentinel.responsive).map(namedBy))
      return named.every((each) => each === server)
    }
    async function canFailOver(sentinel: RedisServer): Promise<boolean> {
      const report = async (what: string): Promise<string> => String(await sentinel.client.call('SENTINEL', what, NAME))
      const [primary, replicas] = await Promise.all([report('MASTER'), report('REPLICAS')])
      return (
        /flags,master,.*num-other-sentinels,2/.test(primary) && /flags,slave,.*master-link-status,ok/.test(replicas)
      )
    }
    const settled = (): Promise<Pair> =>
      waitFor(
        async () => {
          const pair = await replicating(servers)
          const ready = await Promise.all(sentinels.filter((sentinel) => sentinel.responsive).map(canFailOver))
          return ready.every(Boolean) && (await allName(pair.primary)) && pair
        },
        { ...SETTLING, message: 'the sentinels to agree' },
      )
    const promoted = (server: RedisServer): Promise<boolean> =>
      waitFor(() => allName(server), { ...SETTLING, message: 'the replica to be promoted' })

    await settled()
    const options = { sentinels: sentinels.map(({ port }) => ({ host: HOST, port })), name: NAME }
    const primary = (): Promise<RedisServer> => namedBy(sentinels.find((each) => each.responsive) ?? sentinels[0])
    return {
      settings: { kind: 'sentinel', options },
      options,
      servers,
      sentinels,
      primary,
      primaries: async () => [await primary()],
      tellAll,
      settled,
      stop,
      async failover() {
        const { replica } = await settled()
        // With the short periods, a sentinel that lags would demote the successor, or replace it for a short stall.
        await tellAll('SET', NAME, 'quorum', sentinels.length + 1)
        await tellAll('DEBUG', 'publish-period', 2000)
        await waitFor(() => sentinels[0].client.call('SENTINEL', 'FAILOVER', NAME), SETTLING)
        await promoted(replica)
        await tellAll('DEBUG', 'publish-period', 200)
        await settled()
        await tellAll('SET', NAME, 'quorum', QUORUM)
      },
      async lossyFailover({ during, rejoin = true } = {}) {
        const pair = await settled()
        await killAheadOfReplica(pair, during)
        await promoted(pair.replica)
        if (!rejoin) return
        await pair.primary.restart()
        await settled()
      },
      async cutOffPrimary({ split, whileTwoPrimaries } = {}) {
        const pair = await settled()
        const reconnect = await isolate(pair, sentinels)
        const heal = split?.()
        try {
          await promoted(pair.replica)
          await whileTwoPrimaries?.()
        } finally {
          heal?.()
          await reconnect()
        }
        await settled()
      },
    }
  })
}

/** Ends all traffic between a primary and its peers. As in a real partition, it sees no replica disconnect. */
async function isolate({ primary, replica }: Pair, sentinels: RedisServer[]): Promise<() => Promise<void>> {
  // The sentinels' address for a server is also the clients', so they are shut out by a user that may do nothing.
  const grant = ({ client }: RedisServer, commands: string) =>
    client.call('ACL', 'SETUSER', 'sentinel', 'on', '>sentinel', '~*', '&*', commands)
  const logInAs = (user: string) =>
    Promise.all(
      sentinels.map(({ client }) => client.call('SENTINEL', 'SET', NAME, 'auth-user', user, 'auth-pass', user)),
    )

  const link = await startProxy(primary.port)
  await replica.client.replicaof(HOST, link.port)
  await replicating([primary, replica])
  link.blackhole({ later: true })
  await Promise.all([grant(primary, '-@all'), grant(replica, '+@all')])
  await logInAs('sentinel')
  return async () => {
    await Promise.all([link.stop(), grant(primary, '+@all')])
    await logInAs('')
  }
}
