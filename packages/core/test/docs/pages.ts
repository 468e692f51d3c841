import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '../../../..')

const inFolder = (folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name))

/** Every Markdown page, relative to the repository. */
export const PAGES = [
  ...inFolder('.'),
  ...inFolder('docs'),
  ...inFolder('packages').map((folder) => join(folder, 'README.md')),
].filter((path) => path.endsWith('.md') && existsSync(join(ROOT, path)))

export const read = (page) => readFileSync(join(ROOT, page), 'utf8')

/** A page's code blocks in one language, each with the line of its opening fence. */
export function blocksOf(page, language) {
  const text = read(page)
  const fences = text.matchAll(new RegExp(`^( *)\`\`\`(?:${language})\\n(.*?)^\\1\`\`\``, 'gms'))
  return Array.from(fences, ({ 2: code, index }) => ({ code, line: text.slice(0, index).split('\n').length }))
}
