import { execFile } from 'node:child_process'
import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import dockerignore from '@balena/dockerignore'

export const ROOT = fileURLToPath(new URL('../../../../', import.meta.url))

/** Follows the Dockerfile under `dir`, without Docker. Gives the final folder, with the command that runs in it. */
export async function buildImage(dir) {
  const dockerfile = readFileSync(join(ROOT, 'Dockerfile'), 'utf8')
  const [source, app] = [join(dir, 'source'), join(dir, 'app')]
  const rules = dockerignore().add(readFileSync(join(ROOT, '.dockerignore'), 'utf8'))
  cpSync(ROOT, source, { recursive: true, filter: (path) => !rules.ignores(relative(ROOT, path) || 'package.json') })

  // The step that installs pnpm itself is left out: it is on PATH already.
  for (const [, step] of dockerfile.matchAll(/^RUN (pnpm .*)$/gm)) {
    const env = { ...process.env, NODE_ENV: '', npm_config_prefer_offline: 'true' }
    await promisify(execFile)('sh', ['-c', step], { cwd: source, env }).catch((error) => {
      throw new Error(`${step}\n${error.stdout}${error.stderr}`)
    })
  }
  renameSync(join(dir, dockerfile.match(/^COPY --from=build (\S+) \.$/m)[1]), app)
  rmSync(source, { recursive: true })
  return { cwd: app, command: JSON.parse(dockerfile.match(/^CMD (.*)$/m)[1]) }
}
