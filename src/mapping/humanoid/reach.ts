import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { DOWN } from '../../recognise/humanoid/t-pose.js';
import { fromRotationVector, newQuat, rotationBetween, unrotate } from '../../math/rotations.js';
import { clamp, DEGREE } from '../../math/scalars.js';
import { LEFT, newVec3 } from '../../math/vectors.js';
import type { Build, LegBuild } from './build.js';

/** How far, as a share of their length, the legs alone are pulled apart; and how far the pelvis then turns to help. */
const EASY_PULL = 0.04;
const MOST_YIELD = 15 * DEGREE;

const direction = newVec3();
const present = newVec3();
const turn = newQuat();

/** From the hip to the ankle, for the turns of the thigh and the shin. */
export function legSpan(out: vec3, leg: LegBuild, thigh: ReadonlyQuat, shin: ReadonlyQuat): vec3 {
  vec3.scale(out, vec3.transformQuat(out, DOWN, thigh), leg.thigh);
  return vec3.scaleAndAdd(out, out, vec3.transformQuat(direction, DOWN, shin), leg.shin);
}

/** Bends the knee, by no more than `mostBend`, and swings the leg, until its span is as near to `span` as it can be. */
export function reach(thigh: quat, shin: quat, leg: LegBuild, span: ReadonlyVec3, mostBend: number): void {
  // The shin in the thigh's frame, where the knee turns about y.
  unrotate(direction, vec3.transformQuat(direction, DOWN, shin), thigh);
  const inPlane = Math.sqrt(direction[0] ** 2 + direction[2] ** 2);
  const bend = Math.atan2(-direction[0], -direction[2]);
  const cosine = (vec3.sqrLen(span) - leg.thigh ** 2 - leg.shin ** 2) / (2 * leg.thigh * leg.shin * inPlane);
  const change = Math.acos(clamp(cosine, -1, 1)) - Math.abs(bend);
  // A knee that is bent the wrong way is eased towards straight, whichever way its span must change.
  const angle = clamp(bend < 0 ? Math.abs(change) : change, -mostBend, mostBend);
  quat.multiply(shin, quat.setAxisAngle(turn, vec3.transformQuat(direction, LEFT, thigh), angle), shin);
  vec3.normalize(present, legSpan(present, leg, thigh, shin));
  rotationBetween(turn, present, vec3.normalize(direction, span));
  quat.multiply(thigh, turn, thigh);
  quat.multiply(shin, turn, shin);
}

/**
 * The pelvis's turn once it has given way to `apart`, the left leg's pull less the right's. Hips that are much wider
 * than the performer's would otherwise drag the feet about as they turn.
 */
export function yieldPelvis(out: quat, pelvis: ReadonlyQuat, { legs, legLength }: Build, apart: ReadonlyVec3): quat {
  const excess = 1 - (EASY_PULL * legLength) / Math.sqrt(vec3.sqrLen(apart));
  vec3.transformQuat(direction, vec3.subtract(direction, legs[0].hip, legs[1].hip), pelvis);
  if (excess <= 0 || vec3.sqrLen(direction) === 0) return quat.copy(out, pelvis);
  vec3.scale(present, vec3.cross(present, direction, apart), excess / vec3.sqrLen(direction));
  vec3.scale(present, present, Math.min(1, MOST_YIELD / Math.sqrt(vec3.sqrLen(present))));
  return quat.multiply(out, fromRotationVector(turn, present), pelvis);
}
