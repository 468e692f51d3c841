import { measureAlone } from '../redis.ts'
import { figure, megabytes, table, verdict, whole } from '../report.ts'

interface ShieldOptions {
  /** Keys in the Bloom filter. */
  keys: number
  /** Missing keys asked for, with the filter and without. */
  flood: number
}

type Filter = Record<'buildMs' | 'processBytes' | 'redisBytes' | 'falsePositives', number>
type Flood = Record<'leftKeys' | 'leftBytes' | 'hot' | 'kept', number>

const CHILD = new URL('shield.child.ts', import.meta.url)
const ERROR_RATE = 0.001
const MOST_FALSE_POSITIVES = ERROR_RATE * 1.5
const MOST_BYTES_PER_KEY = 2
/** Each node's limit on "not found" entries in Redis. */
const MOST_LEFT = 10_000
const LEAST_KEPT = 0.99

const percent = (share: number): string => `${figure(share * 100)}%`
const atMost = (value: number, limit: number, show: (value: number) => string): string[] => [
  show(value),
  `at most ${show(limit)}`,
  verdict(value <= limit),
]

/** What keys that do not exist cost, with a Bloom filter and without. */
export async function shield({ keys, flood }: ShieldOptions): Promise<string> {
  const filter = await measureAlone<Filter>(CHILD, 'filter', keys, ERROR_RATE, flood)
  const { leftKeys, leftBytes, hot, kept } = await measureAlone<Flood>(CHILD, 'flood', flood)
  const columns = ['Measured', 'Target', 'Result']
  return [
    table(
      [`A Bloom filter of ${whole(keys)} keys at ${percent(ERROR_RATE)}`, ...columns],
      [
        ['Size in Redis', ...atMost(filter.redisBytes, keys * MOST_BYTES_PER_KEY, megabytes)],
        ['Size in each process', ...atMost(filter.processBytes, keys * MOST_BYTES_PER_KEY, megabytes)],
        [`False positives in ${whole(flood)}`, ...atMost(filter.falsePositives, MOST_FALSE_POSITIVES, percent)],
        ['Build, until the first key is refused', `${figure(filter.buildMs / 1000)} s`],
      ],
    ),
    table(
      [`A flood of ${whole(flood)} missing keys, with no filter`, ...columns],
      [
        ['Entries left in Redis', ...atMost(leftKeys, MOST_LEFT, whole)],
        ['Memory left in Redis', megabytes(leftBytes)],
        [
          `Hot keys kept in L1, of ${whole(hot)}`,
          whole(kept),
          `at least ${percent(LEAST_KEPT)}`,
          verdict(kept >= hot * LEAST_KEPT),
        ],
      ],
    ),
  ].join('\n\n')
}
