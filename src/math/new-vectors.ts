// Vector arithmetic that returns new values, for the slow work of planning.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { newVec3 } from './vectors.js';

export const minus = (a: ReadonlyVec3, b: ReadonlyVec3): vec3 => vec3.subtract(newVec3(), a, b);
export const plus = (a: ReadonlyVec3, b: ReadonlyVec3, scale = 1): vec3 => vec3.scaleAndAdd(newVec3(), a, b, scale);
export const scaled = (a: ReadonlyVec3, scale: number): vec3 => vec3.scale(newVec3(), a, scale);
export const unit = (a: ReadonlyVec3): vec3 => vec3.normalize(newVec3(), a);
export const cross = (a: ReadonlyVec3, b: ReadonlyVec3): vec3 => vec3.cross(newVec3(), a, b);
export const level = (a: ReadonlyVec3): vec3 => newVec3(a[0], a[1], 0);

export function centroid(points: readonly ReadonlyVec3[]): vec3 {
  return points.reduce<vec3>((total, point) => plus(total, point, 1 / points.length), newVec3());
}
