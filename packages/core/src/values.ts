import type { CacheableType } from './api/values.ts'
import { Codec, type Snapshot } from './codec/codec.ts'
import { TierlineError } from './errors.ts'

/** No value encodes to more than this many times its weight. */
const MOST_BYTES_PER_WEIGHT = 4
const NO_BYTES = new Uint8Array(0)

export const isFound = (value: unknown): boolean => value !== null && value !== undefined

/** Holds a value as it is. */
export const bare = (value: unknown): Snapshot => ({ value, weight: 0, share: undefined })

/** A namespace's codec, with its limit on size and its way with "not found". */
export class Values {
  readonly codec: Codec
  private roomyCodec: Codec | undefined

  constructor(
    readonly types: readonly CacheableType[],
    readonly maxBytes: number,
  ) {
    this.codec = new Codec(types, maxBytes)
  }

  capture(value: unknown): Snapshot {
    return isFound(value) ? this.codec.capture(value) : bare(value)
  }

  /** For a value that is handed out but not stored: its readers are kept apart if that can be done. */
  captureUncached(value: unknown): Snapshot {
    this.roomyCodec ??= new Codec(this.types, Math.max(this.maxBytes, 2 ** 28))
    try {
      return this.roomyCodec.capture(value)
    } catch {
      return bare(value)
    }
  }

  /** Valid until the next call. Throws `VALUE_TOO_LARGE`. */
  encode(snapshot: Snapshot): Uint8Array {
    const bytes = isFound(snapshot.value) ? this.codec.encode(snapshot) : NO_BYTES
    if (bytes.length <= this.maxBytes) return bytes
    const message = `The value takes ${bytes.length} bytes, over maxValueBytes (${this.maxBytes}). Cache less of it, or raise the limit.`
    throw new TierlineError('VALUE_TOO_LARGE', message)
  }

  /** The same limit, for a value that stays in the process. */
  checkSize(snapshot: Snapshot): void {
    if (snapshot.weight * MOST_BYTES_PER_WEIGHT > this.maxBytes) this.encode(snapshot)
  }
}
