import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { anyPerpendicular, newVec3, rejectAxis } from './vectors.js';

export const IDENTITY: ReadonlyQuat = newQuat();

const axisX = newVec3();
const axisY = newVec3();
const axisZ = newVec3();
const basis = new Float64Array(9);
const scratch = newQuat();

/** A quaternion of doubles, identity by default. */
export function newQuat(x = 0, y = 0, z = 0, w = 1): quat {
  return quat.set([0.5, 0.5, 0.5, 0.5], x, y, z, w);
}

/** The shortest rotation from one unit vector to another. Unlike `quat.rotationTo`, exact for tiny angles. */
export function rotationBetween(out: quat, from: ReadonlyVec3, to: ReadonlyVec3): quat {
  const w = 1 + vec3.dot(from, to);
  if (w < 1e-14) {
    anyPerpendicular(axisX, from);
    return quat.set(out, axisX[0], axisX[1], axisX[2], 0);
  }
  vec3.cross(axisX, from, to);
  return quat.normalize(out, quat.set(out, axisX[0], axisX[1], axisX[2], w));
}

/** The rotation that takes +z exactly along `up`, and +y as near to `left` as it can. Neither need be of unit length. */
export function rotationFromUpAndLeft(out: quat, up: ReadonlyVec3, left: ReadonlyVec3): quat {
  if (vec3.squaredLength(up) < 1e-24) return quat.identity(out);
  vec3.normalize(axisZ, up);
  if (vec3.squaredLength(rejectAxis(axisY, left, axisZ)) < 1e-24) anyPerpendicular(axisY, axisZ);
  vec3.cross(axisX, vec3.normalize(axisY, axisY), axisZ);
  for (let row = 0; row < 3; row++) {
    basis[row] = axisX[row];
    basis[3 + row] = axisY[row];
    basis[6 + row] = axisZ[row];
  }
  return quat.normalize(out, quat.fromMat3(out, basis));
}

/** `b` seen from `a`'s frame: a⁻¹ b. */
export function relativeRotation(out: quat, a: ReadonlyQuat, b: ReadonlyQuat): quat {
  return quat.multiply(out, quat.conjugate(scratch, a), b);
}

/** A vector seen from `frame`: frame⁻¹ v. */
export function unrotate(out: vec3, vector: ReadonlyVec3, frame: ReadonlyQuat): vec3 {
  return vec3.transformQuat(out, vector, quat.conjugate(scratch, frame));
}

/** The angle of the rotation from `a` to `b`, in [0, π]. */
export function angleBetweenRotations(a: ReadonlyQuat, b: ReadonlyQuat): number {
  const turn = relativeRotation(scratch, a, b);
  return 2 * Math.atan2(Math.sqrt(vec3.squaredLength(turn)), Math.abs(turn[3]));
}

/** How far `rotation` turns about the unit vector `axis`, in [−π, π]: the twist in rotation = swing · twist. */
export function twistAngle(rotation: ReadonlyQuat, axis: ReadonlyVec3): number {
  const along = rotation[0] * axis[0] + rotation[1] * axis[1] + rotation[2] * axis[2];
  return 2 * (rotation[3] < 0 ? Math.atan2(-along, -rotation[3]) : Math.atan2(along, rotation[3]));
}

/** Axis times angle, the short way round. */
export function toRotationVector(out: vec3, rotation: ReadonlyQuat): vec3 {
  const sine = Math.sqrt(rotation[0] ** 2 + rotation[1] ** 2 + rotation[2] ** 2);
  const scale = sine < 1e-12 ? 2 : (2 * Math.atan2(sine, Math.abs(rotation[3]))) / sine;
  return vec3.scale(out, rotation, rotation[3] < 0 ? -scale : scale);
}

export function fromRotationVector(out: quat, vector: ReadonlyVec3): quat {
  const angle = Math.sqrt(vec3.squaredLength(vector));
  const scale = angle < 1e-12 ? 0.5 : Math.sin(angle / 2) / angle;
  return quat.set(out, vector[0] * scale, vector[1] * scale, vector[2] * scale, Math.cos(angle / 2));
}

/** Swings a rotation by the shortest turn until it takes `axis` along a unit vector. */
export function aimAt(rotation: quat, axis: ReadonlyVec3, direction: ReadonlyVec3): void {
  vec3.transformQuat(axisY, axis, rotation);
  if (vec3.dot(axisY, direction) > 1 - 1e-12 || vec3.sqrLen(direction) === 0) return;
  quat.multiply(rotation, rotationBetween(scratch, axisY, direction), rotation);
}
