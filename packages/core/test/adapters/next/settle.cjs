// Loaded into each server. Next hands its background work to the platform's `waitUntil`, so the tests can wait for it.
const pending = new Set()

function waitUntil(promise) {
  const done = promise.then(
    () => pending.delete(done),
    () => pending.delete(done),
  )
  pending.add(done)
}

const followed = new WeakSet()

/** Next 16.3 does not hand over a store that begins inside `<Suspense>`, after the shell. */
function followStores(handler) {
  if (handler?.set === undefined || followed.has(handler)) return
  followed.add(handler)
  const { set } = handler
  handler.set = function (...args) {
    const storing = set.apply(this, args)
    waitUntil(storing)
    return storing
  }
}

globalThis[Symbol.for('@next/request-context')] = {
  get() {
    followStores(globalThis.__incrementalCache?.cacheHandler?.constructor.prototype)
    globalThis[Symbol.for('@next/cache-handlers-map')]?.forEach(followStores)
    return { waitUntil }
  },
}
process.on('message', async (id) => {
  do await Promise.all([...pending, new Promise(setImmediate)])
  while (pending.size > 0)
  process.send({ settled: id })
})
