import type { ByteSource } from '../bytes.js';

const PIECE_BYTES = 1 << 18;

/** Serves many small reads, in rising order, from few large ones. */
export function readAhead(source: ByteSource): ByteSource {
  let start = 0;
  let piece: Uint8Array = new Uint8Array();
  return {
    name: source.name,
    size: source.size,
    async read(offset, length) {
      if (offset < start || Math.min(offset + length, source.size) > start + piece.length) {
        piece = await source.read(offset, Math.max(length, PIECE_BYTES));
        start = offset;
      }
      return piece.subarray(offset - start, offset - start + length);
    },
  };
}
