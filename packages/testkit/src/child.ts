import { type ChildProcess, fork } from 'node:child_process'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { adopt } from './reaper.ts'

interface Request {
  id: number
  method: string
  args: unknown[]
}

interface Reply {
  id: number
  value?: unknown
  error?: { message: string; code?: unknown; stack?: string }
}

const SERVING = 0

/** A forked process that called `serve`. */
export interface ChildNode {
  readonly pid: number
  readonly process: ChildProcess
  /** Resolves once the process has ended. */
  readonly exited: Promise<void>
  /** Calls one of its handlers. Rejects with the handler's error (`message` and `code`), or if the process ends. */
  request<T = unknown>(method: string, ...args: unknown[]): Promise<T>
  /** SIGKILL. Resolves once it is gone. */
  kill(): Promise<void>
  /** SIGSTOP. */
  freeze(): void
  /** SIGCONT. */
  thaw(): void
}

export interface ForkOptions {
  args?: string[]
  /** Added to this process's environment. */
  env?: Record<string, string>
  execArgv?: string[]
}

/** Forks a script (TypeScript too), and resolves once it has called `serve`. It dies with this process. */
export async function forkNode(script: string | URL, options: ForkOptions = {}): Promise<ChildNode> {
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href
  const loader = String(script).endsWith('.ts') ? ['--import', tsx] : []
  const child = fork(script, options.args ?? [], {
    execArgv: [...loader, ...(options.execArgv ?? [])],
    env: { ...process.env, ...options.env },
    serialization: 'advanced',
  })
  const waiting = new Map<number, (reply: Reply) => void>()
  const fail = (id: number): void => waiting.get(id)?.({ id, error: { message: `The process of ${script} has ended` } })
  const exited = adopt(child).then(() => [...waiting.keys()].forEach(fail))
  const replyTo = <T>(id: number): Promise<T> =>
    new Promise((resolve, reject) => {
      waiting.set(id, ({ value, error }) => {
        waiting.delete(id)
        if (error) reject(Object.assign(new Error(), error))
        else resolve(value as T)
      })
    })
  child.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply))
  await replyTo(SERVING)

  let lastId = SERVING
  return {
    pid: child.pid as number,
    process: child,
    exited,
    request<T>(method: string, ...args: unknown[]) {
      const id = ++lastId
      const reply = replyTo<T>(id)
      child.send({ id, method, args } satisfies Request, (error) => error && fail(id))
      return reply
    },
    kill() {
      child.kill('SIGKILL')
      return exited
    },
    freeze: () => void child.kill('SIGSTOP'),
    thaw: () => void child.kill('SIGCONT'),
  }
}

/** In a process started by `forkNode`: answers the parent's requests. `process.disconnect()` ends that. */
export function serve(handlers: Record<string, (...args: never[]) => unknown>): void {
  const send = (reply: Reply): void => void (process.connected && process.send?.(reply))
  process.on('message', async ({ id, method, args }: Request) => {
    try {
      if (!Object.hasOwn(handlers, method)) throw new Error(`The child has no handler named ${method}`)
      send({ id, value: await handlers[method](...(args as never[])) })
    } catch (thrown) {
      const error: NodeJS.ErrnoException = thrown instanceof Error ? thrown : new Error(String(thrown))
      send({ id, error: { message: error.message, code: error.code, stack: error.stack } })
    }
  })
  send({ id: SERVING })
}
