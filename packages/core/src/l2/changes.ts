/* Turns the cache's writes into changes of Redis keys, which the bus sends, announces and retries. */
import type { CallContext, Change, ChangeScript } from '@tierline/invalidation-bus/engine'
import { type Compressor, isWorthCompressing } from './compression.ts'
import type { Draft, Mutation, Write } from './l2.ts'
import { type Holding, type Leases, setLeaseRecord } from './leases.ts'
import { type Identity, stampRecord } from './record.ts'
import { DEMOTE_TOKEN, DONE, EXPIRE_ENTRY, EXPIRE_TAG, LEASE_LINGER_MS, REDEEM } from './scripts.ts'
import { drawToken } from './tokens.ts'

/** The change may be sent once `compressor` has its turn. */
export function toChange(write: Write, leases: Leases, compressor: Compressor): Change {
  const { name, mutation } = write
  if (mutation.is === 'delete') return write as Change
  if (mutation.is !== 'expire') return new RecordChange(write, mutation, leases, compressor)
  const edit = mutation.isDemotion ? DEMOTE_TOKEN : name[0] === '@' ? EXPIRE_ENTRY : EXPIRE_TAG
  return { name, edit, value: newToken, landed: (call) => write.landed(call) }
}

/** What the scripts that expire or demote take. */
export const newToken = (): Buffer => Buffer.from(String(drawToken()))

/** A change that leaves a record in the key. */
class RecordChange implements Change, Identity, Holding {
  readonly name: string
  readonly version: number
  /** These two are set each time it is sent. No id is 0. */
  id = 0
  generation = 0
  readonly lifeMs: number
  readonly edit: ChangeScript | undefined
  private readonly draft: Draft | undefined
  private record: Buffer | undefined

  constructor(
    private readonly write: Write,
    private readonly mutation: Extract<Mutation, { version: number }>,
    private readonly leases: Leases,
    compressor: Compressor,
  ) {
    this.name = write.name
    this.version = mutation.version
    this.draft = mutation.is === 'lease' ? undefined : mutation.draft
    this.record = this.draft?.record
    this.lifeMs = this.draft?.expiry.stayMs ?? LEASE_LINGER_MS
    this.edit = mutation.is === 'redeem' ? REDEEM : undefined
    if (this.draft && isWorthCompressing(this.draft)) this.compress(compressor)
  }

  get size(): number {
    return this.record?.length ?? 0
  }

  private compress(compressor: Compressor): void {
    compressor.compress(this.record as Buffer, (record) => {
      this.record = record
    })
  }

  value({ link, sentAt, generations }: CallContext): Buffer | undefined {
    const { mutation, draft } = this
    // It was redirected, and a later write may have gone straight to the new primary.
    if (this.id !== 0 && this.write.isSuperseded) return undefined
    this.id = this.leases.newId()
    this.generation = generations.current
    if (mutation.is === 'lease') return setLeaseRecord(this, sentAt, link.clock)
    const record = draft && stampRecord(this.record as Buffer, this, draft.tags, draft.expiry, link.clock)
    if (mutation.is === 'store') return record
    const head = Buffer.alloc(9)
    head.writeDoubleLE(mutation.ticket)
    head[8] = Number(mutation.isFinal)
    return record ? Buffer.concat([head, record]) : head
  }

  landed(call: CallContext | undefined, code?: number): void {
    const { name, write, draft, leases } = this
    if (call === undefined || this.id === 0 || (this.edit !== undefined && code !== DONE)) {
      write.landed(undefined)
    } else if (draft === undefined) {
      write.landed(call, leases.granted(name, this, call, false))
    } else {
      leases.noteStored(this, draft)
      write.landed(call)
    }
  }
}
