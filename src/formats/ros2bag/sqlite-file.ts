// Just enough of SQLite's file format to read a table in order. SQLite itself needs the whole file in memory when it
// runs as WebAssembly, and refuses one that was cut short. Damage shows as a RangeError.
import { LIMITS } from '../../limits.js';
import { viewOf, type ByteSource } from '../bytes.js';
import { readAhead } from '../ros/read-ahead.js';

export type Value = bigint | string | Uint8Array | null;

export interface Row {
  readonly id: number;
  /** The columns that lie on the row's own page, at least. */
  readonly leading: readonly Value[];
  values(): Promise<readonly Value[]>;
}

interface Page {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly kind: number;
  /** Where its header, and each of its cells, start. */
  readonly start: number;
  readonly cells: readonly number[];
}

const FILE_HEADER_BYTES = 100;
const PageKind = { interior: 5, leaf: 13 } as const;
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
const text = new TextDecoder();

function readVarint(bytes: Uint8Array, cursor: { at: number }): number {
  let value = 0;
  for (let count = 1; cursor.at < bytes.length; count++) {
    const byte = bytes[cursor.at++];
    value = count === 9 ? value * 256 + byte : value * 128 + (byte & 0x7f);
    if (byte < 0x80 || count === 9) return value;
  }
  throw new RangeError('A number runs past its page.');
}

/** As many columns as are wholly there. Bags hold no floating-point columns, so those are not decoded. */
function readColumns(payload: Uint8Array): Value[] {
  const cursor = { at: 0 };
  const headerBytes = readVarint(payload, cursor);
  const values: Value[] = [];
  for (let at = headerBytes; cursor.at < headerBytes;) {
    const type = readVarint(payload, cursor);
    const length = type < 12 ? INTEGER_BYTES[type] : Math.floor((type - 12) / 2);
    if (at + length > payload.length) break;
    const bytes = payload.subarray(at, (at += length));
    if (type >= 12) values.push(type % 2 === 1 ? text.decode(bytes) : bytes);
    else if (type === 8 || type === 9) values.push(BigInt(type - 8));
    else if (type === 0 || type > 6) values.push(null);
    else
      values.push(
        BigInt.asIntN(
          length * 8,
          bytes.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n),
        ),
      );
  }
  return values;
}

export class SqliteFile {
  readonly pageCount: number;
  /** Whether the file ends before its header says that it does. */
  readonly isCut: boolean;
  private readonly pageBytes: number;
  private readonly usableBytes: number;

  private constructor(
    private readonly source: ByteSource,
    header: DataView,
  ) {
    this.pageBytes = header.getUint16(16) === 1 ? 1 << 16 : header.getUint16(16);
    if (this.pageBytes < 512) throw new RangeError('The page size is damaged.');
    this.usableBytes = this.pageBytes - header.getUint8(20);
    this.pageCount = Math.floor(source.size / this.pageBytes);
    this.isCut = this.pageCount < header.getUint32(28);
  }

  static async open(source: ByteSource): Promise<SqliteFile> {
    return new SqliteFile(readAhead(source), viewOf(await source.read(0, FILE_HEADER_BYTES)));
  }

  /** The pages that hold a table's rows, in order. */
  async leavesOf(root: number): Promise<number[]> {
    let level = [root];
    // Every leaf is at the same depth, so the first page of a level tells for all.
    for (let depth = 0; (await this.page(level[0])).kind !== PageKind.leaf; depth++) {
      const below: number[] = [];
      for (const number of level) {
        const { kind, view, cells, start } = await this.page(number);
        if (kind !== PageKind.interior || below.length > this.pageCount || depth > 20)
          throw new RangeError('Not a table.');
        below.push(...cells.map((cell) => view.getUint32(cell)), view.getUint32(start + 8));
      }
      level = below;
    }
    return level;
  }

  /** None if the page is not a table's leaf. */
  async rowsOn(number: number): Promise<Row[]> {
    const { kind, bytes, view, cells } = await this.page(number);
    if (kind !== PageKind.leaf) return [];
    return cells.map((cell) => {
      const cursor = { at: cell };
      const [length, id] = [readVarint(bytes, cursor), readVarint(bytes, cursor)];
      const local = bytes.subarray(cursor.at, cursor.at + this.bytesOnPage(length));
      const leading = readColumns(local);
      const values = async (): Promise<Value[]> =>
        local.length === length
          ? leading
          : readColumns(await this.gather(local, length, view.getUint32(cursor.at + local.length)));
      return { id, leading, values };
    });
  }

  private bytesOnPage(length: number): number {
    const most = this.usableBytes - 35;
    if (length <= most) return length;
    const least = Math.floor(((this.usableBytes - 12) * 32) / 255) - 23;
    const fitted = least + ((length - least) % (this.usableBytes - 4));
    return fitted <= most ? fitted : least;
  }

  /** A long row, from its chain of overflow pages. */
  private async gather(local: Uint8Array, length: number, firstPage: number): Promise<Uint8Array> {
    if (length > Math.min(LIMITS.chunkBytes, this.source.size)) throw new RangeError('A row is too long.');
    const payload = new Uint8Array(length);
    payload.set(local);
    for (let [at, next] = [local.length, firstPage]; at < length; at += this.usableBytes - 4) {
      const bytes = await this.bytesOf(next);
      payload.set(bytes.subarray(4, Math.min(this.usableBytes, 4 + length - at)), at);
      next = viewOf(bytes).getUint32(0);
    }
    return payload;
  }

  private bytesOf(number: number): Promise<Uint8Array> {
    if (number < 1 || number > this.pageCount) throw new RangeError('A page lies beyond the file.');
    return this.source.read((number - 1) * this.pageBytes, this.pageBytes);
  }

  private async page(number: number): Promise<Page> {
    const bytes = await this.bytesOf(number);
    const view = viewOf(bytes);
    const start = number === 1 ? FILE_HEADER_BYTES : 0;
    const kind = bytes[start];
    const count = kind === PageKind.leaf || kind === PageKind.interior ? view.getUint16(start + 3) : 0;
    const pointers = start + (kind === PageKind.leaf ? 8 : 12);
    const cells = Array.from({ length: count }, (_, cell) => view.getUint16(pointers + 2 * cell));
    return { bytes, view, start, kind, cells };
  }
}
