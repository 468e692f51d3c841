import { createCache } from '@tierline/core'
import { startProxy, startSentinel, waitFor } from '@tierline/testkit'
import { pino } from 'pino'
import { expect, it, onTestFinished } from 'vitest'
import { owned } from './stage.ts'

// One attempt to connect has time for only a few silent Sentinels. The next must go on from where that one stopped.
it('gets past Sentinels that never answer', async () => {
  const { options, sentinels } = await owned(startSentinel())
  const silent = await Promise.all([0, 1, 2, 3].map(() => owned(startProxy(sentinels[0].port))))
  for (const proxy of silent) proxy.stall()
  const addresses = silent.map(({ port }) => ({ host: '127.0.0.1', port }))

  const redis = { ...options, sentinels: [...addresses, ...options.sentinels] }
  const node = createCache({ redis, prefix: 'app', logger: pino({ level: 'silent' }) })
  onTestFinished(async () => void (await node.close()))
  await waitFor(() => node.health().bus === 'confirmed', { timeout: 15_000 })
  expect(node.health().redis).toBe('up')
})
