import { vec3 } from 'gl-matrix';
import { SIDES } from '../../body/joints.js';
import { best } from '../../math/lists.js';
import { directionBetween, newVec3 } from '../../math/vectors.js';
import type { HumanBone, HumanBones } from '../../rig/human-bones.js';
import { findFingers } from './fingers.js';
import { limbBones, limbLength, namedLimb, type Limb, type LimbKind, type Limbs } from './limb.js';
import { correctSides, limbsByShape } from './limbs-by-shape.js';
import type { Part } from '../../body/vocabulary.js';
import type { Tree } from './tree.js';

export interface HumanParts {
  readonly bones: HumanBones;
  readonly limbs: Limbs;
  readonly hips: number;
  /** The node that both arms hang from. */
  readonly chest: number;
  /** Every node above the hips, up to and including the head; or the chest, where there is no head. */
  readonly spine: readonly number[];
}

function findLimbs(tree: Tree, declared: HumanBones): Limbs | undefined {
  let byShape: Limbs | undefined;
  const pairOf = (kind: LimbKind): (Limb | undefined)[] =>
    SIDES.map(
      (side, index) => namedLimb(tree, side, kind, declared) ?? (byShape ??= limbsByShape(tree))?.[kind][index],
    );
  const [[leftArm, rightArm], [leftLeg, rightLeg]] = [pairOf('arm'), pairOf('leg')];
  if (!leftArm || !rightArm || !leftLeg || !rightLeg) return undefined;
  const limbs: Limbs = { arm: [leftArm, rightArm], leg: [leftLeg, rightLeg] };
  return Object.keys(declared).length > 0 ? limbs : correctSides(tree, limbs);
}

function findNamed(tree: Tree, nodes: readonly number[], part: Part, side?: string): number | undefined {
  return nodes.find((node) => tree.hints[node].part === part && tree.hints[node].side === side && !tree.isTip(node));
}

/** The end of the chain that carries the spine on from the chest, less any tip that marks the crown. */
function headByShape(tree: Tree, limbs: Limbs, hips: number, chest: number): number | undefined {
  const { positions } = tree.rest;
  const up = directionBetween(newVec3(), positions[hips], positions[chest]);
  const height = (node: number): number => vec3.dot(positions[node], up);
  const holdsArm = (node: number): boolean => limbs.arm.some(([upper]) => tree.fork(node, upper) === node);
  const branches = tree.children[chest].filter((child) => !holdsArm(child) && !tree.isTip(child));
  const neck = best(branches, (child) => Math.max(...[child, ...tree.below(child, 2)].map(height)));
  if (neck === undefined) return undefined;
  const chain = [neck];
  const onward = (node: number): number[] => tree.children[node].filter((child) => !tree.isTip(child));
  for (let next = onward(neck); next.length === 1 && chain.length < 5; next = onward(next[0])) chain.push(next[0]);
  const [last, before, earlier] = chain.toReversed();
  const isCrown =
    chain.length > 2 &&
    tree.children[last].length === 0 &&
    tree.distance(last, before) > 1.3 * tree.distance(before, earlier);
  return isCrown ? before : last;
}

function trunkBones(tree: Tree, hips: number, chest: number, head: number | undefined): HumanBones {
  const back = tree.path(hips, chest).filter((node) => node === chest || !tree.hints[node].twist);
  const neck = head === undefined ? [] : tree.path(chest, head).slice(0, -1);
  const face = head === undefined ? [] : tree.below(head, 3);
  return {
    hips,
    spine: back[0],
    chest: back.length > 2 ? back[Math.floor(back.length / 2)] : back.at(1),
    upperChest: back.length > 2 ? chest : undefined,
    neck: neck.at(0),
    head,
    jaw: findNamed(tree, face, 'jaw'),
    leftEye: findNamed(tree, face, 'eye', 'left'),
    rightEye: findNamed(tree, face, 'eye', 'right'),
  };
}

function sideBones(tree: Tree, limbs: Limbs, chest: number, index: number): HumanBones {
  const [side, arm, leg] = [SIDES[index], limbs.arm[index], limbs.leg[index]];
  const bones = findFingers(tree, side, arm[2]);
  limbBones(side, 'arm').forEach((bone, joint) => (bones[bone] = arm[joint]));
  limbBones(side, 'leg').forEach((bone, joint) => (bones[bone] = leg[joint]));
  bones[`${side}Shoulder`] = tree.path(chest, arm[0]).slice(0, -1).at(0);
  const foot = tree.below(leg[2], 3).filter((node) => !tree.isTip(node));
  const next = tree.children[leg[2]].filter((node) => foot.includes(node));
  const isToe = next.length === 1 && tree.distance(next[0], leg[2]) < 0.5 * limbLength(tree, leg);
  bones[`${side}Toes`] = foot.find((node) => tree.hints[node].part === 'toe') ?? (isToe ? next[0] : undefined);
  return bones;
}

/** The node that the legs and the spine leave, or the pelvis above it where the legs hang from the spine's first bone. */
function findHips(tree: Tree, limbs: Limbs, chest: number): number {
  const fork = tree.fork(chest, tree.fork(limbs.leg[0][0], limbs.leg[1][0]));
  const parent = fork < 0 ? -1 : tree.rig.parents[fork];
  return parent >= 0 && tree.hints[fork].part !== 'hips' && tree.hints[parent].part === 'hips' ? parent : fork;
}

function faultOfLimbs(tree: Tree, limbs: Limbs): string | undefined {
  const quoted = (node: number): string => `"${tree.rig.names[node]}"`;
  const all = [...limbs.arm, ...limbs.leg];
  for (const limb of all) {
    for (const joint of [1, 2]) {
      const [above, node] = [limb[joint - 1], limb[joint]];
      if (!tree.isBelow(node, above)) return `${quoted(node)} does not hang from ${quoted(above)}`;
      if (!(tree.distance(node, above) > 0)) return `${quoted(node)} is in the same place as ${quoted(above)}`;
    }
    const other = all.find((each) => each !== limb && tree.fork(each[0], limb[0]) === limb[0]);
    if (other) return `${quoted(other[0])} is part of two limbs`;
  }
  return undefined;
}

/** Which node is which part of a body, or why they make none. Declared bones are taken as they are. */
export function findHumanParts(tree: Tree, declared: HumanBones): HumanParts | string {
  const limbs = findLimbs(tree, declared);
  if (!limbs) return 'it has no pair of arms and pair of legs';
  const fault = faultOfLimbs(tree, limbs);
  if (fault) return fault;
  const chest = tree.fork(limbs.arm[0][0], limbs.arm[1][0]);
  const hips = declared.hips ?? findHips(tree, limbs, chest);
  const hanging = [chest, limbs.leg[0][0], limbs.leg[1][0]];
  if (hips < 0 || !hanging.every((node) => tree.isBelow(node, hips))) return 'no spine joins its arms to its legs';
  const head = declared.head ?? findNamed(tree, tree.below(chest), 'head') ?? headByShape(tree, limbs, hips, chest);
  if (head !== undefined && !tree.isBelow(head, chest)) return 'its head does not hang from its chest';

  // A file that declares a whole body, as VRM does, has left out the other bones on purpose.
  const isWhole = SIDES.flatMap((side) => [...limbBones(side, 'arm'), ...limbBones(side, 'leg')])
    .concat('hips', 'spine', 'head')
    .every((bone) => declared[bone] !== undefined);
  const found = isWhole
    ? {}
    : {
        ...trunkBones(tree, hips, chest, head),
        ...sideBones(tree, limbs, chest, 0),
        ...sideBones(tree, limbs, chest, 1),
      };
  const taken = new Set(Object.values(declared));
  const bones: HumanBones = {};
  for (const [bone, node] of Object.entries(found) as [HumanBone, number | undefined][]) {
    if (node !== undefined && !taken.has(node)) bones[bone] = node;
  }
  return { bones: { ...bones, ...declared }, limbs, hips, chest, spine: tree.path(hips, head ?? chest) };
}
