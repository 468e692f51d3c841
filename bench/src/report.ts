import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { arch, availableParallelism, cpus, loadavg, totalmem, type } from 'node:os'
import { findProgram } from '@tierline/testkit'
import { markdownTable } from 'markdown-table'

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })
const PLAIN = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 })

/** `1234567` is `1.23M`. */
export const compact = (value: number): string => COMPACT.format(value).replace('K', 'k')
/** Three significant digits. */
export const figure = (value: number): string => PLAIN.format(value)
export const whole = (value: number): string => Math.round(value).toLocaleString('en')
export const megabytes = (bytes: number): string => `${figure(bytes / 1e6)} MB`
export const times = (ratio: number): string => `${ratio.toFixed(2)}x`
export const verdict = (met: boolean): string => (met ? 'met' : '**short**')

/** A Markdown table whose first column is text, and the others figures. */
export function table(head: string[], rows: string[][]): string {
  return markdownTable([head, ...rows], { align: head.map((_, column) => (column === 0 ? 'l' : 'r')) })
}

/** The hardware, how busy it is, and the versions of Node, Redis and these packages. */
export function describeMachine(packages: string[]): string {
  const versions = packages.map((name) => {
    const manifest = readFileSync(new URL(`../node_modules/${name}/package.json`, import.meta.url), 'utf8')
    return `${name} ${JSON.parse(manifest).version}`
  })
  const server = findProgram('redis-server') ?? findProgram('valkey-server')
  const redis = server ? execFileSync(server, ['--version'], { encoding: 'utf8' }) : 'Redis in a container'
  const model = cpus()[0]?.model.replace(/^unknown$/, '')
  return [
    `${availableParallelism()} cores${model ? ` of ${model}` : ''}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${arch()}, load ${loadavg()[0].toFixed(1)} at the start.`,
    `Node ${process.versions.node}, ${redis.replace(/ server v=(\S+).*/s, ' $1')} on loopback, ${versions.join(', ')}.`,
  ].join('\n')
}
