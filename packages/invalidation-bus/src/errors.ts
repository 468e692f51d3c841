/** What went wrong, for programs. The message says it for people. */
export type BusErrorCode = 'INVALID_OPTION' | 'INVALID_KEY' | 'REDIS_UNAVAILABLE' | 'INVALIDATION_PENDING' | 'CLOSED'

/** Every error that the bus raises. */
export class BusError extends Error {
  override readonly name = 'BusError'
  /** The kind of failure. */
  readonly code: BusErrorCode

  constructor(code: BusErrorCode, message: string, cause?: unknown) {
    super(message, cause === undefined ? undefined : { cause })
    this.code = code
  }
}

export function ignore(): void {}
