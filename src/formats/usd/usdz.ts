import { crc32 } from 'node:zlib';
import { InputError } from '../../errors.js';
import type { ByteSink } from '../bytes.js';

export interface PackedFile {
  /** ASCII. */
  readonly name: string;
  /** May be called twice, and must give the same both times. */
  readonly pieces: () => Iterable<Uint8Array | string>;
}

const ALIGNMENT = 64;
const MOST_BYTES = 2 ** 32 - 2 ** 24;
/** A longer file is generated a second time, and so never held in memory. */
const MOST_KEPT_BYTES = 64 << 20;
/** 1 January 1980, so that the same input gives the same bytes. */
const DATE = 0x21;
/** The kind of extra field that OpenUSD pads with. */
const PADDING = 0x1986;

type Field = readonly [bytes: 2 | 4, value: number];

function record(fields: readonly Field[]): Buffer {
  const bytes = Buffer.alloc(fields.reduce((sum, [size]) => sum + size, 0));
  fields.reduce((at, [size, value]) => bytes.writeUIntLE(value, at, size), 0);
  return bytes;
}

function measure(file: PackedFile): { size: number; checksum: number; pieces: Iterable<Uint8Array | string> } {
  const kept: Uint8Array[] = [];
  let [size, checksum] = [0, 0];
  for (const piece of file.pieces()) {
    const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    size += bytes.length;
    checksum = crc32(bytes, checksum);
    if (size <= MOST_KEPT_BYTES) kept.push(bytes);
  }
  return { size, checksum, pieces: size <= MOST_KEPT_BYTES ? kept : file.pieces() };
}

/**
 * A zip as USD wants it: uncompressed, each file's data aligned, and its size known before it. The last rules out the
 * streaming writers of zip libraries. The root layer comes first.
 */
export async function writeUsdz(sink: ByteSink, output: string, files: readonly PackedFile[]): Promise<void> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const file of files) {
    const { size, checksum, pieces } = measure(file);
    if (offset + size > MOST_BYTES)
      throw new InputError({ file: output, cause: 'a USDZ cannot hold more than 4 GiB', remedy: 'Write a .usda.' });
    const name = Buffer.from(file.name);
    // prettier-ignore
    const shared = record([[2, 10], [2, 0], [2, 0], [2, 0], [2, DATE], [4, checksum], [4, size], [4, size], [2, name.length]]);
    const padding = -(offset + 4 + shared.length + 2 + name.length + 4) & (ALIGNMENT - 1);
    // prettier-ignore
    const header = Buffer.concat([
      record([[4, 0x04034b50]]), shared, record([[2, 4 + padding]]), name, record([[2, PADDING], [2, padding]]), Buffer.alloc(padding),
    ]);
    // prettier-ignore
    directory.push(record([[4, 0x02014b50], [2, 10]]), shared, record([[2, 0], [2, 0], [2, 0], [2, 0], [4, 0], [4, offset]]), name);
    await sink.write(header);
    for (const piece of pieces) await sink.write(piece);
    offset += header.length + size;
  }
  const listing = Buffer.concat(directory);
  await sink.write(listing);
  // prettier-ignore
  await sink.write(record([[4, 0x06054b50], [4, 0], [2, files.length], [2, files.length], [4, listing.length], [4, offset], [2, 0]]));
}
