// The LZ4 frame format. Libraries refuse a frame that was cut short, and a crashed recorder's last chunk is one.

const MAGIC = 0x184d2204;
const MIN_MATCH = 4;
const Flag = { dictionary: 0x01, checksum: 0x04, size: 0x08, blockChecksums: 0x10 } as const;

/** Unpacks as much as is there, up to `most` bytes. Throws if the data is damaged. */
export function unpackLz4(packed: Uint8Array, most: number, xxh32: (bytes: Uint8Array) => number): Uint8Array {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  if (packed.length < 7) return new Uint8Array();
  if (view.getUint32(0, true) !== MAGIC) throw new Error('it is not LZ4');
  const flags = packed[4];
  const check = (bytes: Uint8Array, at: number): void => {
    if (at + 4 <= packed.length && xxh32(bytes) !== view.getUint32(at, true)) throw new Error('its checksum is wrong');
  };
  const out = new Uint8Array(Math.min(most, packed.length * 255));
  let written = 0;
  let at = 7 + (flags & Flag.size ? 8 : 0) + (flags & Flag.dictionary ? 4 : 0);
  while (at + 4 <= packed.length) {
    const word = view.getUint32(at, true);
    if (word === 0 && flags & Flag.checksum) check(out.subarray(0, written), at + 4);
    if (word === 0) break;
    const size = word & 0x7fffffff;
    const block = packed.subarray(at + 4, at + 4 + size);
    if (word === size) written = unpackBlock(out, written, block);
    else {
      out.set(block, written);
      written += block.length;
    }
    at += 4 + size;
    if (flags & Flag.blockChecksums) check(block, (at += 4) - 4);
  }
  return out.subarray(0, written);
}

function unpackBlock(out: Uint8Array, start: number, block: Uint8Array): number {
  let written = start;
  let at = 0;
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more && at < block.length; more = block[at++] === 255) length += block[at];
    return length;
  };
  while (at < block.length) {
    const token = block[at++];
    const count = lengthFrom(token >> 4);
    const literals = block.subarray(at, at + count);
    out.set(literals, written);
    written += literals.length;
    at += count + 2;
    if (at > block.length) break;
    const distance = block[at - 2] | (block[at - 1] << 8);
    const end = written + lengthFrom(token & 15) + MIN_MATCH;
    if (distance === 0 || distance > written || end > out.length) throw new Error('a match lies outside the data');
    // A match may overlap its own output, so it is copied in order.
    for (; written < end; written++) out[written] = out[written - distance];
  }
  return written;
}
