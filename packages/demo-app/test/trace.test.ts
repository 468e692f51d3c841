import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, expect, test } from 'vitest'
import { readTrace } from '../src/replay/trace.ts'

const dir = mkdtempSync(join(tmpdir(), 'tierline-trace-'))
afterAll(() => rmSync(dir, { recursive: true }))

function file(name, content) {
  writeFileSync(join(dir, name), content)
  return join(dir, name)
}

const KEYS = ['0', '-2013265408', "/p?q='; --", '0', '店 🙂', '00', '__proto__', '店 🙂']

test.each([
  ['clean.txt', `${KEYS.join('\n')}\n`],
  ['no-last-newline.txt', KEYS.join('\n')],
  ['crlf.txt', KEYS.join('\r\n')],
  ['cr.txt', KEYS.join('\r')],
  ['bom.txt', `\uFEFF${KEYS.join('\n')}`],
  ['blank-lines.txt', `\n${KEYS.join(' \n\t\n\n')}\n\n`],
  ['packed.txt.gz', gzipSync(KEYS.join('\n'))],
  ['ALL.GZ', gzipSync(`\uFEFF${KEYS.join('\r\n\r\n')}`)],
])('reads %s', async (name, content) => {
  expect(await readTrace(file(name, content))).toEqual([1, 2, 3, 1, 4, 5, 6, 4])
})

test('a key that spans two chunks of the file stays whole', async () => {
  expect(await readTrace(file('long.txt', '店🙂店\n'.repeat(50_000)))).toEqual(Array(50_000).fill(1))
})

test.each([
  ['empty.txt', '\n \n', /has no keys/],
  ['cut-short.gz', gzipSync(KEYS.join('\n')).subarray(0, 20), /unexpected end of file/],
  ['misnamed.txt', gzipSync('1\n'), /not valid.*named \*\.gz/],
  ['one-line.txt', 'x'.repeat(200_000), /a line is over 65,536/],
  ['huge.gz', gzipSync('1\n'.repeat(2_000_001)), /more than 2,000,000 keys/],
])('refuses %s, and says why', async (name, content, reason) => {
  await expect(readTrace(file(name, content))).rejects.toThrow(reason)
})
