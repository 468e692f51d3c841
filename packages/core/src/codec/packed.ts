import { Snapshot } from './snapshot.ts'
import * as weights from './weights.ts'

interface Decoder {
  decode(bytes: Buffer, start: number, end: number): Snapshot
}

/** A value that is kept encoded until it is read. It lies in a string, since a Buffer would pin a slab of Node's pool. */
class Packed {
  constructor(
    readonly text: string,
    readonly decoder: Decoder,
  ) {}
}

/** The snapshot of an encoded value. It keeps nothing of `bytes`. */
export function pack(bytes: Buffer, decoder: Decoder): Snapshot {
  const weight = weights.RECORD + 2 * weights.SLOT + weights.string(bytes.length)
  return new Snapshot(new Packed(bytes.toString('latin1'), decoder), weight, readPacked)
}

export const isPacked = ({ share }: Pick<Snapshot, 'share'>): boolean => share !== undefined && share === readPacked

/** The ordinary snapshot for the `value` of a packed one. */
export function unpack(packed: unknown): Snapshot {
  const { text, decoder } = packed as Packed
  return decoder.decode(Buffer.from(text, 'latin1'), 0, text.length)
}

function readPacked(packed: unknown): unknown {
  const { value, share } = unpack(packed)
  return share === undefined ? value : share(value)
}
