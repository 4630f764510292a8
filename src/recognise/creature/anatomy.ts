import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { centroid, cross, minus } from '../../math/new-vectors.js';
import { IDENTITY, newQuat } from '../../math/rotations.js';
import { clamp } from '../../math/scalars.js';
import { anyPerpendicular, FORWARD, LEFT, newVec3, UP } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { axesBetween, BASE, commonAncestor, type Linkage, type Point } from '../../ik/linkage.js';
import { findHumanoid } from '../humanoid/humanoid.js';
import { cutIntoBranches, FULL_LIMB_AXES, type Branch, type Tree } from './branches.js';
import { ballsOf, type Ball } from './bulk.js';
import { findElbow, type Limb } from './elbow.js';
import { findLeft, findUp, turnUpright } from './orientation.js';
import { findRest, foldSign, narrowRanges } from './rest.js';
import { buildSkeleton } from './skeleton.js';
import { findLegs, hasWheels } from './stance.js';
import { findSymmetry } from './symmetry.js';

export type { Limb };

/** Cosines: of directions that count as parallel, and of a mirror plane's normal that counts as sideways. */
const [PARALLEL, SIDEWAYS] = [0.9, 0.7];
/** A chain with no twin is on a side if its middle is this share of the character's size from the mirror plane. */
const OFF_CENTRE = 0.08;
/** A mast has few axes, is over a share of the character's size long, and rises a share of that in one link. */
const MAST = { mostAxes: 5, length: 0.5, rise: 0.6 };

export const BASES = ['free', 'wheeled', 'fixed'] as const;
export type Base = (typeof BASES)[number];

/** What a character's tree and geometry show of it. Plain data. */
export interface Anatomy {
  /** From the Rig's rest in the world to home, where the character faces +x with z up. */
  readonly turn: ReadonlyQuat;
  readonly linkage: Linkage;
  readonly limbs: readonly Limb[];
  /** By axis. */
  readonly rest: Float64Array;
  readonly base: Base;
  readonly isHumanAvatar: boolean;
  /** The middle of the legs' roots, on the frame that carries all the legs or wheels. With no legs, the origin. */
  readonly hips: Point;
  readonly wheels: readonly number[];
  readonly balls: readonly Ball[];
}

/** Directions in the world of the Rig at rest, in place of those that would be worked out. */
export interface Bearings {
  readonly up?: ReadonlyVec3;
  readonly forward?: ReadonlyVec3;
}

function treeOf(character: Character, turn: ReadonlyQuat): Tree {
  const skeleton = buildSkeleton(character, turn);
  return cutIntoBranches(skeleton.axes, ballsOf(character, skeleton));
}

function findTurn(character: Character, { up: givenUp, forward }: Bearings): quat {
  let up = givenUp ?? findUp(treeOf(character, IDENTITY));
  if (forward && Math.abs(vec3.dot(forward, up)) > PARALLEL)
    up = Math.abs(forward[2]) < PARALLEL ? UP : cross(forward, LEFT);
  if (forward) return turnUpright(up, cross(up, forward));
  const upright = turnUpright(up, Math.abs(up[1]) < PARALLEL ? LEFT : anyPerpendicular(newVec3(), up));
  const left = findLeft(character.rig, treeOf(character, upright), vec3.transformQuat(newVec3(), FORWARD, upright));
  return quat.multiply(newQuat(), turnUpright(UP, left), upright);
}

/** A mast that carries something at its top is two chains, as a spine and a head are. */
function splitMast({ axes, size }: Linkage, branch: Branch): Branch[] {
  const cut = branch.axes.findIndex(
    (axis, index) => index > 0 && axes[axis].origin[2] - axes[axis - 1].origin[2] > MAST.rise * branch.length,
  );
  const isMast =
    cut > 0 && branch.axes.length <= MAST.mostAxes && branch.length > MAST.length * size && !branch.isInner;
  if (!isMast) return [branch];
  const top = axes[branch.axes[cut]].origin;
  const height = vec3.distance(top, branch.root);
  return [
    { ...branch, axes: branch.axes.slice(0, cut), isInner: true, tip: top, length: height },
    {
      ...branch,
      axes: branch.axes.slice(cut),
      parent: branch.axes[cut - 1],
      root: top,
      length: branch.length - height,
    },
  ];
}

/** Cuts a character's tree into chains, pairs them by mirror symmetry, and finds its legs, elbows and rest pose. */
export function understand(character: Character, bearings: Bearings = {}): Anatomy {
  const turn = findTurn(character, bearings);
  const tree = treeOf(character, turn);
  const symmetry = findSymmetry(tree);
  const legs = findLegs(tree, symmetry);
  const base = legs.length > 0 ? 'free' : hasWheels(tree, symmetry) ? 'wheeled' : 'fixed';
  const { axes, size } = tree.linkage;

  const sideOf = (branch: Branch): number => {
    const pair = symmetry.twins.find((twins) => twins.includes(branch));
    if (pair && Math.abs(symmetry.across[1]) > SIDEWAYS)
      return Math.sign(symmetry.across[1]) * (pair[0] === branch ? 1 : -1);
    const offset = minus(centroid([branch.root, branch.tip]), symmetry.centre)[1];
    return tree.branches.length > 1 && Math.abs(offset) > OFF_CENTRE * size ? Math.sign(offset) : 0;
  };
  // Joints that carry the whole of a walking character only repeat what its free base does.
  const leaves = tree.branches.filter((branch) => !branch.isInner).map((branch) => branch.parent);
  const carriers = base === 'free' ? axesBetween(tree.linkage, commonAncestor(tree.linkage, leaves)) : [];
  const hasArms = legs.length === 2 && symmetry.twins.length > 1;
  const limbs = tree.branches
    .filter((branch) => !carriers.includes(branch.axes[0]))
    .flatMap((branch) => (base === 'fixed' || legs.includes(branch) ? [branch] : splitMast(tree.linkage, branch)))
    .map((branch): Limb => {
      const variables = branch.axes.filter((axis) => axes[axis].leader === axis);
      const [side, isLeg, hasTwin] = [sideOf(branch), legs.includes(branch), symmetry.twins.flat().includes(branch)];
      // A neck or a tail curls evenly, and folds nowhere in particular.
      const isNeck = !isLeg && (branch.axes.length < FULL_LIMB_AXES || hasArms) && tree.branches.length > 1;
      const curls = side === 0 && (isNeck || axes[branch.axes[0]].joint < 0);
      const elbow = curls ? undefined : findElbow(tree.linkage, branch);
      const limb = { ...branch, variables, side, hasTwin, isLeg, elbow };
      return elbow ? { ...limb, elbow: { ...elbow, folds: foldSign(tree.linkage, limb, legs.length) } } : limb;
    })
    .filter((limb) => limb.variables.length > 0);

  const linkage = { axes: narrowRanges(tree.linkage, limbs), size };
  const supports = legs.length > 0 ? legs.map((leg) => leg.parent) : tree.wheels.map((wheel) => axes[wheel].parent);
  const hipFrame = commonAncestor(linkage, supports.length > 0 ? supports : [BASE]);
  const hips = { frame: hipFrame, at: centroid(legs.map((leg) => leg.root)) };
  const stated = linkage.axes.map(({ joint }) => character.rig.joints[joint]?.rest);
  const rest = stated.some(Boolean)
    ? Float64Array.from(linkage.axes, ({ lower, upper }, axis) => clamp(stated[axis] ?? 0, lower, upper))
    : findRest(linkage, limbs, legs.length);
  const isHumanAvatar =
    character.bones.length > 0 && findHumanoid(character.rig, character.declaredBones) !== undefined;
  return { turn, linkage, limbs, rest, base, isHumanAvatar, hips, wheels: tree.wheels, balls: tree.balls };
}

export function legsOf({ limbs }: Anatomy): Limb[] {
  return limbs.filter((limb) => limb.isLeg);
}

/** The frame that carries all of some arms, and the middle of their shoulders. For legs, the pelvis and hips. */
export function girdleOf({ linkage }: Anatomy, limbs: readonly Limb[]): Point {
  const parents = limbs.map((limb) => limb.parent);
  return {
    frame: commonAncestor(linkage, parents),
    at: centroid(limbs.map((limb) => limb.elbow?.shoulder.at ?? limb.root)),
  };
}

/** Whether a chain leads down to the legs or wheels, as it does in a file whose root link is the chest. */
export function leadsDown({ linkage, hips }: Anatomy, limb: Limb): boolean {
  return axesBetween(linkage, hips.frame).includes(limb.axes[0]);
}

/** The frame that carries a limb's tip. */
export function endOf({ axes }: Branch): number {
  return axes[axes.length - 1];
}
