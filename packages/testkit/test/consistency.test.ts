import { expect, test } from 'vitest'
import { report } from '../src/consistency/report.ts'
import { runRound } from '../src/consistency/round.ts'

const ROUND = { topology: 'single', mode: 'bounded', lag: 0, seed: 1, operations: 10_000, rate: 10_000 } as const
const TIMEOUT = 120_000

test.each([
  { topology: 'single', mode: 'bounded', lag: 200, faults: 13 },
  { topology: 'sentinel', mode: 'bounded', lag: 0, faults: 15 },
  { topology: 'cluster', mode: 'strong', lag: 0, faults: 16 },
] as const)(
  'no guarantee breaks on $topology in $mode mode',
  async (round) => {
    const result = await runRound({ ...ROUND, ...round })
    expect([result.violations, result.errors], report(result)).toEqual([{}, {}])
    // A cache that stored nothing would be consistent too.
    expect(Object.keys(result.tiers)).toEqual(expect.arrayContaining(['l1', 'l2', 'origin', 'stale']))
  },
  TIMEOUT,
)

test.each([
  { subject: 'cache-aside', faults: 0, guarantee: 'G2' },
  { subject: 'broken-fence', faults: 0, operations: 25_000, guarantee: 'G1' },
  { subject: 'broken-heartbeat', faults: 6, only: ['silent subscriber'], guarantee: 'G3' },
] as const)(
  'the checker catches $subject breaking $guarantee',
  async ({ guarantee, ...round }) => {
    const result = await runRound({ ...ROUND, ...round })
    expect(result.errors).toEqual({})
    expect(report(result)).toMatch(new RegExp(`^${guarantee} broken on .*\\n(.* ms .*\\n){5,}`, 'm'))
  },
  TIMEOUT,
)
