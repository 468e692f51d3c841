import { mean } from 'simple-statistics'
import { fork, withCleanup } from '../fork.ts'
import { deploy, footprint } from '../redis.ts'
import { megabytes, table, whole } from '../report.ts'

interface SoakOptions {
  minutes: number
  /** Operations a second. */
  rate: number
}

const SAMPLES = 30
const FLAT_WITHIN = 0.05
const MEASURES = [
  ['heap', 'Heap after GC', megabytes],
  ['keys', 'Keys in Redis', whole],
  ['bytes', 'Memory of Redis', megabytes],
] as const

/** The means of the middle and last thirds of a series. The first is left out, as caches are still filling. */
export function trend(series: number[]): { middle: number; last: number; isFlat: boolean } {
  const third = Math.floor(series.length / 3)
  const [middle, last] = [mean(series.slice(-2 * third, -third)), mean(series.slice(-third))]
  return { middle, last, isFlat: last <= middle * (1 + FLAT_WITHIN) }
}

/** Two nodes under a steady mix of every kind of call, to show whether anything grows without end. */
export function soak({ minutes, rate }: SoakOptions): Promise<string> {
  return withCleanup(async (defer) => {
    const { settings } = await deploy(defer)
    const child = await fork(new URL('soak.child.ts', import.meta.url), defer)
    await child.request('open', settings)
    const samples: Record<'operations' | 'heap' | 'keys' | 'bytes', number>[] = []
    while (samples.length < SAMPLES) {
      const played = await child.request<{ operations: number; heap: number }>(
        'play',
        (minutes * 60_000) / SAMPLES,
        rate,
      )
      const sample = { ...played, ...(await footprint(settings)) }
      samples.push(sample)
      console.error(
        `${samples.length}/${SAMPLES} ${MEASURES.map(([field, title, show]) => `${title}: ${show(sample[field])}`).join(', ')}`,
      )
    }
    const rows = MEASURES.map(([field, title, show]) => {
      const { middle, last, isFlat } = trend(samples.map((sample) => sample[field]))
      return [
        title,
        show(middle),
        show(last),
        `${((last / middle - 1) * 100).toFixed(1)}%`,
        isFlat ? 'flat' : '**grows**',
      ]
    })
    return [
      table(['Mean', 'Middle third', 'Last third', 'Change', 'Result'], rows),
      `${whole(samples[SAMPLES - 1].operations)} operations on two nodes in ${minutes} minutes. Flat is growth of at most ${FLAT_WITHIN * 100}%. Entries live up to 20 s and bookkeeping longer, so a run of a few minutes is still filling.`,
    ].join('\n\n')
  })
}
