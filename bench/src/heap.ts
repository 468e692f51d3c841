import { setImmediate } from 'node:timers/promises'

/** Bytes that this process keeps alive, on the heap and in buffers. It needs `--expose-gc`, which `fork` passes. */
export async function liveBytes(): Promise<number> {
  // Buffers are freed a turn after their owners.
  for (let pass = 0; pass < 2; pass++) {
    ;(globalThis.gc as () => void)()
    await setImmediate()
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}
