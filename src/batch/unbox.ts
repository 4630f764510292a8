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
  const known = seen.get(value);
  if (known) return known;
  if (isNumbers(value)) {
    const { length } = value;
    if (length !== 3 && length !== 4) return value;
    // Even copying it with gl-matrix would slow that function for good.
    const [x, y, z, w] = value;
    const made = length === 3 ? newVec3(x, y, z) : newQuat(x, y, z, w);
    seen.set(value, made);
    return made;
  }
  seen.set(value, value);
  const fields = value as Record<PropertyKey, unknown>;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
    if (typeof fields[key] === 'object') fields[key] = unboxVectors(fields[key], seen);
  return value;
}
