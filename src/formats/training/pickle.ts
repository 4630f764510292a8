// Python's pickle is a program for a stack machine, which may call anything. We write such programs, and never run one.
import type { NumpyArray, NumpyArrays } from '../numpy/read.js';
import { alignedCopy, NUMBER_TYPES, toRowOrder } from '../numpy/values.js';

type Table = { readonly shape: readonly number[]; readonly values: Float64Array };

// The opcodes, as Python's pickletools names them.
const [PROTO_3, STOP, GLOBAL, REDUCE, BUILD, MARK, NEWFALSE] = ['\x80\x03', '.', 'c', 'R', 'b', '(', '\x89'];
const [TUPLE, TUPLE1, LIST, DICT, BININT, BINFLOAT, BINUNICODE, BINBYTES] = ['t', '\x85', 'l', 'd', 'J', 'G', 'X', 'B'];

type Piece = string | Uint8Array;
const int = (code: string, value: number): Piece[] => [code, new Uint8Array(Int32Array.of(value).buffer)];
const sized = (code: string, bytes: Uint8Array): Piece[] => [...int(code, bytes.length), bytes];
const text = (value: string): Piece[] => sized(BINUNICODE, Buffer.from(value));

/** An empty ndarray, and then its state. NumPy's own pickles name a module that NumPy 1 and 2 call differently. */
function table({ shape, values }: Table): Piece[] {
  // prettier-ignore
  return [
    `${GLOBAL}numpy\nndarray\n`, ...int(BININT, 0), TUPLE1, REDUCE,
    MARK, ...int(BININT, 1), MARK, ...shape.flatMap((size) => int(BININT, size)), TUPLE,
    `${GLOBAL}numpy\ndtype\n`, ...text('<f8'), TUPLE1, REDUCE,
    NEWFALSE, ...sized(BINBYTES, new Uint8Array(values.buffer)), TUPLE, BUILD,
  ];
}

function piecesOf(value: number | readonly string[] | Table): Piece[] {
  if (typeof value !== 'number') return 'shape' in value ? table(value) : [MARK, ...value.flatMap(text), LIST];
  if (Number.isInteger(value)) return int(BININT, value);
  return [BINFLOAT, new Uint8Array(Float64Array.of(value).buffer).reverse()];
}

export function encodePickle(dictionary: Readonly<Record<string, number | readonly string[] | Table>>): Buffer {
  const items = Object.entries(dictionary).flatMap(([key, value]) => [...text(key), ...piecesOf(value)]);
  const pieces = [PROTO_3, MARK, ...items, DICT, STOP];
  return Buffer.concat(pieces.map((piece) => (typeof piece === 'string' ? Buffer.from(piece, 'latin1') : piece)));
}

/** Undefined stands for any opcode that is not a constant. */
type Constant = number | boolean | string | Buffer | undefined;

/** By opcode: the bytes of an integer, of the length before a text or bytes, and of an argument to pass over. */
const INTEGERS: Partial<Record<string, number>> = { K: 1, M: 2, J: 4 };
const TEXTS: Partial<Record<string, number>> = { '\x8c': 1, X: 4 };
const BYTES: Partial<Record<string, number>> = { C: 1, B: 4, '\x8e': 8, '\x96': 8 };
const PASSED: Partial<Record<string, number>> = { '\x80': 1, '\x95': 8, q: 1, r: 4, j: 4 };
/** A motion's pickle has a few hundred opcodes. */
const MOST_OPCODES = 20_000;

/** The constants in a pickle, in the order of the file. No object is built, and no name is looked up. */
function constantsIn(bytes: Buffer): Constant[] {
  const [constants, remembered]: Constant[][] = [[], []];
  let at = 0;
  const take = (count: number): Buffer => bytes.subarray(at, (at += count));
  const whole = (count: number): number => take(count).reduceRight((sum, byte) => sum * 256 + byte, 0);
  const line = (): string => take((bytes.indexOf('\n', at) + 1 || Infinity) - at).toString('latin1', 0, 256);
  for (let opcodes = 0; at < bytes.length && opcodes < MOST_OPCODES; opcodes++) {
    const code = String.fromCharCode(bytes[at++]);
    if (code === STOP) return constants;
    if (INTEGERS[code]) constants.push(whole(INTEGERS[code]));
    else if (TEXTS[code]) constants.push(take(whole(TEXTS[code])).toString('utf8', 0, 256));
    else if (BYTES[code]) constants.push(take(whole(BYTES[code])));
    else if (PASSED[code]) take(PASSED[code]);
    else if (code === BINFLOAT) constants.push(Buffer.concat([take(8)], 8).readDoubleBE());
    else if (code === GLOBAL) constants.push(`${line()}.${line()}`);
    // NEWTRUE; and MEMOIZE and BINGET, by which a text that comes twice is stored once.
    else if (code === '\x88') constants.push(true);
    else if (code === '\x94') remembered.push(constants.at(-1));
    else constants.push(code === 'h' ? remembered[whole(1)] : undefined);
  }
  return [];
}

/** A number, or an array of two axes, from the constants that follow its key. */
function valueOf(name: string, constants: readonly Constant[]): NumpyArray | undefined {
  const array = (shape: number[], numbers: NumpyArray['numbers']): NumpyArray => {
    return { name, shape, holds: 'numbers', numbers, texts: () => [] };
  };
  const [first] = constants;
  if (typeof first === 'number') return array([], () => Float64Array.of(first));
  const at = constants.findIndex((constant) => constant instanceof Buffer && constant.length > 1);
  const data = constants[at];
  if (!(data instanceof Buffer)) return undefined;
  if (data.length <= 8) {
    // One of NumPy's scalars. An integer's high bytes are zero.
    const type = `${data.at(-1) === 0 ? 'i' : 'f'}${data.length}`;
    return NUMBER_TYPES[type] && array([], () => NUMBER_TYPES[type](alignedCopy(data, 1, false)));
  }
  // A shape is two integers, and then the opcode that makes them a tuple.
  const shapes = constants.map((rows, index) => {
    const [columns, after] = constants.slice(index + 1, index + 3);
    return typeof rows === 'number' && typeof columns === 'number' && after === undefined ? [rows, columns] : [];
  });
  const shape = shapes.find(([rows, columns]) => [4, 8].includes(data.length / rows / columns));
  if (!shape) return undefined;
  const values = NUMBER_TYPES[`f${data.length / shape[0] / shape[1]}`](alignedCopy(data, 1, false));
  const isFortran = constants[at - 1] === true || constants.includes('F');
  return array(shape, () => (isFortran ? toRowOrder(values, shape) : values));
}

/** Picks numbers and tables of floats out of a pickled dictionary, by where their bytes lie after their keys. */
export function scanPickle(bytes: Buffer, keys: readonly string[]): NumpyArrays {
  const constants = constantsIn(bytes);
  const starts = [...constants.keys()].filter((at) => keys.some((key) => key === constants[at]));
  // With a key twice, it holds several clips.
  if (new Set(starts.map((at) => constants[at])).size < starts.length) return new Map();
  const values = starts.flatMap(
    (at, index) => valueOf(String(constants[at]), constants.slice(at + 1, starts[index + 1])) ?? [],
  );
  return new Map(values.map((value) => [value.name, value]));
}
