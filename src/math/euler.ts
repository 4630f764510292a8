import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newQuat } from './rotations.js';
import { clamp, unwrapAngle } from './scalars.js';
import { newVec3 } from './vectors.js';

/** Three unit axes, each at right angles to the next. The third may repeat the first. */
export type EulerAxes = readonly [ReadonlyVec3, ReadonlyVec3, ReadonlyVec3];

/** Near gimbal lock, noise would swing the outer angles wildly. There the rotation may be missed by up to this much. */
const LOCK_TOLERANCE = 5e-4;
/** The sine of the distance from gimbal lock beyond which the angles are exact. */
const LOCK_ZONE = 0.02;

const turn = newQuat();
const rest = newQuat();
const carried = newVec3();
const across = newVec3();
const other = newVec3();

/** Intrinsic angles: the rotation is R(axes[0]) · R(axes[1]) · R(axes[2]). */
export function fromEuler(out: quat, angles: ReadonlyVec3, axes: EulerAxes): quat {
  quat.setAxisAngle(out, axes[0], angles[0]);
  quat.multiply(out, out, quat.setAxisAngle(turn, axes[1], angles[1]));
  return quat.multiply(out, out, quat.setAxisAngle(turn, axes[2], angles[2]));
}

/**
 * The intrinsic angles of `rotation` that lie nearest to `near`, among both solutions and any number of whole turns.
 * Passing the previous frame's angles keeps them continuous through gimbal lock and ±180°. `out` may be `near`.
 */
export function toEuler(out: vec3, rotation: ReadonlyQuat, axes: EulerAxes, near: ReadonlyVec3): vec3 {
  vec3.transformQuat(carried, axes[2], rotation);
  vec3.cross(across, axes[0], axes[1]);
  const x = vec3.dot(carried, across);
  const y = vec3.dot(carried, axes[1]);
  const sine = Math.sqrt(x * x + y * y);
  const slack = (LOCK_TOLERANCE * Math.max(0, 1 - sine / LOCK_ZONE)) / sine;
  // The first turn must bring the middle axis square to where the third axis ends up; two turns, π apart, do.
  const first = Math.atan2(-y, x);
  const near0 = near[0];
  const near1 = near[1];
  const near2 = near[2];
  toEulerGivenFirst(other, rotation, axes, towards(near0, first + Math.PI, slack), near);
  toEulerGivenFirst(out, rotation, axes, towards(near0, first, slack), near);
  const distance = (out[0] - near0) ** 2 + (out[1] - near1) ** 2 + (out[2] - near2) ** 2;
  const otherDistance = (other[0] - near0) ** 2 + (other[1] - near1) ** 2 + (other[2] - near2) ** 2;
  return otherDistance < distance ? vec3.copy(out, other) : out;
}

function towards(previous: number, exact: number, slack: number): number {
  const nearest = unwrapAngle(exact, previous);
  return clamp(previous, nearest - slack, nearest + slack);
}

/** The middle and third angles that come closest to `rotation` when the first is fixed. `out` may be `near`. */
function toEulerGivenFirst(
  out: vec3,
  rotation: ReadonlyQuat,
  axes: EulerAxes,
  first: number,
  near: ReadonlyVec3,
): vec3 {
  quat.multiply(rest, quat.setAxisAngle(turn, axes[0], -first), rotation);
  vec3.transformQuat(carried, axes[2], rest);
  vec3.cross(across, axes[1], axes[2]);
  const middle = Math.atan2(vec3.dot(carried, across), vec3.dot(carried, axes[2]));
  quat.multiply(rest, quat.setAxisAngle(turn, axes[1], -middle), rest);
  const third = 2 * Math.atan2(vec3.dot(rest, axes[2]), rest[3]);
  return vec3.set(out, first, unwrapAngle(middle, near[1]), unwrapAngle(third, near[2]));
}
