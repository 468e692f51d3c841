export type Binary = ArrayBuffer | ArrayBufferView

/** The order is part of the stored format: only ever append. */
export const BINARY_TYPES: readonly { readonly name: string; readonly prototype: object }[] = [
  Buffer,
  ArrayBuffer,
  DataView,
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
  BigUint64Array,
  BigInt64Array,
]

/** Copies to memory of its own. A pooled Buffer would pin its neighbours, and expose them through `.buffer`. */
export function copyBytes(value: Binary): Uint8Array {
  const bytes = ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value)
  return bytes.slice()
}

/** Presents `bytes`, which must fill their ArrayBuffer, as the type at `index` in `BINARY_TYPES`. */
export function viewBytes(bytes: Uint8Array, index: number): Binary {
  const memory = bytes.buffer as ArrayBuffer
  const type: unknown = BINARY_TYPES[index]
  if (type === Buffer) return Buffer.from(memory)
  return type === ArrayBuffer ? memory : new (type as new (memory: ArrayBuffer) => ArrayBufferView)(memory)
}
