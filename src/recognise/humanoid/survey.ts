import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { SIDES } from '../../body/joints.js';
import { IDENTITY } from '../../math/rotations.js';
import type { HumanBones } from '../../rig/human-bones.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import { recognise, type Humanoid } from './humanoid.js';
import { limbBones, limbLength } from './limb.js';
import { sortSides } from './limbs-by-shape.js';
import { findUp } from './clip-to-world.js';
import { recoverTPose } from './recover-pose.js';
import { isOnAllFours, type Positions } from './stance.js';
import type { Tree } from './tree.js';

/** What a few poses of a motion tell about its Rig. */
export interface Survey {
  /** With its T-pose recovered from the motion, where its rest pose is no human pose. */
  readonly humanoid: Humanoid;
  readonly up: ReadonlyVec3;
  /** The poses that were valid, placed in the Rig's own world. Never empty. */
  readonly samples: readonly WorldPose[];
}

/** Someone may crawl throughout a clip, but has neither a tail nor arms as long as the legs. */
function isAnimal(tree: Tree, { limbs }: Humanoid, samples: readonly WorldPose[]): boolean {
  const longArms = limbLength(tree, limbs.arm[0]) > 0.9 * limbLength(tree, limbs.leg[0]);
  const onAllFours = samples.filter(({ positions }) => isOnAllFours(positions, limbs));
  return (longArms || tree.hints.some(({ part }) => part === 'tail')) && onAllFours.length > samples.length / 2;
}

/** A rest pose that is no human pose says nothing of left and right, so limbs that have no names go by the motion. */
function withSides(tree: Tree, humanoid: Humanoid, poses: readonly Positions[]): Humanoid {
  const { arm, leg } = humanoid.limbs;
  const limbs = sortSides(tree, arm, leg, poses);
  if (limbs.arm === arm && limbs.leg === leg) return humanoid;
  const bones: HumanBones = {};
  for (const kind of ['arm', 'leg'] as const)
    SIDES.forEach((side, index) => limbBones(side, kind).forEach((bone, at) => (bones[bone] = limbs[kind][index][at])));
  const sorted = recognise(tree, bones);
  return typeof sorted === 'string' ? humanoid : sorted;
}

/** The Survey, or the reason why the Rig is not human. Where no pose is valid, the rest pose stands in. */
export function surveyMotion(tree: Tree, poses: readonly Pose[], declared?: HumanBones): Survey | string {
  const { rig } = tree;
  const found = recognise(tree, declared);
  if (typeof found === 'string') return found;
  const valid = poses
    .map((pose) => forwardKinematics(createWorldPose(rig), rig, pose))
    .filter(({ positions }) => positions.every((position) => Number.isFinite(vec3.sqrLen(position))));
  const samples = valid.length > 0 ? valid : [tree.rest];
  const places = samples.map(({ positions }) => positions);
  const up = findUp(places, found);
  if (found.standsAtRest) return { humanoid: found, up, samples };
  if (isAnimal(tree, found, samples)) return 'it walks on four legs';
  const sided = declared?.leftUpperArm === undefined ? withSides(tree, found, places) : found;
  return { humanoid: { ...sided, tPose: recoverTPose(tree, sided, samples, up), stance: IDENTITY }, up, samples };
}
