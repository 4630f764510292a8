// From the bytes of a NumPy array to its values.

export type Numbers = Float32Array | Float64Array;

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? 2 ** -14 * fraction : 2 ** (exponent - 15) * (1 + fraction));
}

/** By NumPy's code for the kind and the bytes of a value, which are little-endian by now. */
export const NUMBER_TYPES: Readonly<Record<string, (buffer: ArrayBuffer) => Numbers>> = {
  f8: (buffer) => new Float64Array(buffer),
  f4: (buffer) => new Float32Array(buffer),
  f2: (buffer) => new Float32Array(new Uint16Array(buffer)).map(fromHalf),
  i8: (buffer) => Float64Array.from(new BigInt64Array(buffer), Number),
  u8: (buffer) => Float64Array.from(new BigUint64Array(buffer), Number),
  i4: (buffer) => new Float64Array(new Int32Array(buffer)),
  u4: (buffer) => new Float64Array(new Uint32Array(buffer)),
  i2: (buffer) => new Float32Array(new Int16Array(buffer)),
  u2: (buffer) => new Float32Array(new Uint16Array(buffer)),
  i1: (buffer) => new Float32Array(new Int8Array(buffer)),
  u1: (buffer) => new Float32Array(new Uint8Array(buffer)),
  b1: (buffer) => new Float32Array(new Uint8Array(buffer)),
};

/** A copy that typed arrays can view: aligned, and little-endian in units of `width` bytes. */
export function alignedCopy(bytes: Uint8Array, width: number, isBigEndian: boolean): ArrayBuffer {
  const copy = new Uint8Array(bytes);
  if (isBigEndian) for (let at = 0; at < copy.length; at += width) copy.subarray(at, at + width).reverse();
  return copy.buffer;
}

const LAST_CODE_POINT = 0x10ffff;

/** One value of a text array, padded with zeros: UTF-32 for NumPy's `U`, and bytes for its `S`. */
export function textOf(bytes: Uint8Array, isUnicode: boolean, isBigEndian: boolean): string {
  const text = isUnicode
    ? Array.from(new Uint32Array(alignedCopy(bytes, 4, isBigEndian)), (code) =>
        String.fromCodePoint(Math.min(code, LAST_CODE_POINT)),
      ).join('')
    : new TextDecoder().decode(bytes);
  return text.split('\0', 1)[0];
}

/** From Fortran's order, where the first index runs fastest, to C's. */
export function toRowOrder(values: Numbers, shape: readonly number[]): Numbers {
  return values.map((_, index) => {
    let from = 0;
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      from = from * shape[axis] + (index % shape[axis]);
      index = Math.floor(index / shape[axis]);
    }
    return values[from];
  });
}
