import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { key } from '../../index.ts'
import type { CacheControl } from './types.ts'

/** The form of an id that Next drew for one build. */
const RANDOM_ID = /^[\w-]{21}$/

/** Next's `prerender-manifest.json`. */
export interface Manifest {
  readonly routes: Record<
    string,
    { initialRevalidateSeconds?: CacheControl['revalidate']; initialExpireSeconds?: number; srcRoute?: string }
  >
  readonly dynamicRoutes: Record<
    string,
    { fallback?: unknown; fallbackRevalidate?: CacheControl['revalidate']; fallbackExpire?: number }
  >
  readonly notFoundRoutes: string[]
  /** What `res.revalidate` sends in its header. */
  readonly preview: { previewModeId?: string }
}

/** What the handler needs to know of the build that it serves. */
export interface Build {
  readonly id: string
  /** Next writes the id before it renders the first page. */
  readonly beganAt: number
  readonly manifest: Manifest
  /** Each page of the Pages Router has a path under each of them. */
  readonly locales: readonly string[]
}

let codeHash = ''

/** Tells apart builds that were given one id. It is empty if Next drew the id, and until `readBuild` has run. */
export const servedCode = (): string => codeHash

/** `serverDistDir` is `.next/server`. */
export function readBuild(serverDistDir: string): Build {
  const idFile = join(serverDistDir, '../BUILD_ID')
  const id = readFileSync(idFile, 'utf8').trim()
  const readJson = (name: string) => JSON.parse(readFileSync(join(serverDistDir, '..', name), 'utf8'))
  codeHash = RANDOM_ID.test(id) ? '' : hashCode(serverDistDir)
  return {
    // With a `deploymentId`, Next 16 gives every build the same id.
    id: key(id + codeHash, process.env.NEXT_DEPLOYMENT_ID ?? ''),
    beganAt: statSync(idFile).mtimeMs,
    manifest: readJson('prerender-manifest.json'),
    locales: readJson('routes-manifest.json').i18n?.locales ?? [],
  }
}

/** The server's scripts also name the browser's scripts and styles, by their hashes. */
function hashCode(serverDistDir: string): string {
  const scripts = readdirSync(serverDistDir, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile() && file.name.endsWith('.js'))
    .map((file) => join(file.parentPath, file.name))
  const hash = createHash('sha256')
  for (const script of scripts.sort()) hash.update(readFileSync(script))
  return `.${hash.digest('base64url').slice(0, 16)}`
}
