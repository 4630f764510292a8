import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { best, most } from '../../math/lists.js';
import { cross, minus, scaled, unit } from '../../math/new-vectors.js';
import { unwrapAngle } from '../../math/scalars.js';
import { newVec3, rejectAxis } from '../../math/vectors.js';
import { pivotOf, type Linkage, type Point } from '../../ik/linkage.js';
import type { Branch } from './branches.js';

/** A limb with less bend than this shows no way of folding. Radians. */
const NEARLY_STRAIGHT = 0.25;

/** The joint at which a limb folds in the middle, and the ends of the two segments that meet there. */
export interface Elbow {
  readonly axis: number;
  /** The shoulder or hip: the last joint that swings the upper segment. Those after it only twist it. */
  readonly shoulder: Point;
  /** The far end of the lower segment, for an arm and for a leg. */
  readonly wrist: Point;
  readonly ankle: Point;
  /** The value at which the limb is longest. */
  readonly straight: number;
  /** 1 if it folds as its value rises, −1 if as it falls, 0 if its limits favour neither. */
  readonly folds: number;
  /** From the limb's root to its tip, when it is straight. */
  readonly reach: number;
}

/** The turn about a unit axis that takes one vector towards another. */
function turnAbout(axis: ReadonlyVec3, from: ReadonlyVec3, to: ReadonlyVec3): number {
  return Math.atan2(vec3.dot(cross(from, to), axis), vec3.dot(rejectAxis(newVec3(), from, axis), to));
}

export function findElbow(linkage: Linkage, branch: Branch): Elbow | undefined {
  const { axes } = linkage;
  const { root, tip } = branch;
  const distance = (axis: number, point: ReadonlyVec3): number => vec3.distance(axes[axis].origin, point);
  const swings = (axis: number, point: ReadonlyVec3): boolean =>
    !axes[axis].slides && Math.abs(vec3.dot(unit(minus(point, axes[axis].origin)), axes[axis].direction)) < 0.75;
  const beyond = (axis: number): number =>
    most([
      distance(axis, tip),
      ...branch.axes.filter((other) => other > axis).map((other) => distance(other, axes[axis].origin)),
    ]);
  const balance = (axis: number): number => Math.min(distance(axis, root), beyond(axis));
  // A long limb has at least two joints at its shoulder, however far apart they are.
  const candidates = branch.axes
    .slice(branch.axes.length > 4 ? 2 : 1)
    .filter((axis) => swings(axis, root) && swings(axis, tip) && balance(axis) > 0.18 * branch.length);
  // A long hand or a broad shoulder can put another hinge nearer the middle, but the elbow is most often the fourth.
  const strayed = (axis: number): number =>
    axes[axis].joint < 0 ? 0 : Math.min(2, Math.abs(branch.axes.indexOf(axis) - 3));
  const axis = best(candidates, (candidate) => balance(candidate) * (1 - 0.2 * strayed(candidate)));
  if (axis === undefined || branch.isInner || branch.length < 0.27 * linkage.size) return undefined;

  const { origin, direction, lower, upper, joint } = axes[axis];
  const above = branch.axes.filter((other) => other < axis);
  const below = branch.axes.filter((other) => other > axis && distance(other, origin) > 0.35 * beyond(axis));
  const span = most(above.map((other) => distance(other, origin)));
  const shoulder = above.findLast((other) => swings(other, origin) && distance(other, origin) > 0.5 * span) ?? above[0];
  const pointAt = (other: number | undefined): Point =>
    other === undefined ? { frame: branch.axes[branch.axes.length - 1], at: tip } : pivotOf(linkage, other);
  const wrist = pointAt(below.at(-1));
  const ankle = pointAt(below.find((other) => swings(other, origin)));

  const bend = turnAbout(direction, minus(ankle.at, origin), minus(origin, axes[shoulder].origin));
  const straight = unwrapAngle(bend, upper - lower < 2 * Math.PI ? (lower + upper) / 2 : 0);
  const room = Math.min(upper - straight, Math.PI) - Math.min(straight - lower, Math.PI);
  const byLimits = joint >= 0 && Math.abs(room) > 0.5 ? Math.sign(room) : 0;
  const folds = Math.abs(straight) > NEARLY_STRAIGHT && lower <= 0 && upper >= 0 ? -Math.sign(straight) : byLimits;
  const reach = distance(axis, root) + distance(axis, ankle.at) + vec3.distance(ankle.at, tip);
  return { axis, shoulder: pivotOf(linkage, shoulder), wrist, ankle, straight, folds, reach };
}

/** The way that a straight limb's end starts to move as the elbow's value rises, at home. */
export function foldDirection({ axes }: Linkage, { axis, shoulder }: Elbow, sign = 1): vec3 {
  return scaled(cross(axes[axis].direction, unit(minus(axes[axis].origin, shoulder.at))), sign);
}
