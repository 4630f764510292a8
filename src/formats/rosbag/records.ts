// A ROS 1 bag's record: a length and a header of name=value fields, then a length and the data.
import { viewOf } from '../bytes.js';

export const Op = { message: 2, bagHeader: 3, index: 4, chunk: 5, chunkInfo: 6, connection: 7 } as const;

export type Fields = ReadonlyMap<string, Uint8Array>;

export interface RecordHead {
  readonly op: number;
  readonly fields: Fields;
  /** From the start of the bytes that were parsed. */
  readonly dataStart: number;
  readonly dataLength: number;
}

export const MOST_HEADER_BYTES = 1 << 16;
const EQUALS = 0x3d;
const text = new TextDecoder();

/** Nothing if the bytes are not fields. */
export function parseFields(bytes: Uint8Array): Fields | undefined {
  const view = viewOf(bytes);
  const fields = new Map<string, Uint8Array>();
  for (let at = 0; at < bytes.length;) {
    if (at + 4 > bytes.length) return undefined;
    const end = at + 4 + view.getUint32(at, true);
    if (end > bytes.length) return undefined;
    let name = '';
    for (at += 4; at < end && bytes[at] !== EQUALS && name.length < 100; at++) name += String.fromCharCode(bytes[at]);
    if (bytes[at] !== EQUALS) return undefined;
    fields.set(name, bytes.subarray(at + 1, end));
    at = end;
  }
  return fields;
}

export function parseHead(bytes: Uint8Array, start: number): RecordHead | 'cut' | 'damaged' {
  if (start + 4 > bytes.length) return 'cut';
  const view = viewOf(bytes);
  const length = view.getUint32(start, true);
  if (length > MOST_HEADER_BYTES - 8) return 'damaged';
  const dataStart = start + 8 + length;
  if (dataStart > bytes.length) return 'cut';
  const fields = parseFields(bytes.subarray(start + 4, dataStart - 4));
  const op = fields?.get('op')?.[0];
  if (!fields || op === undefined) return 'damaged';
  return { op, fields, dataStart, dataLength: view.getUint32(dataStart - 4, true) };
}

export function textField(fields: Fields | undefined, name: string): string {
  return text.decode(fields?.get(name));
}

/** The `word`-th 32 bits of a field; 0 where there are none. */
export function numberField(fields: Fields, name: string, word = 0): number {
  const bytes = fields.get(name);
  const at = word * 4;
  if (!bytes || bytes.length < at + 4) return 0;
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}
