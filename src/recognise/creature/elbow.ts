import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { best, most } from '../../math/lists.js';
import { cross, minus, scaled, unit } from '../../math/new-vectors.js';
import { unwrapAngle } from '../../math/scalars.js';
import { newVec3, rejectAxis } from '../../math/vectors.js';
import { pivotOf, type Linkage, type Point } from '../../ik/linkage.js';
import { FULL_LIMB_AXES, type Branch } from './branches.js';

/** A limb with less bend than this shows no way of folding. Radians. */
const NEARLY_STRAIGHT = 0.25;

/** Limits favour a way of folding if they leave this much more room on one side of straight. Radians. */
const LOPSIDED = 0.5;
/** A hinge swings a point, rather than twisting it, if the cosine between its axis and the point is below this. */
const SWINGS = 0.75;
/** The shortest chain with an elbow, as a share of the character's size; its shortest segment, as a share of itself. */
const SHORTEST = { limb: 0.27, segment: 0.18 };
/** How far from the elbow a shoulder and a wrist lie at least, as shares of the furthest joint on their side. */
const FROM_ELBOW = { shoulder: 0.5, wrist: 0.35 };
/**
 * A robot builds a ball joint from three hinges, so its elbow is most often the fourth, even where a long hand or a
 * broad shoulder puts another nearer the middle. Each place away from there, up to `mostPlaces`, costs a share of merit.
 */
const USUAL_ELBOW = { index: 3, mostPlaces: 2, costPerPlace: 0.2 };

/** Radians of range that it is worth for a hinge to fold its limb forward or back. */
const FOLDS_FORWARD = 0.5;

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

/** A chain of joints that one part of the performer can drive. */
export interface Limb extends Branch {
  /** Those of its axes that mimic no other. */
  readonly variables: readonly number[];
  /** 1 on the left, −1 on the right, 0 in the middle. */
  readonly side: number;
  readonly hasTwin: boolean;
  readonly isLeg: boolean;
  readonly elbow?: Elbow;
}

/** The turn about a unit axis that takes one vector towards another. */
function turnAbout(axis: ReadonlyVec3, from: ReadonlyVec3, to: ReadonlyVec3): number {
  return Math.atan2(vec3.dot(cross(from, to), axis), vec3.dot(rejectAxis(newVec3(), from, axis), to));
}

/** The hinge that swings both ends of a chain and parts it most evenly. */
export function findElbow(linkage: Linkage, branch: Branch): Elbow | undefined {
  const { axes } = linkage;
  const { root, tip } = branch;
  const distance = (axis: number, point: ReadonlyVec3): number => vec3.distance(axes[axis].origin, point);
  const swings = (axis: number, point: ReadonlyVec3): boolean =>
    !axes[axis].slides && Math.abs(vec3.dot(unit(minus(point, axes[axis].origin)), axes[axis].direction)) < SWINGS;
  const beyond = (axis: number): number =>
    most([
      distance(axis, tip),
      ...branch.axes.filter((other) => other > axis).map((other) => distance(other, axes[axis].origin)),
    ]);
  const balance = (axis: number): number => Math.min(distance(axis, root), beyond(axis));
  // A long limb has at least two joints at its shoulder, however far apart they are.
  const candidates = branch.axes
    .slice(branch.axes.length >= FULL_LIMB_AXES ? 2 : 1)
    .filter((axis) => swings(axis, root) && swings(axis, tip) && balance(axis) > SHORTEST.segment * branch.length);
  const strayed = (axis: number): number =>
    axes[axis].joint < 0
      ? 0
      : Math.min(USUAL_ELBOW.mostPlaces, Math.abs(branch.axes.indexOf(axis) - USUAL_ELBOW.index));
  const place = best(
    candidates,
    (candidate) => balance(candidate) * (1 - USUAL_ELBOW.costPerPlace * strayed(candidate)),
  );
  // Of several hinges in one place, the elbow has the widest range, or else folds the limb most nearly forward or back.
  const merit = (hinge: number): number => {
    const { lower, upper, direction, origin } = axes[hinge];
    return (
      Math.min(upper - lower, 2 * Math.PI) + FOLDS_FORWARD * Math.abs(cross(direction, unit(minus(origin, root)))[0])
    );
  };
  const isThere = (hinge: number): boolean => place !== undefined && distance(hinge, axes[place].origin) < 1e-6;
  const axis = best(candidates.filter(isThere), merit);
  if (axis === undefined || branch.isInner || branch.length < SHORTEST.limb * linkage.size) return undefined;

  const { origin, direction, lower, upper, joint } = axes[axis];
  const above = branch.axes.filter((other) => other < axis);
  const below = branch.axes.filter(
    (other) => other > axis && distance(other, origin) > FROM_ELBOW.wrist * beyond(axis),
  );
  const span = most(above.map((other) => distance(other, origin)));
  const shoulder =
    above.findLast((other) => swings(other, origin) && distance(other, origin) > FROM_ELBOW.shoulder * span) ??
    above[0];
  const pointAt = (other: number | undefined): Point =>
    other === undefined ? { frame: branch.axes[branch.axes.length - 1], at: tip } : pivotOf(linkage, other);
  const wrist = pointAt(below.at(-1));
  const ankle = pointAt(below.find((other) => swings(other, origin)));

  const bend = turnAbout(direction, minus(ankle.at, origin), minus(origin, axes[shoulder].origin));
  const straight = unwrapAngle(bend, upper - lower < 2 * Math.PI ? (lower + upper) / 2 : 0);
  const room = Math.min(upper - straight, Math.PI) - Math.min(straight - lower, Math.PI);
  const byLimits = joint >= 0 && Math.abs(room) > LOPSIDED ? Math.sign(room) : 0;
  const folds = Math.abs(straight) > NEARLY_STRAIGHT && lower <= 0 && upper >= 0 ? -Math.sign(straight) : byLimits;
  const reach = distance(axis, root) + distance(axis, ankle.at) + vec3.distance(ankle.at, tip);
  return { axis, shoulder: pivotOf(linkage, shoulder), wrist, ankle, straight, folds, reach };
}

/** The way that a straight limb's end starts to move as the elbow's value rises, at home. */
export function foldDirection({ axes }: Linkage, { axis, shoulder }: Elbow, sign = 1): vec3 {
  return scaled(cross(axes[axis].direction, unit(minus(axes[axis].origin, shoulder.at))), sign);
}
