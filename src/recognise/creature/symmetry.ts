import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { best, mean, sum } from '../../math/lists.js';
import { centroid, minus, plus, unit } from '../../math/new-vectors.js';
import { DEGREE } from '../../math/scalars.js';
import { LEFT } from '../../math/vectors.js';
import { snap } from '../humanoid/stance.js';
import type { Branch, Tree } from './branches.js';

/** A character's mirror plane. */
export interface Symmetry {
  /** A unit normal: the character's left or its right. */
  readonly across: ReadonlyVec3;
  readonly centre: ReadonlyVec3;
  /** The limbs that mirror each other; the first of a pair lies towards `across`. */
  readonly twins: readonly (readonly [Branch, Branch])[];
}

/** So that a character with hundreds of like limbs is still quick. */
const MOST_PLANES = 200;
/** Shares of the character's size: how far a mirrored limb may miss its twin, and roots that count as one point. */
const [MOST_MISMATCH, SAME_ROOT] = [0.1, 0.01];
/** A tip's miss counts for less than a root's, since twins may be posed differently. */
const TIP_WEIGHT = 0.3;
/** The least share of all axes that a mirror plane must account for. */
const LEAST_MIRRORED = 0.7;
/** Weights that choose among planes. A body with two, as a table has, is longer than it is wide; most files use y. */
const TIE_BREAK = { narrow: 0.2, acrossY: 0.04 };
/** Radians within which a plane's normal is rounded to an axis. */
const ROUNDED = 5 * DEGREE;

function tryPlane({ linkage, branches }: Tree, across: ReadonlyVec3, centre: ReadonlyVec3): [Symmetry, number] {
  const limbs = branches.filter((branch) => !branch.isInner);
  const offset = (point: ReadonlyVec3): number => vec3.dot(minus(point, centre), across);
  const miss = (a: ReadonlyVec3, b: ReadonlyVec3): number => vec3.distance(plus(a, across, -2 * offset(a)), b);
  const mismatch = (a: Branch, b: Branch): number =>
    a.axes.length === b.axes.length
      ? (miss(a.root, b.root) + TIP_WEIGHT * miss(a.tip, b.tip)) / linkage.size
      : Infinity;
  const twins: [Branch, Branch][] = [];
  const explained = limbs.map((limb) => {
    const match = best(limbs, (other) => -mismatch(limb, other)) ?? limb;
    if (mismatch(limb, match) > MOST_MISMATCH) return 0;
    if (match !== limb && offset(limb.root) + offset(limb.tip) > 0) twins.push([limb, match]);
    return limb.axes.length;
  });
  const total = sum(limbs.map((limb) => limb.axes.length));
  if (twins.length === 0 || sum(explained) < LEAST_MIRRORED * total) return [{ across, centre, twins: [] }, -1];
  const paired = sum(twins.map(([limb]) => 2 * limb.axes.length));
  const width = mean(limbs.map((limb) => Math.abs(offset(limb.root))));
  const middle = centroid(limbs.map((limb) => limb.root));
  const spread = mean(limbs.map((limb) => vec3.distance(limb.root, middle))) + 1e-9;
  const score =
    (sum(explained) + paired) / total - (TIE_BREAK.narrow * width) / spread + TIE_BREAK.acrossY * Math.abs(across[1]);
  return [{ across, centre, twins }, score];
}

/** Tries the plane between each two like limbs, and keeps the one that mirrors most. With no twins, it is the one across y. */
export function findSymmetry(tree: Tree): Symmetry {
  const limbs = tree.branches.filter((branch) => !branch.isInner);
  const planes = limbs.flatMap((a, index) =>
    limbs.slice(index + 1).flatMap((b): [ReadonlyVec3, ReadonlyVec3][] => {
      if (a.axes.length !== b.axes.length) return [];
      const apart = vec3.distance(a.root, b.root) > SAME_ROOT * tree.linkage.size;
      const across = unit(apart ? minus(a.root, b.root) : minus(a.tip, b.tip));
      return vec3.length(across) > 0 ? [[snap(across, ROUNDED), centroid([a.root, b.root])]] : [];
    }),
  );
  const tried = planes.slice(0, MOST_PLANES).map(([across, centre]) => tryPlane(tree, across, centre));
  const [symmetry, score] = best(tried, ([, value]) => value) ?? [undefined, -1];
  return symmetry && score > 0 ? symmetry : { across: LEFT, centre: [0, 0, 0], twins: [] };
}
