import type { ReadonlyQuat } from 'gl-matrix';
import type { HumanBones } from '../../rig/human-bones.js';
import type { Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import { findHumanParts, type HumanParts } from './bones.js';
import { isOnAllFours, isStanding, liesLevel, stanceOf } from './stance.js';
import { bendIntoTPose } from './t-pose.js';
import { Tree } from './tree.js';
import { findTwistBones, type TwistBone } from './twist-bones.js';

/** A Rig's parts and reference pose. Plain data. */
export interface Humanoid extends HumanParts {
  readonly twistBones: readonly TwistBone[];
  /** Arms level, legs straight, feet flat and pointing forward; the spine as at rest. Its root is identity. */
  readonly tPose: Pose;
  /** The rotation from upright and facing +x to how the T-pose stands in the world. Identity after `uprightRig`. */
  readonly stance: ReadonlyQuat;
  /** False where the rest pose is no human pose, as when every bone lies along one axis. `tPose` is then a guess. */
  readonly standsAtRest: boolean;
}

/** The Humanoid, or the reason why there is none. */
export function recognise(tree: Tree, declared: HumanBones = {}): Humanoid | string {
  const parts = findHumanParts(tree, declared);
  if (typeof parts === 'string') return parts;
  const { positions } = tree.rest;
  if (declared.hips === undefined && isOnAllFours(positions, parts.limbs)) return 'it stands on four legs';
  if (
    declared.hips === undefined &&
    tree.hints.some(({ part }) => part === 'tail') &&
    liesLevel(positions, parts.limbs)
  )
    return 'it is a two-legged animal';
  const stance = stanceOf(positions, parts.limbs);
  return {
    ...parts,
    twistBones: findTwistBones(tree, parts),
    tPose: bendIntoTPose(tree, parts, stance),
    stance,
    standsAtRest: isStanding(positions, parts.limbs),
  };
}

/**
 * Works out which node is which part of a body, from names and from the shape of the tree, in any axes and units.
 *
 * @example
 * const hand = findHumanoid(character.rig, character.declaredBones)?.bones.leftHand;
 */
export function findHumanoid(rig: Rig, declared?: HumanBones): Humanoid | undefined {
  const found = recognise(new Tree(rig), declared);
  return typeof found === 'string' ? undefined : found;
}

/** A clause such as "it stands on four legs"; undefined for a humanoid. */
export function whyNotHumanoid(rig: Rig, declared?: HumanBones): string | undefined {
  const found = recognise(new Tree(rig), declared);
  return typeof found === 'string' ? found : undefined;
}
