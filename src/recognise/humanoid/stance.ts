import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { best } from '../../math/lists.js';
import { minus, plus, scaled, unit } from '../../math/new-vectors.js';
import { newQuat, rotationFromUpAndLeft } from '../../math/rotations.js';
import { DEGREE } from '../../math/scalars.js';
import { angleBetween, directionBetween, FORWARD, LEFT, newVec3, rejectAxis, UP } from '../../math/vectors.js';
import type { LimbPair, Limbs } from './limb.js';

/** Where each node of a Rig is, in one pose. */
export type Positions = readonly ReadonlyVec3[];

export const AXES: readonly ReadonlyVec3[] = [1, -1].flatMap((sign) => [
  newVec3(sign, 0, 0),
  newVec3(0, sign, 0),
  newVec3(0, 0, sign),
]);

/** Midway between the left and the right limb's first, middle or last joint. */
export function middleOf(positions: Positions, [left, right]: LimbPair, joint: number): vec3 {
  return vec3.lerp(newVec3(), positions[left[joint]], positions[right[joint]], 0.5);
}

/** From the right limb's first joint to the left's. */
export function acrossOf(positions: Positions, [left, right]: LimbPair): vec3 {
  return directionBetween(newVec3(), positions[right[0]], positions[left[0]]);
}

/** From the hips to the shoulders. */
export function trunkOf(positions: Positions, { arm, leg }: Limbs): vec3 {
  return directionBetween(newVec3(), middleOf(positions, leg, 0), middleOf(positions, arm, 0));
}

/** From the ankles to the shoulders. */
export function uprightOf(positions: Positions, { arm, leg }: Limbs): vec3 {
  return directionBetween(newVec3(), middleOf(positions, leg, 2), middleOf(positions, arm, 0));
}

export function leftOf(positions: Positions, { arm, leg }: Limbs): vec3 {
  return unit(plus(acrossOf(positions, arm), acrossOf(positions, leg)));
}

/** The mean of both legs' lengths, from hip to ankle. */
export function legLengthOf(positions: Positions, { leg }: Limbs): number {
  const length = (from: number, to: number): number => vec3.distance(positions[from], positions[to]);
  return leg.reduce((sum, [hip, knee, ankle]) => sum + length(hip, knee) + length(knee, ankle), 0) / 2;
}

function reachOf(positions: Positions, pair: LimbPair): vec3 {
  return minus(middleOf(positions, pair, 2), middleOf(positions, pair, 0));
}

/** Whether someone could stand so: the legs below the trunk, the shoulders over the hips, an arm on each side. */
export function isStanding(positions: Positions, limbs: Limbs): boolean {
  const [trunk, left] = [trunkOf(positions, limbs), leftOf(positions, limbs)];
  const along = (from: number, to: number): vec3 => directionBetween(newVec3(), positions[from], positions[to]);
  const hangs = (from: number, to: number): boolean => angleBetween(along(from, to), trunk) > 130 * DEGREE;
  return (
    limbs.leg.every(([hip, knee, ankle]) => hangs(hip, knee) && hangs(knee, ankle)) &&
    limbs.arm.every(([shoulder, elbow], side) => vec3.dot(along(shoulder, elbow), left) * (side ? -1 : 1) > -0.5) &&
    limbs.arm.every(([shoulder, elbow]) => angleBetween(along(shoulder, elbow), trunk) > 30 * DEGREE) &&
    angleBetween(acrossOf(positions, limbs.arm), acrossOf(positions, limbs.leg)) < 45 * DEGREE
  );
}

/** Whether the trunk lies across the legs, as an animal's does. */
export function liesLevel(positions: Positions, limbs: Limbs, pair = limbs.leg): boolean {
  return Math.abs(angleBetween(reachOf(positions, pair), trunkOf(positions, limbs)) - Math.PI / 2) < 40 * DEGREE;
}

/** Whether all four limbs reach the same way, about as far, and across the trunk. */
export function isOnAllFours(positions: Positions, limbs: Limbs): boolean {
  const [fore, hind] = [reachOf(positions, limbs.arm), reachOf(positions, limbs.leg)];
  const isLevel = liesLevel(positions, limbs) && liesLevel(positions, limbs, limbs.arm);
  return isLevel && angleBetween(fore, hind) < 50 * DEGREE && vec3.len(fore) > 0.6 * vec3.len(hind);
}

/** A direction, or the nearest of `candidates` (or its opposite) if one is within `angle`. */
export function snap(direction: ReadonlyVec3, angle: number, candidates = [FORWARD, LEFT, UP]): ReadonlyVec3 {
  const nearest = best(candidates, (candidate) => Math.abs(vec3.dot(candidate, direction))) ?? direction;
  const cosine = vec3.dot(nearest, direction);
  return Math.abs(cosine) >= Math.cos(angle) ? scaled(nearest, Math.sign(cosine)) : direction;
}

/** The same rotation in whole quarter turns, as far as each of its axes lies within `tolerance` of one of the world's. */
export function snapToAxes(rotation: ReadonlyQuat, tolerance: number): quat {
  const up = snap(vec3.transformQuat(newVec3(), UP, rotation), tolerance);
  const left = rejectAxis(newVec3(), vec3.transformQuat(newVec3(), LEFT, rotation), up);
  return rotationFromUpAndLeft(newQuat(), up, snap(left, tolerance));
}

/** The rotation from upright and facing +x to how a standing figure is placed. Files are modelled along axes. */
export function stanceOf(positions: Positions, limbs: Limbs): quat {
  return snapToAxes(
    rotationFromUpAndLeft(newQuat(), uprightOf(positions, limbs), leftOf(positions, limbs)),
    20 * DEGREE,
  );
}
