import { writeFile } from 'node:fs/promises'
import { Session } from 'node:inspector/promises'

/** Starts a CPU profile. The result writes it, with only the samples taken within `spans`. */
export async function startProfile(): Promise<(path: string, spans: [number, number][]) => Promise<void>> {
  const session = new Session()
  session.connect()
  await session.post('Profiler.enable')
  await session.post('Profiler.setSamplingInterval', { interval: 250 })
  await session.post('Profiler.start')
  return async (path, spans) => {
    const { profile } = await session.post('Profiler.stop')
    const { samples = [], timeDeltas = [], startTime } = profile
    let at = startTime
    const timed = timeDeltas.map((delta) => {
      at += delta
      return spans.some(([start, end]) => at >= start && at <= end)
    })
    profile.samples = samples.filter((_, index) => timed[index])
    profile.timeDeltas = timeDeltas.filter((_, index) => timed[index])
    profile.endTime = profile.timeDeltas.reduce((sum, delta) => sum + delta, startTime)
    for (const node of profile.nodes) node.hitCount = undefined
    await writeFile(path, JSON.stringify(profile))
  }
}
