import { vec3 } from 'gl-matrix';
import { SIDES } from '../body/joints.js';
import { clamp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import type { HumanBone } from '../rig/human-bones.js';
import type { Anatomy } from './bones.js';
import { limbBones } from './limb.js';
import type { Tree } from './tree.js';

export interface TwistBone {
  readonly node: number;
  /** The upper or lower arm or leg that it lies along. */
  readonly of: HumanBone;
  /** How much of that segment's twist it takes: 0 at the segment's start, 1 at its end. */
  readonly share: number;
}

function twistBonesAlong(tree: Tree, of: HumanBone, start: number, end: number): TwistBone[] {
  const { positions } = tree.rest;
  const segment = vec3.subtract(newVec3(), positions[end], positions[start]);
  const shareAt = (node: number): number =>
    clamp(vec3.dot(vec3.subtract(newVec3(), positions[node], positions[start]), segment) / vec3.sqrLen(segment), 0, 1);
  const path = tree.path(start, end);
  // A bone in the chain carries the flesh as far as the next one; a bone beside the chain, the flesh around it.
  const inChain = path.slice(0, -1).map((node, index) => ({ node, of, share: shareAt(path[index + 1]) }));
  const beside = tree
    .below(start, 3)
    .filter((node) => tree.hints[node].twist && !tree.isTip(node) && tree.fork(node, end) !== end)
    .filter((node) => !path.includes(node));
  return [...inChain, ...beside.map((node) => ({ node, of, share: shareAt(node) }))];
}

/** The nodes between the joints of each limb, and those beside them that are named for twist. */
export function findTwistBones(tree: Tree, { limbs }: Anatomy): TwistBone[] {
  return (['arm', 'leg'] as const).flatMap((kind) =>
    limbs[kind].flatMap((limb, side) =>
      [0, 1].flatMap((at) => twistBonesAlong(tree, limbBones(SIDES[side], kind)[at], limb[at], limb[at + 1])),
    ),
  );
}
