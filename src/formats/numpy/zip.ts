// Reads the zip around a .npz. Zip libraries trust the sizes that an archive states and skip its checksums.
import { constants, crc32, inflateRawSync } from 'node:zlib';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';

export interface Member {
  readonly name: string;
  /** Unpacked, in bytes. */
  readonly size: number;
  /** Its first few hundred bytes or more, unchecked. */
  head(): Buffer;
  whole(): Buffer;
}

const DIRECTORY_END = Buffer.from('PK\x05\x06', 'latin1');
const DIRECTORY_ENTRY = 0x02014b50;
const [ENTRY_BYTES, LOCAL_HEADER_BYTES] = [46, 30];
const [STORED, DEFLATED] = [0, 8];
/** A size or offset with this value stands in the entry's Zip64 field instead. */
const IN_ZIP64 = 0xffffffff;
const PACKED_HEAD_BYTES = 1024;
/** Any archive may unpack to this many bytes: a short clip of a still pose packs very well. */
const ALWAYS_ALLOWED = 16 << 20;

export function membersOf(zip: Buffer, file: string): Member[] {
  const damaged = (): InputError =>
    new InputError({ file, cause: 'the archive is damaged or cut short', remedy: 'Copy or save it again.' });
  const orDamaged = <Value>(read: () => Value): Value => {
    try {
      return read();
    } catch (error) {
      throw error instanceof InputError ? error : damaged();
    }
  };
  const allowed = Math.min(LIMITS.chunkBytes, Math.max(ALWAYS_ALLOWED, zip.length * LIMITS.gzipRatio));

  function memberAt(entry: number): [member: Member, next: number] {
    if (zip.readUInt32LE(entry) !== DIRECTORY_ENTRY) throw damaged();
    const [method, nameBytes, extraBytes, commentBytes] = [10, 28, 30, 32].map((at) => zip.readUInt16LE(entry + at));
    const extra = entry + ENTRY_BYTES + nameBytes;
    const name = zip.toString('utf8', entry + ENTRY_BYTES, extra);
    let wide = extra - 4;
    const [size, packedSize, header] = [24, 20, 42]
      .map((at) => zip.readUInt32LE(entry + at))
      .map((value) => (value === IN_ZIP64 ? Number(zip.readBigUInt64LE((wide += 8))) : value));
    const start = header + LOCAL_HEADER_BYTES + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const packed = zip.subarray(start, start + packedSize);
    if (packed.length < packedSize) throw damaged();
    if ((method !== STORED && method !== DEFLATED) || zip[entry + 8] & 1) {
      const cause = 'the archive is encrypted, or packed in a way that NumPy does not use';
      throw new InputError({ file, cause, remedy: 'Save it with numpy.savez.' });
    }
    const head = (): Buffer =>
      method === STORED
        ? packed
        : inflateRawSync(packed.subarray(0, PACKED_HEAD_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
    const whole = (): Buffer => {
      if (size > allowed) {
        const cause = `"${name}" unpacks to ${Math.ceil(size / 2 ** 20)} MiB, past the limit of ${allowed >>> 20} MiB for this file`;
        throw new InputError({ file, cause, remedy: 'Check that it is the right file, or split it.' });
      }
      const bytes = method === STORED ? packed : inflateRawSync(packed, { maxOutputLength: size });
      if (bytes.length !== size || crc32(bytes) !== zip.readUInt32LE(entry + 16)) throw damaged();
      return bytes;
    };
    const member = { name, size, head: () => orDamaged(head), whole: () => orDamaged(whole) };
    return [member, extra + extraBytes + commentBytes];
  }

  return orDamaged(() => {
    const end = zip.lastIndexOf(DIRECTORY_END);
    if (end < 0) throw damaged();
    const count = zip.readUInt16LE(end + 10);
    if (count > LIMITS.tableColumns) {
      const cause = `the archive has more than the limit of ${LIMITS.tableColumns} members`;
      throw new InputError({ file, cause, remedy: 'Save each clip in a file of its own.' });
    }
    let entry = zip.readUInt32LE(end + 16);
    return Array.from({ length: count }, () => {
      const [member, next] = memberAt(entry);
      entry = next;
      return member;
    });
  });
}
