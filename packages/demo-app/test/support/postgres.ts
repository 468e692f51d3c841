import { execFileSync, spawn } from 'node:child_process'
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { adopt, findProgram, reservePort, waitFor } from '@tierline/testkit'
import pg from 'pg'

const DEBIAN = '/usr/lib/postgresql'
const NOBODY = 65534

/** A real PostgreSQL on a loopback port, with one open connection. */
export async function startPostgres() {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => `${DEBIAN}/${version}/bin/initdb`) : []
  const initdb = findProgram('initdb', ...debian)
  if (!initdb) throw new Error('PostgreSQL was not found. scripts/test installs it.')
  const dir = mkdtempSync(join(tmpdir(), 'tierline-postgres-'))
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined
  if (user) chownSync(dir, NOBODY, NOBODY)
  execFileSync(initdb, ['-D', dir, '-U', 'demo', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'], {
    ...user,
    cwd: dir,
  })

  const { port, release } = await reservePort()
  const postgres = join(dirname(realpathSync(initdb)), 'postgres')
  const server = spawn(postgres, ['-D', dir, '-F', '-h', '127.0.0.1', '-p', String(port), '-k', ''], {
    ...user,
    cwd: dir,
    stdio: 'ignore',
  })
  const exited = adopt(server)
  const url = `postgres://demo@127.0.0.1:${port}/postgres`
  const pool = new pg.Pool({ connectionString: url, max: 1 })
  await waitFor(() => pool.query('SELECT 1'))
  return {
    url,
    rows: async (sql) => (await pool.query(sql)).rows,
    async stop() {
      await pool.on('error', () => {}).end()
      server.kill('SIGQUIT')
      await exited
      rmSync(dir, { recursive: true, force: true })
      release()
    },
  }
}
