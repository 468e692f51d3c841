import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

test('the compiler agrees with types.check.ts: results are read-only, and typed by their namespace', () => {
  const compiler = createRequire(import.meta.url).resolve('typescript/lib/tsc.js')
  const project = fileURLToPath(new URL('tsconfig.types.json', import.meta.url))
  const { stdout, status } = spawnSync(process.execPath, [compiler, '--project', project], { encoding: 'utf8' })
  expect([stdout, status]).toEqual(['', 0])
}, 120_000)
