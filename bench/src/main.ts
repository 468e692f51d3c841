import { resolve } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import { ENTRANT_NAMES } from './entrants/index.ts'
import { describeMachine } from './report.ts'
import { runSuite } from './throughput/run.ts'
import { SUITES, type SuiteName } from './throughput/suites.ts'

const OURS = ['@tierline/core', 'ioredis']

function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text)
  throw new InvalidArgumentError('It must be a number above 0.')
}

function count(text: string): number {
  if (Number.isInteger(positive(text))) return Number(text)
  throw new InvalidArgumentError('It must be a whole number.')
}

function someOf(names: string[]): (list: string) => string[] {
  return (list) => {
    const unknown = list.split(',').find((name) => !names.includes(name))
    if (unknown === undefined) return [...new Set(list.split(','))]
    throw new InvalidArgumentError(`"${unknown}" is not one of ${names.join(', ')}.`)
  }
}

async function print(report: () => Promise<string>, packages = OURS): Promise<void> {
  const machine = describeMachine(packages)
  console.log(`\n${await report()}\n\n${machine}`)
}

const program = new Command('pnpm bench').description('Benchmarks of Tierline as built. Run `pnpm build` first.')

function addSuite(suite: SuiteName, description: string, rounds: number, roundMs: number): void {
  const names = Object.keys(SUITES[suite])
  const peers = suite === 'main' ? ENTRANT_NAMES.slice(1) : ['layered-loader']
  const entrants = ['tierline', ...peers]
  program
    .command(suite, { isDefault: suite === 'main' })
    .description(description)
    .option('-w, --workloads <list>', 'workloads to run, with commas between them', someOf(names), names)
    .option('-e, --entrants <list>', 'entrants to run', someOf(entrants), entrants)
    .option('-r, --rounds <count>', 'timed rounds, after one to warm up', count, rounds)
    .option('-t, --round-ms <ms>', 'length of a round', count, roundMs)
    .option('--cpu-prof <folder>', "write a profile of each entrant's timed work there", (path) => resolve(path))
    .action((options) => print(() => runSuite(suite, options.workloads, options), [...OURS, ...peers]))
}

addSuite('main', 'the nine workloads beside three peers (the default)', 5, 400)
addSuite('breadth', 'other calls, options, topologies and sizes', 3, 200)

await program.parseAsync()
