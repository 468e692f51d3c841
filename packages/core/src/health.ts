import type { BusHealth } from '@tierline/invalidation-bus/engine'
import type { Health } from './api/events.ts'

const IN_PROCESS = {
  redis: 'none',
  bus: 'none',
  heartbeatAgeMs: 0,
  pendingInvalidations: 0,
  malformedMessages: 0,
} as const

export function describeHealth(bus: BusHealth | undefined, isClosed: boolean): Health {
  const isWell = bus === undefined || (bus.redis === 'up' && bus.bus === 'confirmed' && bus.pendingInvalidations === 0)
  return {
    status: isClosed ? 'closed' : isWell ? 'ok' : 'degraded',
    breaker: bus?.redis === 'down' ? 'open' : 'closed',
    ...(bus ?? IN_PROCESS),
  }
}
