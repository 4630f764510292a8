import { vec3 } from 'gl-matrix';
import { minus } from '../../math/new-vectors.js';
import { SIDES } from '../../body/joints.js';
import { clamp } from '../../math/scalars.js';
import type { HumanBone } from '../../rig/human-bones.js';
import type { HumanParts } from './bones.js';
import { LIMB_DEPTH, limbBones, type Limb } from './limb.js';
import type { Tree } from './tree.js';

export interface TwistBone {
  readonly node: number;
  /** The upper or lower arm or leg that it lies along. */
  readonly of: HumanBone;
  /** How much of that segment's twist it takes: 0 at the segment's start, 1 at its end. */
  readonly share: number;
}

function twistBonesOf(tree: Tree, limb: Limb, names: readonly HumanBone[]): TwistBone[] {
  const { positions } = tree.rest;
  const shareAt = (node: number, at: number): number => {
    const segment = minus(positions[limb[at + 1]], positions[limb[at]]);
    const offset = minus(positions[node], positions[limb[at]]);
    return clamp(vec3.dot(offset, segment) / vec3.sqrLen(segment), 0, 1);
  };
  // A bone in the chain carries the flesh as far as the next one; a bone beside the chain, the flesh around it.
  const inChain = [0, 1].flatMap((at) => {
    const path = tree.path(limb[at], limb[at + 1]);
    return path.slice(0, -1).map((node, index) => ({ node, of: names[at], share: shareAt(path[index + 1], at) }));
  });
  const beside = tree
    .below(limb[0], LIMB_DEPTH)
    .filter(
      (node) => tree.hints[node].twist && !tree.isTip(node) && ![node, limb[2]].includes(tree.fork(node, limb[2])),
    )
    .map((node) => {
      // 3ds Max hangs the forearm's twist bones from the upper arm.
      const at = Number(tree.isBelow(node, limb[1]) || shareAt(node, 0) > 0.95);
      return { node, of: names[at], share: shareAt(node, at) };
    });
  return [...inChain, ...beside];
}

/** The nodes between the joints of each limb, and those beside them that are named for twist. */
export function findTwistBones(tree: Tree, { limbs }: HumanParts): TwistBone[] {
  return (['arm', 'leg'] as const).flatMap((kind) =>
    limbs[kind].flatMap((limb, side) => twistBonesOf(tree, limb, limbBones(SIDES[side], kind))),
  );
}
