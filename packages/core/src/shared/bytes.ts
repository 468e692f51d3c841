/** Larger memory is not kept alive for the sake of its view. */
const LARGEST_KEPT = 64 * 1024

let latest = new DataView<ArrayBufferLike>(new ArrayBuffer(0))
let latestMemory = latest.buffer

/**
 * A view of all the memory that `bytes` is a part of, so positions in it count from `bytes.byteOffset`. It reads and
 * writes numbers several times faster than a Buffer. Neighbours in a reply or in Node's pool share one view.
 */
export function memoryOf({ buffer }: Uint8Array): DataView {
  if (buffer === latestMemory) return latest
  const view = new DataView(buffer)
  if (buffer.byteLength <= LARGEST_KEPT) {
    latest = view
    latestMemory = buffer
  }
  return view
}
