import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'

/**
 * Runs `command` when this process ends, even by SIGKILL, unless the returned function is called first.
 * A shell waits on a pipe that only this process holds: a line dismisses it, and end of file sets it off.
 */
export function whenOrphaned(...command: string[]): () => void {
  const shell = spawn('sh', ['-c', 'read line || "$@"', 'sh', ...command], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  shell.unref()
  const pipe = shell.stdin as Socket
  pipe.unref()
  pipe.on('error', () => {})
  return () => void pipe.end('\n')
}

/** Makes sure that `child` does not outlive this process, even when frozen. Resolves once it has ended. */
export function adopt(child: ChildProcess): Promise<void> {
  const dismiss = child.pid === undefined ? undefined : whenOrphaned('kill', '-9', String(child.pid))
  return new Promise<void>((resolve) => {
    child.once('exit', () => resolve())
    child.on('error', () => child.pid === undefined && resolve())
  }).then(dismiss)
}
