import { vec3, type ReadonlyVec3 } from 'gl-matrix';

export const FORWARD: ReadonlyVec3 = newVec3(1, 0, 0);
export const LEFT: ReadonlyVec3 = newVec3(0, 1, 0);
export const UP: ReadonlyVec3 = newVec3(0, 0, 1);
export const DOWN: ReadonlyVec3 = newVec3(0, 0, -1);

/** A vector of doubles. gl-matrix's own `create` and `clone` give Float32. */
export function newVec3(x = 0, y = 0, z = 0): vec3 {
  // Starting from fractions makes V8 store doubles from the outset, which keeps hot loops monomorphic.
  return vec3.set([0.5, 0.5, 0.5], x, y, z);
}

/** In [0, π], and unlike `vec3.angle` accurate near both ends. 0 if either vector is zero. */
export function angleBetween(a: ReadonlyVec3, b: ReadonlyVec3): number {
  const x = a[1] * b[2] - a[2] * b[1];
  const y = a[2] * b[0] - a[0] * b[2];
  const z = a[0] * b[1] - a[1] * b[0];
  return Math.atan2(Math.sqrt(x * x + y * y + z * z), vec3.dot(a, b));
}

/** The part of `a` at right angles to the unit vector `axis`. */
export function rejectAxis(out: vec3, a: ReadonlyVec3, axis: ReadonlyVec3): vec3 {
  return vec3.scaleAndAdd(out, a, axis, -vec3.dot(a, axis));
}

/** The unit vector from one point to another; zero where they coincide. */
export function directionBetween(out: vec3, from: ReadonlyVec3, to: ReadonlyVec3): vec3 {
  return vec3.normalize(out, vec3.subtract(out, to, from));
}

/** Some unit vector at right angles to `a`. */
export function anyPerpendicular(out: vec3, a: ReadonlyVec3): vec3 {
  const mostlyAlongZ = Math.abs(a[2]) > Math.abs(a[0]) + Math.abs(a[1]);
  return vec3.normalize(out, vec3.cross(out, a, mostlyAlongZ ? FORWARD : UP));
}
