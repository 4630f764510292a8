// NumPy's .npy and .npz. Python objects in them are pickles, which can run code, so they are never read.
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { readWhole, startsWith, type ByteSource } from '../bytes.js';
import { NotARecording } from '../not-a-recording.js';
import { alignedCopy, NUMBER_TYPES, textOf, toRowOrder, type Numbers } from './values.js';
import { membersOf, type Member } from './zip.js';

export interface NumpyArray {
  /** Its key in a .npz. Empty in a .npy. */
  readonly name: string;
  readonly shape: readonly number[];
  /** `other` is for records, dates, complex numbers and the like. */
  readonly holds: 'numbers' | 'text' | 'objects' | 'other';
  /** The values, with the last index running fastest. Each call unpacks them anew. An empty array is refused. */
  numbers(): Numbers;
  texts(): string[];
}

export type NumpyArrays = ReadonlyMap<string, NumpyArray>;

/** The array under the first of these names that the file has. */
export const firstOf = (arrays: NumpyArrays, names: readonly string[]): NumpyArray | undefined =>
  names.map((name) => arrays.get(name)).find((array) => array !== undefined);

export const NPY_MAGIC = '\x93NUMPY';
export const NPZ_MAGIC = 'PK\x03\x04';
/** Names of joints and the like are far shorter, all together. */
const MOST_TEXT_BYTES = 16 << 20;

function arrayOf(member: Member, file: string): NumpyArray {
  const name = member.name.replace(/\.npy$/, '');
  const refuse = (fault: string, remedy = 'Copy or save it again.'): never => {
    throw new InputError({ file, cause: `${name ? `the array "${name}"` : 'its array'} ${fault}`, remedy });
  };
  const head = member.head();
  if (!startsWith(head, NPY_MAGIC) || head.length < 12) refuse('has a damaged header');
  const start = head[6] === 1 ? 10 + head.readUInt16LE(8) : 12 + head.readUInt32LE(8);
  const header = head.toString('latin1', 10, Math.min(start, 1 << 16));
  const [, byteOrder, code = '', digits = ''] = /'descr':\s*'([<>|=]?)([a-zA-Z])(\d*)'/.exec(header) ?? [];
  // Python 2 wrote an L after long integers.
  const sizes = /'shape':\s*\(([\d\s,L]*)\)/.exec(header)?.[1] ?? refuse('has a damaged header');
  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  const count = shape.reduce((product, size) => product * size, 1);
  const width = Number(digits) * (code === 'U' ? 4 : 1);
  const isText = (code === 'U' || code === 'S') && width > 0;
  const isNumbers = Object.hasOwn(NUMBER_TYPES, code + digits);
  const holds = isNumbers ? 'numbers' : isText ? 'text' : code === 'O' ? 'objects' : 'other';
  if ((isNumbers || isText) && !(count * width <= member.size - start))
    refuse(`has the shape (${shape.join(', ')}), which is more than its ${member.size - start} bytes hold`);

  const data = (wanted: typeof holds, bytesInMemory: number, limit: number): Buffer => {
    if (holds === 'objects')
      refuse('holds pickled Python objects, which can run code', 'Save it as plain arrays, with numpy.savez.');
    if (holds !== wanted) refuse(`does not hold plain ${wanted}`, 'Check that it is the right file.');
    if (count === 0) refuse('is empty');
    if (bytesInMemory > limit) refuse(`is larger than the limit of ${limit >> 20} MiB`, 'Split it.');
    return member.whole().subarray(start, start + count * width);
  };
  return {
    name,
    shape,
    holds,
    numbers() {
      const bytes = data('numbers', count * (code === 'f' ? Math.max(width, 4) : 8), LIMITS.chunkBytes);
      const values = NUMBER_TYPES[code + digits](alignedCopy(bytes, width, byteOrder === '>'));
      return /'fortran_order':\s*True/.test(header)
        ? toRowOrder(
            values,
            shape.filter((size) => size > 1),
          )
        : values;
    },
    texts() {
      const bytes = data('text', count * Math.max(width, 64), MOST_TEXT_BYTES);
      return Array.from({ length: count }, (_, index) =>
        textOf(bytes.subarray(index * width, (index + 1) * width), code === 'U', byteOrder === '>'),
      );
    },
  };
}

/**
 * The arrays of a .npz by name, or the one of a .npy under the empty name. Only their headers are read until asked.
 *
 * @example
 * const poses = (await readNumpy(source)).get('poses')?.numbers();
 */
export async function readNumpy(source: ByteSource): Promise<NumpyArrays> {
  const { buffer, byteOffset, length } = await readWhole(source);
  const bytes = Buffer.from(buffer, byteOffset, length);
  const members = startsWith(bytes, NPY_MAGIC)
    ? [{ name: '', size: length, head: () => bytes, whole: () => bytes }]
    : membersOf(bytes, source.name).filter(({ name }) => name.endsWith('.npy'));
  if (members.length === 0)
    throw new NotARecording({
      file: source.name,
      cause: 'it is an archive with no NumPy arrays',
      remedy: 'Unpack it.',
    });
  return new Map(members.map((member) => arrayOf(member, source.name)).map((array) => [array.name, array]));
}
