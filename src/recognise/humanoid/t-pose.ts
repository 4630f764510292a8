import { quat, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { plus, unit } from '../../math/new-vectors.js';
import { FINGERS, SIDES } from '../../body/joints.js';
import { best } from '../../math/lists.js';
import { newQuat } from '../../math/rotations.js';
import { DEGREE } from '../../math/scalars.js';
import { angleBetween, DOWN, FORWARD, newVec3, UP } from '../../math/vectors.js';
import type { Pose } from '../../rig/pose.js';
import type { HumanParts } from './bones.js';
import { fingerBones } from './fingers.js';
import { Poser } from './poser.js';
import type { Tree } from './tree.js';

/** Along the left and the right arm in T-pose. */
export const OUTWARD: readonly ReadonlyVec3[] = [newVec3(0, 1, 0), newVec3(0, -1, 0)];

/** The ball of the foot: the toes' joint, or else the farthest node that hangs from the ankle. */
export function ballOf(tree: Tree, { bones, limbs }: HumanParts, side: number): number | undefined {
  const [, knee, ankle] = limbs.leg[side];
  const near = tree.below(ankle, 2).filter((node) => tree.distance(node, ankle) < tree.distance(knee, ankle));
  return bones[`${SIDES[side]}Toes`] ?? best(near, (node) => tree.distance(node, ankle) || -Infinity);
}

/** The node that shows which way a hand points: the middle knuckle, or else the hand's one tip. */
function knuckleOf(tree: Tree, { bones, limbs }: HumanParts, side: number): number | undefined {
  const [, elbow, wrist] = limbs.arm[side];
  const forearm = tree.distance(elbow, wrist);
  const tips = tree.below(wrist, 3).filter((node) => {
    const share = tree.distance(node, wrist) / forearm;
    const inThumb = tree.path(wrist, node).some((step) => tree.hints[step].part === 'thumb');
    return share > 0.1 && share < 1 && !inThumb;
  });
  return bones[`${SIDES[side]}MiddleProximal`] ?? (bones[`${SIDES[side]}IndexProximal`] ? undefined : tips.at(0));
}

/** Straightens a hand along its arm, and its fingers along the hand, with the thumb half forward. */
export function straightenHand(poser: Poser, tree: Tree, parts: HumanParts, side: number): void {
  const [wrist, knuckle] = [parts.limbs.arm[side][2], knuckleOf(tree, parts, side)];
  if (knuckle !== undefined && angleBetween(poser.offset(wrist, knuckle), OUTWARD[side]) < 60 * DEGREE) {
    poser.aim(wrist, knuckle, OUTWARD[side]);
  }
  for (const finger of FINGERS) {
    const direction = unit(plus(OUTWARD[side], FORWARD, Number(finger === 'thumb')));
    const joints = fingerBones(SIDES[side], finger).flatMap((bone) => parts.bones[bone] ?? []);
    joints.forEach((node, index) => {
      const tips = tree.children[node].filter((tip) => tree.distance(tip, node) < tree.distance(node, wrist));
      const next = joints.at(index + 1) ?? tips.at(0);
      if (next !== undefined) poser.aim(node, next, direction);
    });
  }
}

/** Turns a foot about the vertical until it points forward. */
export function pointFoot(poser: Poser, ankle: number, ball: number | undefined): void {
  if (ball === undefined) return;
  const [x, y, z] = poser.offset(ankle, ball);
  const isClear = x > Math.abs(y) && x > 0.5 * Math.abs(z);
  if (isClear) poser.turn(ankle, quat.setAxisAngle(newQuat(), UP, -Math.atan2(y, x)));
}

function straightenLeg(poser: Poser, [hip, knee, ankle]: readonly number[], ball: number | undefined): void {
  const flat = poser.rotationOf(ankle);
  const [, shinY, shinZ] = poser.offset(knee, ankle);
  const [, footY, footZ] = ball === undefined ? newVec3() : poser.offset(ankle, ball);
  poser.aim(hip, knee, DOWN);
  poser.aim(knee, ankle, DOWN);
  // A foot at rest is flat on the floor, unless the whole leg was swung sideways with the foot still in its plane.
  const splay = Math.atan2(shinY, -shinZ);
  const wasSwung = Math.abs(Math.atan2(footY, -footZ) - splay) < 0.1 * Math.abs(splay);
  if (wasSwung) quat.multiply(flat, quat.setAxisAngle(newQuat(), FORWARD, -splay), flat);
  poser.setRotation(ankle, flat);
  pointFoot(poser, ankle, ball);
}

/** The T-pose that is reached from rest by bending the limbs without twisting them. The spine stays as it is. */
export function bendIntoTPose(tree: Tree, parts: HumanParts, stance: ReadonlyQuat): Pose {
  const poser = new Poser(tree.rig, stance);
  parts.limbs.arm.forEach(([shoulder, elbow, wrist], side) => {
    poser.aim(shoulder, elbow, OUTWARD[side]);
    poser.aim(elbow, wrist, OUTWARD[side]);
    straightenHand(poser, tree, parts, side);
    straightenLeg(poser, parts.limbs.leg[side], ballOf(tree, parts, side));
  });
  return poser.pose;
}
