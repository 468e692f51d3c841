import type { FastifyInstance } from 'fastify'
import { DRILLS, findDrill } from '../drills/catalog.ts'
import type { Drill } from '../drills/drill.ts'
import type { DrillRunner } from '../drills/runner.ts'

/** A drill, as the page lists it. */
export type DrillSummary = Pick<Drill, 'name' | 'title' | 'story'>

/** Lists the drills and runs them, for the page and the terminal alike. */
export function serveDrills(app: FastifyInstance, runner: DrillRunner): void {
  app.get('/api/drills', (): DrillSummary[] => DRILLS.map(({ name, title, story }) => ({ name, title, story })))
  app.post<{ Params: { name: string } }>('/api/drills/:name', ({ params }) => runner.run(findDrill(params.name)))
}
