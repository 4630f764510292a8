// Moves the index-th vector or quaternion into and out of a flat array.
import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newVec3 } from './vectors.js';

export function pointsIn(flat: ArrayLike<number>): vec3[] {
  return Array.from({ length: flat.length / 3 }, (_, index) => readVec3(newVec3(), flat, index));
}

export function readVec3(out: vec3, flat: ArrayLike<number>, index: number): vec3 {
  return vec3.set(out, flat[index * 3], flat[index * 3 + 1], flat[index * 3 + 2]);
}

export function readQuat(out: quat, flat: ArrayLike<number>, index: number): quat {
  return quat.set(out, flat[index * 4], flat[index * 4 + 1], flat[index * 4 + 2], flat[index * 4 + 3]);
}

export function writeVec3(flat: Float64Array | Float32Array, index: number, vector: ReadonlyVec3): void {
  flat[index * 3] = vector[0];
  flat[index * 3 + 1] = vector[1];
  flat[index * 3 + 2] = vector[2];
}

export function writeQuat(flat: Float64Array | Float32Array, index: number, rotation: ReadonlyQuat): void {
  flat[index * 4] = rotation[0];
  flat[index * 4 + 1] = rotation[1];
  flat[index * 4 + 2] = rotation[2];
  flat[index * 4 + 3] = rotation[3];
}
