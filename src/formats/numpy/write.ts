import { zipSync } from 'fflate';
import { NPY_MAGIC } from './read.js';
import type { Numbers } from './values.js';

/** Names, or values with the last index running fastest. Bytes are written as booleans. */
export type ArrayToWrite =
  readonly string[] | { readonly shape: readonly number[]; readonly values: Numbers | Uint8Array };

const HEADER_ALIGNMENT = 64;
/** A fixed date, so that the same arrays give the same bytes. */
const DATE = new Date(1980, 0, 2);

/** NumPy's code for the type of the values, without the byte order. */
const typeCodeOf = (values: Numbers | Uint8Array): string =>
  values instanceof Uint8Array ? 'b1' : `f${values.BYTES_PER_ELEMENT}`;

function partsOf(array: ArrayToWrite): [type: string, shape: readonly number[], data: ArrayBufferView] {
  if ('shape' in array) return [typeCodeOf(array.values), array.shape, array.values];
  const codes = array.map((text) => Array.from(text, (letter) => letter.codePointAt(0) ?? 0));
  const width = Math.max(1, ...codes.map(({ length }) => length));
  const data = new Uint32Array(array.length * width);
  codes.forEach((text, index) => data.set(text, index * width));
  return [`U${width}`, [array.length], data];
}

export function encodeNpy(array: ArrayToWrite): Buffer {
  const [type, shape, { buffer, byteOffset, byteLength }] = partsOf(array);
  const sizes = shape.map((size) => `${size},`).join(' ');
  const text = `${NPY_MAGIC}\x01\0\0\0{'descr': '<${type}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const padded = text.padEnd(Math.ceil((text.length + 1) / HEADER_ALIGNMENT) * HEADER_ALIGNMENT - 1);
  const header = Buffer.from(`${padded}\n`, 'latin1');
  header.writeUInt16LE(header.length - 10, 8);
  return Buffer.concat([header, new Uint8Array(buffer, byteOffset, byteLength)]);
}

/** As `numpy.savez` does: uncompressed, since motion hardly packs. */
export function encodeNpz(arrays: Readonly<Record<string, ArrayToWrite>>): Uint8Array {
  const members = Object.entries(arrays).map(([name, array]) => [`${name}.npy`, encodeNpy(array)] as const);
  return zipSync(Object.fromEntries(members), { level: 0, mtime: DATE });
}
