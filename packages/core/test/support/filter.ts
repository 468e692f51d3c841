import type { BloomOptions, Key, Namespace } from '@tierline/core'
import { waitFor } from '@tierline/testkit'
import { range, trace } from './reads.ts'

/** Whether a read of the key gets past the Bloom filter. It leaves nothing cached. */
export async function passes(shops: Namespace, key: Key): Promise<boolean> {
  const [, tier] = await trace(shops, key, (_key, context) => context.skipCache())
  return tier !== 'rejected'
}

/** Waits until each node's filter is in use. */
export async function filtering(...nodes: Namespace[]): Promise<void> {
  for (const node of nodes) await waitFor(async () => !(await passes(node, 'no such key')), { message: 'the filter' })
}

/** Opens 'shop' with a filter so roomy that no key passes by chance. By default the keys 0 to 99 exist. */
export function openFiltered(cache: Namespace, bloom: Partial<BloomOptions> = {}): Namespace {
  return cache.namespace('shop', { bloom: { capacity: 10_000, errorRate: 1e-6, source: () => range(100), ...bloom } })
}
