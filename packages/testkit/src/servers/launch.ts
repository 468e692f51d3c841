import { spawn } from 'node:child_process'
import { adopt } from '../reaper.ts'
import { HOST } from '../settings.ts'
import type { ServerSource } from './programs.ts'

/** One run of a server, as a process or a container. */
export interface Running {
  /** Undefined in a container. */
  pid: number | undefined
  signal(name: 'SIGSTOP' | 'SIGCONT'): Promise<void>
  kill(): Promise<void>
}

export interface Launch {
  args: string[]
  dir: string
  port: number
  /** Whether other servers must reach it at the same loopback address as clients do. */
  hasPeers: boolean
}

const READY = /Ready to accept connections|\+monitor master/

/** Starts a server, and resolves once its own log says that it is listening. */
export function launch(source: ServerSource, plan: Launch): Promise<Running> {
  return 'binary' in source ? launchProcess(source.binary, plan) : launchContainer(source.image, plan)
}

async function launchProcess(binary: string, { args, dir }: Launch): Promise<Running> {
  const child = spawn(binary, [...args, '--bind', HOST], { cwd: dir, stdio: ['ignore', 'pipe', 'pipe'] })
  const exited = adopt(child)
  let log = ''
  await new Promise<void>((resolve, reject) => {
    const read = (text: string): void => {
      log = (log + text).slice(-4_000)
      if (READY.test(log)) resolve()
    }
    child.stdout.setEncoding('utf8').on('data', read)
    child.stderr.setEncoding('utf8').on('data', read)
    child.once('error', reject).once('close', () => reject(new Error(`${binary} did not start:\n${log}`)))
  })
  return {
    pid: child.pid,
    signal: async (name) => void child.kill(name),
    kill() {
      child.kill('SIGKILL')
      return exited
    },
  }
}

async function launchContainer(image: string, { args, dir, port, hasPeers }: Launch): Promise<Running> {
  const { GenericContainer, Wait, getContainerRuntimeClient } = await import('testcontainers')
  class LoopbackContainer extends GenericContainer {
    publish(): this {
      this.withExposedPorts({ container: port, host: port })
      this.hostConfig.PortBindings = { [`${port}/tcp`]: [{ HostIp: HOST, HostPort: String(port) }] }
      return this
    }
  }
  const container = new LoopbackContainer(image)
    .withCommand(['redis-server', ...args, '--bind', hasPeers ? HOST : '0.0.0.0', '--protected-mode', 'no'])
    .withBindMounts([{ source: dir, target: dir }])
    .withWorkingDir(dir)
    .withUser(`${process.getuid?.()}:${process.getgid?.()}`)
    .withWaitStrategy(Wait.forLogMessage(READY))
  const started = await (hasPeers ? container.withNetworkMode('host') : container.publish()).start()
  const handle = (await getContainerRuntimeClient()).container.getById(started.getId())
  return {
    pid: undefined,
    signal: (signal) => handle.kill({ signal }),
    kill: () => handle.remove({ force: true }),
  }
}
