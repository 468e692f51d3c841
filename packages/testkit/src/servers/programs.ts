import { spawnSync } from 'node:child_process'
import { accessSync, constants } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

const ROOT = fileURLToPath(new URL('../../../../', import.meta.url))

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** The path of the first of these programs that is on PATH, in the repository's `.tools/bin` or in `/usr/sbin`. */
export function findProgram(...names: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), join(ROOT, '.tools/bin'), '/usr/sbin']
  return names
    .flatMap((name) => (name.includes('/') ? [resolve(name)] : folders.map((folder) => join(folder, name))))
    .find(isExecutable)
}

/** The path of `valkey-server`, for the `binary` option. Throws if there is none. */
export function findValkey(): string {
  const path = findProgram('valkey-server')
  if (!path) throw new Error('valkey-server was not found. Put it on PATH, or run scripts/test, which installs it.')
  return path
}

/** Where a server comes from: a program on this machine, or a container image. */
export type ServerSource = { binary: string } | { image: string }

/** Finds a server: the one asked for, else one on PATH, else a container, else one from the package manager. */
export function findServer(asked = process.env.TIERLINE_REDIS_SERVER): ServerSource {
  if (asked) {
    const binary = findProgram(asked)
    if (binary) return { binary }
    throw new Error(`"${asked}" is not a program. Check TIERLINE_REDIS_SERVER, or the binary option.`)
  }
  const onPath = (): string | undefined => findProgram('redis-server', 'valkey-server')
  if (!onPath()) {
    if (spawnSync('docker', ['info'], { stdio: 'ignore', timeout: 10_000 }).status === 0) return { image: 'redis:7.4' }
    spawnSync('sh', [join(ROOT, 'scripts/lib/install'), 'redis-server'], { stdio: ['inherit', 2, 2] })
  }
  const binary = onPath()
  if (binary) return { binary }
  throw new Error('No Redis server was found. Put redis-server or valkey-server on PATH, or start Docker.')
}
