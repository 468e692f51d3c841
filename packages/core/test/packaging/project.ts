import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { findProgram } from '@tierline/testkit'

export const ROOT = resolve(import.meta.dirname, '../../../..')
export const CORE = join(ROOT, 'packages/core')
export const BUS = join(ROOT, 'packages/invalidation-bus')

export const manifestOf = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** Runs a program and returns its output. A failure's message has the output too. */
export async function run(cwd: string, command: string, args: string[], env = process.env): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, timeout: 300_000 })).stdout
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`)
  }
}

/** The environment of a machine that has Node, npm, git and a shell, and nothing from this checkout. */
export function plainMachine(folder: string): NodeJS.ProcessEnv {
  mkdirSync(folder)
  symlinkSync(process.execPath, join(folder, 'node'))
  // git's own scripts call the last three.
  for (const name of ['npm', 'git', 'sh', 'basename', 'sed', 'uname']) {
    symlinkSync(findProgram(name) as string, join(folder, name))
  }
  const { NODE_PATH, NODE_ENV, npm_config_user_agent, npm_execpath, ...inherited } = process.env
  return { ...inherited, PATH: folder }
}

/** Commits the working tree to a new repository, so that uncommitted changes are tested too. */
export async function snapshot(folder: string): Promise<string> {
  const files = await run(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file))
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false']
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Snapshot']]) await run(folder, 'git', args)
  return folder
}

const RESOLUTIONS = {
  node16: { module: 'node16', extensions: ['.mts', '.cts'] },
  bundler: { module: 'esnext', extensions: ['.ts'] },
  node10: { module: 'commonjs', extensions: ['.ts'] },
}

/** An empty npm project outside the checkout. */
export class Project {
  constructor(
    readonly folder: string,
    readonly env: NodeJS.ProcessEnv,
  ) {
    mkdirSync(folder)
    writeFileSync(join(folder, 'package.json'), '{ "private": true }')
  }

  async install(...specs: string[]): Promise<void> {
    await run(this.folder, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...specs], this.env)
  }

  has(path: string): boolean {
    return existsSync(join(this.folder, 'node_modules', path))
  }

  /** Compiles programs from `consumers/` under strict settings, with the libraries' own types checked too. */
  async compile(moduleResolution: keyof typeof RESOLUTIONS, consumers: string[]): Promise<string[]> {
    const { module, extensions } = RESOLUTIONS[moduleResolution]
    const folder = join(this.folder, moduleResolution)
    const programs = consumers.flatMap((name) =>
      extensions.map((extension) => {
        cpSync(join(import.meta.dirname, 'consumers', `${name}.ts`), join(folder, name + extension))
        return join(folder, name + extension.replace('ts', 'js'))
      }),
    )
    const compilerOptions = {
      ...{ module, moduleResolution, target: 'es2022', lib: ['es2022'], types: ['node'], ignoreDeprecations: '6.0' },
      ...{ strict: true, skipLibCheck: false, skipDefaultLibCheck: true },
      ...{ experimentalDecorators: true, emitDecoratorMetadata: true },
    }
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }))
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: module === 'esnext' ? 'module' : 'commonjs' }))
    await run(folder, process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')], this.env)
    return programs
  }

  /** Compiles and runs them. Each prints `ok`, and must then exit by itself. */
  async check(resolution: keyof typeof RESOLUTIONS, consumers: string[], redisUrl: string): Promise<string[]> {
    const programs = await this.compile(resolution, consumers)
    return Promise.all(programs.map((file) => run(this.folder, 'node', [file, redisUrl, randomUUID()], this.env)))
  }
}
