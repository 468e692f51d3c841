import { type RedisSettings, serve } from '@tierline/testkit'
import type { Setting } from '../entrants/entrant.ts'
import { ENTRANTS, type EntrantName } from '../entrants/index.ts'
import { startProfile } from './profile.ts'
import { type Round, Stage } from './stage.ts'
import { Stopwatch } from './stopwatch.ts'
import { SUITES, type SuiteName } from './suites.ts'

// tsx turns source maps on, which would slow any entrant that makes an Error.
process.setSourceMapsEnabled(false)

let stopwatch: Stopwatch
let round: Round
let writeProfile: Awaited<ReturnType<typeof startProfile>>

serve({
  async prepare(suite: SuiteName, name: string, entrant: EntrantName, setting: Setting, redis: RedisSettings) {
    const workload = SUITES[suite][name]
    const { open } = await ENTRANTS[entrant].load()
    stopwatch = await Stopwatch.open(redis)
    round = await workload.script(new Stage(workload, stopwatch, (spec) => open({ ...spec, redis }, setting)))
  },
  async round(ms: number) {
    stopwatch.reset()
    await round(ms)
    return stopwatch.usage
  },
  async startProfile() {
    writeProfile = await startProfile()
  },
  writeProfile: (path: string) => writeProfile(path, stopwatch.spans),
})
