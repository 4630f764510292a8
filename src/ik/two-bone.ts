import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newQuat, rotationBetween, unrotate } from '../math/rotations.js';
import { clamp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';

/** A limb of two bones, in a reference pose in which it is straight. */
export interface TwoBones {
  readonly upper: number;
  readonly lower: number;
  /** Unit vectors: along the limb, and the axis about which its middle joint folds. */
  readonly along: ReadonlyVec3;
  readonly hinge: ReadonlyVec3;
}

const [direction, present, fold] = Array.from({ length: 3 }, () => newVec3());
const turn = newQuat();

/** From a limb's root to its end. `upper` and `lower` are its bones' world rotations from the reference pose. */
export function spanOf(out: vec3, limb: TwoBones, upper: ReadonlyQuat, lower: ReadonlyQuat): vec3 {
  vec3.scale(out, vec3.transformQuat(out, limb.along, upper), limb.upper);
  return vec3.scaleAndAdd(out, out, vec3.transformQuat(direction, limb.along, lower), limb.lower);
}

/**
 * Two-bone IK: folds the middle joint about its hinge until the limb is `length` long, or as near as it can be. A joint
 * that is folded the wrong way comes forward by as much as the fold must change, so that it never flips.
 */
export function foldTo(upper: ReadonlyQuat, lower: quat, limb: TwoBones, length: number): void {
  // The lower bone in the upper one's frame. It may lean along the hinge, which folding does not change.
  unrotate(direction, vec3.transformQuat(direction, limb.along, lower), upper);
  const ahead = vec3.dot(direction, limb.along);
  const folded = vec3.dot(direction, vec3.cross(fold, limb.hinge, limb.along));
  const product = 2 * limb.upper * limb.lower * Math.sqrt(ahead * ahead + folded * folded);
  if (product < 1e-12) return;
  const bend = Math.atan2(folded, ahead);
  const wanted = Math.acos(clamp((length * length - limb.upper ** 2 - limb.lower ** 2) / product, -1, 1));
  const angle = bend < 0 ? Math.abs(wanted + bend) : wanted - bend;
  quat.multiply(lower, quat.setAxisAngle(turn, vec3.transformQuat(direction, limb.hinge, upper), angle), lower);
}

/** Swings a whole limb by the shortest turn until it points along `span`. A span of no length changes nothing. */
export function swingTo(upper: quat, lower: quat, limb: TwoBones, span: ReadonlyVec3): void {
  if (vec3.sqrLen(span) < 1e-18 || vec3.sqrLen(spanOf(present, limb, upper, lower)) < 1e-18) return;
  rotationBetween(turn, vec3.normalize(present, present), vec3.normalize(direction, span));
  quat.multiply(upper, turn, upper);
  quat.multiply(lower, turn, lower);
}
