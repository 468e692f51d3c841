import type { RedisOptions } from 'ioredis'
import { ignore } from '../errors.ts'
import type { Message } from '../messages.ts'
import type { Call, Reply } from '../redis/call.ts'
import type { Callback, Connection } from '../redis/connection.ts'
import type { Info } from '../redis/info.ts'
import { describeAddress } from '../redis/source.ts'
import { inboxChannel, RESERVED, type Settings, shardChannel } from '../settings.ts'
import { afterSilence, now } from '../time.ts'
import { assertPrimary, Dialer } from './dialer.ts'
import { takePulse } from './heartbeat.ts'
import { RedisClock } from './redis-clock.ts'
import { journalKeyOf, Reign } from './reign.ts'
import { SentinelCheck } from './sentinel-check.ts'
import { Subscriber } from './subscriber.ts'
import { EVERYTHING, type Territory } from './territory.ts'
import { Turnstile } from './turnstile.ts'
import { NO_WATCH, Watch } from './watch.ts'

export interface LinkListener {
  /** Its state or its confirmation changed. */
  changed(link: Link): void
  /** It reached a new primary. No call is let through until this resolves. */
  crowned(link: Link, connection: Connection): Promise<void>
  message(link: Link, message: Message | undefined): void
  watchEnded(reason: string): void
  watchStarted(): void
  sawStrongNodes(): void
  /** On Cluster: the primary's view of the others. */
  sawNodes?(link: Link, nodes: string): void
}

const SUBSCRIBER_GRACE_MS = 100

/**
 * All that a node has with one primary: a connection for commands, a subscriber, and the heartbeat that ties them.
 * The heartbeat is also the breaker's probe. The two connections fail separately, so L2 stays in use without the bus.
 */
export class Link {
  readonly turnstile: Turnstile
  readonly clock = new RedisClock()
  readonly subscriber: Subscriber
  readonly address: string
  /** Set before the first call is let through. */
  reign!: Reign
  watch = NO_WATCH
  territory = EVERYTHING
  /** When the last answered heartbeat was sent, and the last whose echo came back. */
  answeredAt = now()
  confirmedAt = now()
  /** When keys were last seen to move to or from this primary. */
  movedAt = Number.NEGATIVE_INFINITY
  private connection: Connection | undefined
  private readonly dialer: Dialer
  private readonly timer: NodeJS.Timeout
  private readonly sentinelCheck: SentinelCheck | undefined
  private isBeating = false
  private hasResigned = false
  private onSubscribed = ignore

  constructor(
    private readonly options: RedisOptions,
    private readonly settings: Settings,
    private readonly listener: LinkListener,
  ) {
    this.address = describeAddress(options)
    this.turnstile = new Turnstile(settings.patience.timeoutMs, () => listener.changed(this))
    this.sentinelCheck = options.sentinels ? new SentinelCheck(options, settings) : undefined
    this.dialer = new Dialer(options, settings, {
      opened: (connection, info) => this.adopt(connection, info),
      lost: (error) => {
        this.connection = undefined
        this.turnstile.set(this.turnstile.state === 'up' ? 'connecting' : 'down', error)
      },
    })
    this.subscriber = new Subscriber(options, settings, {
      subscribed: () => {
        this.onSubscribed()
        // The connection made last has the later news of which server is the primary.
        if (this.subscriber.serverId === this.reign?.serverId) void this.beat()
        else this.connection?.close(new Error('the primary changed'))
      },
      lost: (error) => this.endWatch(error.message),
      message: (message) => listener.message(this, message),
    })
    this.timer = setInterval(() => {
      void this.beat()
      listener.changed(this)
    }, settings.heartbeatMs)
  }

  get isConfirmed(): boolean {
    return now() < this.watch.trustedUntil
  }

  /** The channel for messages that go through this primary. */
  get channel(): string {
    return shardChannel(this.settings, this.reign.serverId)
  }

  /** A key of the bus's own on this primary, for this generation. */
  ownKey(purpose: string): string | undefined {
    const { hashTag } = this.territory
    return hashTag === undefined ? undefined : `${RESERVED}${hashTag}${purpose}:${this.reign.generation}`
  }

  /** Where writes are also logged, so that a successor can catch up. A Cluster's planned failover loses none. */
  get journalKey(): string | undefined {
    return this.reign.isReplicated && !this.settings.source.cluster ? journalKeyOf(this.reign) : undefined
  }

  /** Starts the jobs that wait at the turnstile, as far as Redis keeps up. */
  pump(): void {
    if (this.connection !== undefined) this.turnstile.admit(this.connection)
  }

  /** Sends at once, ahead of the jobs that wait. */
  send(call: Call, callback: Callback, asking = false): void {
    if (this.connection) this.connection.send(call, callback, asking)
    else queueMicrotask(() => callback(this.turnstile.error, null))
  }

  call(call: Call): Promise<Reply> {
    return this.connection?.call(call) ?? Promise.reject(this.turnstile.error)
  }

  /** Resolves to whether every message published here between `since` and now has been applied. */
  async heardAllSince(since: number): Promise<boolean> {
    const { watch, settings } = this
    if (watch.startedAt > since || !this.isConfirmed || this.turnstile.state !== 'up') return false
    const echo = this.subscriber.echo(true)
    const args = [inboxChannel(settings, settings.node), echo.text]
    const receivers = await this.call({ command: 'PUBLISH', args }).catch(() => null)
    return (await echo.published(receivers !== null)) && watch === this.watch && !this.territory.isMoving
  }

  /** For when a reply shows that this server is no longer the primary. */
  redial(reason: Error): void {
    this.connection?.close(reason)
  }

  assign(territory: Territory): void {
    const previous = this.territory
    this.territory = territory
    if (territory.signature === previous.signature || this.watch === NO_WATCH) return
    this.movedAt = now()
    this.endWatch('slots moved')
  }

  async beat(): Promise<void> {
    const { connection } = this
    if (connection === undefined || this.isBeating) return
    this.isBeating = true
    try {
      await this.pulse(connection)
    } catch (error) {
      // A connection that has closed is being dialed again, and that decides the state.
      if (!connection.isClosed) this.turnstile.set('down', error as Error)
      // Any other error may pass, but a demoted primary has to be looked up again.
      if (/^READONLY|replica/.test((error as Error).message)) connection.close(error as Error)
    } finally {
      this.isBeating = false
    }
  }

  /** Stops trusting this primary's messages for good, and gives up the lease so that no writer waits for it. */
  async resign(): Promise<void> {
    const { leaseMs, node } = this.settings
    this.hasResigned = true
    this.endWatch('closed')
    const rollKey = leaseMs > 0 && this.turnstile.state === 'up' && this.ownKey('roll')
    if (rollKey) await this.call({ command: 'ZREM', keys: [rollKey], args: [node] }).catch(ignore)
  }

  close(): void {
    clearInterval(this.timer)
    this.onSubscribed()
    this.turnstile.set('down', new Error('the connection was closed'))
    this.dialer.stop()
    this.connection = undefined
    this.subscriber.close()
    this.sentinelCheck?.close()
  }

  private async adopt(connection: Connection, info: Info): Promise<void> {
    await this.recognise(connection, info)
    // What is read before the subscription starts cannot stay in L1, so it is worth a short wait.
    if (this.subscriber.serverId === undefined) {
      const timer = afterSilence(SUBSCRIBER_GRACE_MS, () => this.onSubscribed())
      await new Promise<void>((resolve) => {
        this.onSubscribed = resolve
      })
      clearInterval(timer)
    }
    await this.pulse(connection)
    connection.listener.replied = () => this.pump()
    connection.listener.silent = (error) => {
      this.turnstile.set('down', error)
      connection.abandon(error)
    }
  }

  private async recognise(connection: Connection, info: Info): Promise<void> {
    const { options } = this
    const tls = options.enableTLSForSentinelMode ? options.tls : undefined
    const reign = new Reign(
      info,
      options.sentinels ? { ...options, sentinels: undefined, tls, ...connection.remote } : options,
    )
    if (reign.generation === this.reign?.generation) return
    const previous = this.reign
    this.endWatch('the primary changed')
    this.reign = reign
    await this.listener.crowned(this, connection).catch((error) => {
      this.reign = previous
      throw error
    })
  }

  private async pulse(connection: Connection): Promise<void> {
    const { settings, subscriber } = this
    if (subscriber.serverId !== this.reign.serverId) subscriber.restart('the primary changed')
    else if (this.watch === NO_WATCH && !this.hasResigned) this.startWatch()
    const { watch } = this
    const rollKey = this.hasResigned ? undefined : this.ownKey('roll')
    const pulse = await takePulse(
      connection,
      settings,
      this.reign.serverId,
      subscriber.echo(false),
      rollKey,
      rollKey && this.journalKey,
    )
    assertPrimary(pulse.replication)
    if (pulse.replication.master_replid !== this.reign.replicationId) throw newHistory(connection)
    if (connection.isClosed) return

    this.answeredAt = pulse.sentAt
    this.clock.sample(pulse.redisTime, pulse.sentAt, pulse.receivedAt)
    this.reign.mark(pulse.sentAt, Number(pulse.replication.master_repl_offset))
    if (pulse.strongNodes > 0) this.listener.sawStrongNodes()
    this.connection = connection
    this.turnstile.set('up')
    if (pulse.nodes !== undefined) this.listener.sawNodes?.(this, pulse.nodes)
    this.pump()
    void this.sentinelCheck
      ?.isDeposed(connection, this.reign.serverId, pulse.replication)
      .then((isDeposed) => isDeposed && connection.close(new Error('the primary changed')))

    const vouches = watch !== NO_WATCH && !this.territory.isMoving && (rollKey !== undefined || settings.leaseMs === 0)
    void pulse.echoed.then((echoed) => {
      if (!echoed || !vouches || watch !== this.watch) return
      this.confirmedAt = Math.max(this.confirmedAt, pulse.sentAt)
      watch.trustedUntil = Math.max(watch.trustedUntil, pulse.sentAt + settings.trustMs)
      this.listener.changed(this)
    })
  }

  private startWatch(): void {
    this.watch = new Watch(now())
    this.listener.watchStarted()
  }

  private endWatch(reason: string): void {
    if (this.watch === NO_WATCH) return
    // A strong node's next subscription would acknowledge writes whose messages this one missed.
    if (this.settings.leaseMs > 0) this.watch.trustedUntil = Number.NEGATIVE_INFINITY
    this.watch = NO_WATCH
    this.listener.watchEnded(reason)
    this.listener.changed(this)
  }
}

/** Closes a connection whose server began a new history under it, so that the next one starts from a clean slate. */
function newHistory(connection: Connection): Error {
  const error = new Error('the server began a new replication history')
  connection.close(error)
  return error
}
