// Which way is up and which forward, from a character's shape. Names only break a tie.
import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { best, mean, sum } from '../../math/lists.js';
import { centroid, cross, minus, plus, scaled, unit } from '../../math/new-vectors.js';
import { newQuat, rotationFromUpAndLeft } from '../../math/rotations.js';
import { clamp, DEGREE } from '../../math/scalars.js';
import { FORWARD, newVec3, rejectAxis, UP } from '../../math/vectors.js';
import type { Rig } from '../../rig/rig.js';
import type { Branch, Tree } from './branches.js';
import { findElbow, foldDirection } from './elbow.js';
import { findLegs } from './stance.js';
import { findSymmetry, snap } from './symmetry.js';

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
    .filter(([limb]) => limb.length > 0.25 * size && limb.axes.length > 1)
    .map(([a, b]) => {
      const root = centroid([a.root, b.root]);
      return { limb: a, root, reach: minus(centroid([a.tip, b.tip]), root) };
    });
  if (pairs.length < 2) return UP;

  // Two legs carry on from the trunk, away from the arms. Four or more all point the same way.
  const middle = centroid(pairs.map((pair) => pair.root));
  const outward = (pair: (typeof pairs)[number]): number => vec3.dot(pair.reach, unit(minus(pair.root, middle)));
  const legs = best(pairs, (pair) => outward(pair) - 0.3 * pair.reach[2]) ?? pairs[0];
  const common = centroid(pairs.map((pair) => scaled(pair.reach, 1 / pair.limb.length)));
  const isBiped = pairs.length === 2 && outward(legs) > 0.7 * legs.limb.length;
  if (!isBiped && (vec3.length(common) < 0.7 || pairs.some(({ limb }) => limb.axes.length > 5))) return UP;

  const knee = isBiped ? findElbow(tree.linkage, legs.limb) : undefined;
  const upward = knee ? minus(knee.shoulder.at, knee.ankle.at) : scaled(isBiped ? legs.reach : common, -1);
  const up = unit(rejectAxis(newVec3(), upward, across));
  if (up[2] > Math.cos((isBiped ? 20 : 40) * DEGREE)) return UP;
  const hinges = legs.limb.axes.flatMap((axis) => [axes[axis].direction, unit(cross(axes[axis].direction, across))]);
  return snap(snap(up, 8 * DEGREE, hinges.toReversed()), 8 * DEGREE);
}

function nameHint(rig: Rig, tree: Tree, limb: Branch): number {
  const { node, joint } = tree.linkage.axes[limb.axes[0]];
  const words = `${rig.names[node]} ${rig.joints[joint]?.name ?? ''}`.replace(/([a-z])([A-Z])/g, '$1 $2');
  const has = (pattern: RegExp): number => Number(pattern.test(words));
  return has(/left|(^|[^a-z])l([^a-z]|$)/i) - has(/right|(^|[^a-z])r([^a-z]|$)/i);
}

/** The character's left, for a tree that has z up. `usual` is the way that its kind of file usually faces. */
export function findLeft(rig: Rig, tree: Tree, usual: ReadonlyVec3): ReadonlyVec3 {
  const symmetry = findSymmetry(tree);
  const { across, twins } = symmetry;
  const { linkage } = tree;
  const forward = cross(across, UP);
  if (vec3.length(forward) < 0.9) return cross(UP, FORWARD);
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
    return clamp(ahead(plus(centroid(foot), minus(leg.tip, ankle))) / (0.04 * leg.length), -1, 1);
  };
  const pointing = (limb: Branch): number => ahead(minus(limb.tip, limb.root)) / (limb.length + 1e-9);
  const evidence = sum([
    // The convention, which the shape must outweigh.
    1.2 * ahead(usual),
    // A biped's knees point forward and its toes too; a four-legged robot's knees point back.
    legs.length === 2 ? 1.5 * mean(legs.map(toes)) - mean(legs.map(folding)) : 0,
    legs.length > 3 && rig.joints.length > 0 ? 1.5 * mean(legs.map(folding)) : 0,
    mean(arms.map(folding)) + 2 * mean(arms.map(pointing)),
    // An odd leg leads, and a head is held higher than a tail.
    0.8 * mean(others.map((limb) => pointing(limb) * (legs.includes(limb) || limb.tip[2] > limb.root[2] ? 1 : -1))),
    0.01 * mean(twins.map(([limb]) => nameHint(rig, tree, limb))),
  ]);
  return scaled(across, evidence < 0 ? -1 : 1);
}
