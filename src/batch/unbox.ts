import { quat } from 'gl-matrix';
import { newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';

const isNumbers = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'number');

/**
 * Makes anew, in place, the vectors and quaternions of plain data that has crossed to another thread. V8 boxes a copy's
 * numbers, and a few such arrays slow every use of gl-matrix in that thread.
 */
export function unboxVectors(value: unknown, seen = new Map<unknown, unknown>()): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (seen.has(value)) return seen.get(value);
  if (isNumbers(value)) {
    const [x, y, z, w] = value;
    seen.set(
      value,
      value.length === 3 ? newVec3(x, y, z) : value.length === 4 ? quat.set(newQuat(), x, y, z, w) : value,
    );
  } else {
    seen.set(value, value);
    for (const [key, field] of Object.entries(value)) Reflect.set(value, key, unboxVectors(field, seen));
  }
  return seen.get(value);
}
