// Which way is up and which forward, from a character's shape. Names only break a tie.
import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { best, mean, sum } from '../../math/lists.js';
import { centroid, cross, minus, plus, scaled, unit } from '../../math/new-vectors.js';
import { newQuat, rotationFromUpAndLeft } from '../../math/rotations.js';
import { clamp, DEGREE } from '../../math/scalars.js';
import { FORWARD, newVec3, rejectAxis, UP } from '../../math/vectors.js';
import type { Rig } from '../../rig/rig.js';
import { snap } from '../humanoid/stance.js';
import { FULL_LIMB_AXES, type Branch, type Tree } from './branches.js';
import { findElbow, foldDirection } from './elbow.js';
import { findLegs } from './stance.js';
import { findSymmetry } from './symmetry.js';

/** The shortest pair of limbs that shows which way is up, as a share of the character's size. */
const SHORTEST_PAIR = 0.25;
/** Legs reach the same way for at least this share of their length. */
const ALIGNED = 0.7;
/** Between two pairs that both lead away from the trunk, this weight on pointing down picks the legs. */
const DOWN_BIAS = 0.3;
/** Radians: the lean from +z that still counts as standing on two legs or on more, and what is rounded to an axis. */
const LEAN = { biped: 20 * DEGREE, others: 40 * DEGREE, rounded: 8 * DEGREE };
/** A mirror plane shows no forward unless the sine between its normal and up is above this. */
const UPRIGHT_MIRROR = 0.9;
/** Toes this share of a leg's length ahead of the ankle count in full. */
const CLEAR_TOES = 0.04;
/** The weights of the clues to which way is forward. Each clue runs from −1 to 1. */
const VOTES = { convention: 1.2, toes: 1.5, animalKnees: 1.5, arms: 2, oddLimbs: 0.8, names: 0.01 };

/** The rotation that takes `up` to +z, and `left` as near to +y as it can. */
export function turnUpright(up: ReadonlyVec3, left: ReadonlyVec3): quat {
  const frame = rotationFromUpAndLeft(newQuat(), up, left);
  return quat.conjugate(frame, frame);
}

/** +z, unless the character's legs show that it lies some other way. */
export function findUp(tree: Tree): ReadonlyVec3 {
  const { across, twins } = findSymmetry(tree);
  const { axes, size } = tree.linkage;
  const pairs = twins
    .filter(([limb]) => limb.length > SHORTEST_PAIR * size && limb.axes.length > 1)
    .map(([a, b]) => {
      const root = centroid([a.root, b.root]);
      return { limb: a, root, reach: minus(centroid([a.tip, b.tip]), root) };
    });
  if (pairs.length < 2) return UP;

  // Two legs carry on from the trunk, away from the arms. Four or more all point the same way.
  const middle = centroid(pairs.map((pair) => pair.root));
  const outward = (pair: (typeof pairs)[number]): number => vec3.dot(pair.reach, unit(minus(pair.root, middle)));
  const legs = best(pairs, (pair) => outward(pair) - DOWN_BIAS * pair.reach[2]) ?? pairs[0];
  const common = centroid(pairs.map((pair) => scaled(pair.reach, 1 / pair.limb.length)));
  // An insect's pairs both lead away from its middle.
  const leadsAway = (pair: typeof legs, share: number): boolean => outward(pair) > share * pair.limb.length;
  const isBiped =
    pairs.length === 2 &&
    leadsAway(legs, ALIGNED) &&
    !pairs.every((pair) => leadsAway(pair, ALIGNED / 2) && pair.limb.axes.length < FULL_LIMB_AXES);
  if (!isBiped && (vec3.length(common) < ALIGNED || pairs.some(({ limb }) => limb.axes.length > FULL_LIMB_AXES)))
    return UP;

  const knee = isBiped ? findElbow(tree.linkage, legs.limb) : undefined;
  const upward = knee ? minus(knee.shoulder.at, knee.ankle.at) : scaled(isBiped ? legs.reach : common, -1);
  // Feet may rest ahead of their hips or behind them, but the line from the hind hips to the front ones is level.
  const spine = isBiped
    ? newVec3()
    : unit(minus(best(pairs, ({ root }) => vec3.distance(root, middle))?.root ?? middle, middle));
  const up = unit(rejectAxis(newVec3(), rejectAxis(newVec3(), upward, spine), across));
  if (Math.max(up[2], unit(upward)[2]) > Math.cos(isBiped ? LEAN.biped : LEAN.others)) return UP;
  const hinges = legs.limb.axes.flatMap((axis) => [axes[axis].direction, unit(cross(axes[axis].direction, across))]);
  return snap(snap(up, LEAN.rounded, hinges.toReversed()), LEAN.rounded);
}

function nameHint(rig: Rig, tree: Tree, limb: Branch): number {
  const { node, joint } = tree.linkage.axes[limb.axes[0]];
  const words = `${rig.names[node]} ${rig.joints[joint]?.name ?? ''}`.replace(/([a-z])([A-Z])/g, '$1 $2');
  const has = (pattern: RegExp): number => Number(pattern.test(words));
  return has(/left|(^|[^a-z])l([^a-z]|$)/i) - has(/right|(^|[^a-z])r([^a-z]|$)/i);
}

/** The character's left, by a weighted vote, for a tree with z up. `usual` is how its kind of file usually faces. */
export function findLeft(rig: Rig, tree: Tree, usual: ReadonlyVec3): ReadonlyVec3 {
  const symmetry = findSymmetry(tree);
  const { across, twins } = symmetry;
  const { linkage } = tree;
  const forward = cross(across, UP);
  if (vec3.length(forward) < UPRIGHT_MIRROR) return cross(UP, FORWARD);
  const ahead = (vector: ReadonlyVec3): number => vec3.dot(vector, forward);
  const legs = findLegs(tree, symmetry);
  const paired = twins.flat();
  const arms = paired.filter((limb) => !legs.includes(limb));
  const others = tree.branches.filter((limb) => !limb.isInner && !paired.includes(limb));

  const folding = (limb: Branch): number => {
    const elbow = findElbow(linkage, limb);
    return elbow ? ahead(foldDirection(linkage, elbow, elbow.folds)) : 0;
  };
  const toes = (leg: Branch): number => {
    const ankle = findElbow(linkage, leg)?.ankle.at ?? leg.tip;
    const foot = tree.balls.filter((ball) => ball.frame === leg.axes.at(-1)).map((ball) => minus(ball.at, ankle));
    return clamp(ahead(plus(centroid(foot), minus(leg.tip, ankle))) / (CLEAR_TOES * leg.length), -1, 1);
  };
  const pointing = (limb: Branch): number => ahead(minus(limb.tip, limb.root)) / (limb.length + 1e-9);
  const evidence = sum([
    VOTES.convention * ahead(usual),
    // A biped's knees point forward and its toes too; a four-legged robot's knees point back.
    legs.length === 2 ? VOTES.toes * mean(legs.map(toes)) - mean(legs.map(folding)) : 0,
    legs.length > 3 && rig.joints.length > 0 ? VOTES.animalKnees * mean(legs.map(folding)) : 0,
    mean(arms.map(folding)) + VOTES.arms * mean(arms.map(pointing)),
    // An odd leg leads, and a head is held higher than a tail.
    VOTES.oddLimbs *
      mean(others.map((limb) => pointing(limb) * (legs.includes(limb) || limb.tip[2] > limb.root[2] ? 1 : -1))),
    VOTES.names * mean(twins.map(([limb]) => nameHint(rig, tree, limb))),
  ]);
  return scaled(across, evidence < 0 ? -1 : 1);
}
