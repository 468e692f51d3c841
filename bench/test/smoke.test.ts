import { describe, expect, it } from 'vitest'
import { drive } from '../src/drive.ts'
import { latency } from '../src/latency/latency.ts'
import { trend } from '../src/memory/soak.ts'
import { shield } from '../src/shield/shield.ts'
import { race } from '../src/throughput/race.ts'

// Every round checks its own values, tiers and loads, and rejects if one is wrong.
describe('the benchmarks', { timeout: 240_000 }, () => {
  it('race every entrant', async () => {
    const entrants = ['tierline', 'layered-loader', 'bentocache', 'cacheable'] as const
    const scores = await race('main', 'l2-20kb', { rounds: 1, roundMs: 20, entrants: [...entrants] })
    expect(scores.map(({ entrant }) => entrant)).toEqual(entrants)
    for (const score of scores) expect(score.opsPerSecond).toBeGreaterThan(0)
  })

  it('follow writes to other nodes', async () => {
    expect(await latency({ processes: [1], nodes: [3], samples: 10 })).toMatch(/3 nodes, strong +\| +[\d.]+ \|/)
  })

  it('count what a flood leaves', async () => {
    const report = await shield({ keys: 10_000, flood: 2000 })
    expect(report).toMatch(/Entries left in Redis +\| +2,000 \|/)
    expect(report).toMatch(/Hot keys kept in L1, of 5,000 +\| +5,000 \|/)
  })

  it('notice a wrong answer and a leak', async () => {
    const load = { lanes: 2, until: { count: 9 }, call: (step: number) => step, accept: (step: number) => step !== 7 }
    await expect(drive(load)).rejects.toThrow('Operation 7 got a wrong answer')
    expect(trend([1, 5, 10, 10, 10, 10]).isFlat).toBe(true)
    expect(trend([10, 11, 12, 13, 14, 15]).isFlat).toBe(false)
  })
})
