import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { StaticPropsReads } from '../../../src/adapters/next/static-props.ts'
import { range } from '../../support/reads.ts'

it('lists no tag that only a page with too many has', () => {
  const dir = mkdtempSync(join(tmpdir(), 'tierline-reads-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const [most, tooMany] = [range(1000).map((id) => `most:${id}`), range(1000).map((id) => `all:${id}`)]
  const lines = [
    ['/list/[id]', ['id'], 1, most],
    ['/list/[id]', ['id'], 2, [...tooMany, 'most:0']],
    ['*', [], 0, ['menu']],
  ]
  mkdirSync(join(dir, 'pages'))
  writeFileSync(join(dir, 'pages/tierline-reads-v1.jsonl'), lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  expect(new StaticPropsReads(dir, {}).tags).toEqual([...most, 'menu'])
})
