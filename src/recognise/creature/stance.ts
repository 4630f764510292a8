import { vec3 } from 'gl-matrix';
import { least, most } from '../../math/lists.js';
import { centroid, level, minus, unit } from '../../math/new-vectors.js';
import { BASE } from '../../ik/linkage.js';
import type { Branch, Tree } from './branches.js';
import type { Symmetry } from './symmetry.js';

/** The shortest leg, as a share of the character's size. */
const SHORTEST_LEG = 0.2;
/** In leg lengths: a hanging leg's least drop, its tip's height over the lowest, and the trunk's depth below the hips. */
const HANGING = { drop: 0.4, tipHeight: 0.25, trunkDepth: 0.35 };
/** A link that only marks the floor lies about this far below the feet, in leg lengths. */
const FLOOR_MARKER = { depth: 0.05, tolerance: 0.15 };
/** In leg lengths: a sprawled leg's rise, its root's height over the lowest, and the belly's depth below that. */
const SPRAWLED = { rise: 0.4, rootHeight: 0.4, bellyDepth: 0.6 };
/** Sprawled legs point all round, so the mean of their directions is shorter than this. */
const ALL_ROUND = 0.6;
/** Shares of the character's size: heights that count as one, a wheel's greatest height, and its least offset. */
const FIXED_WHEEL = { level: 0.01, height: 0.2, offset: 0.1 };

/** The limbs that a character stands on, with z up. None if it has no legs. */
export function findLegs({ linkage, branches, balls }: Tree, { twins }: Symmetry): Branch[] {
  const limbs = branches.filter((branch) => !branch.isInner && branch.length > SHORTEST_LEG * linkage.size);
  const paired = new Set(twins.flat());
  const drop = (limb: Branch): number => (limb.root[2] - limb.tip[2]) / limb.length;
  const lowestTip = least(limbs.map((limb) => limb.tip[2]));
  // A tail may hang as low as the feet.
  const withoutTail = (legs: Branch[]): Branch[] =>
    legs.filter((leg) => paired.has(leg)).length >= 4 ? legs.filter((leg) => paired.has(leg)) : legs;

  const hanging = withoutTail(
    limbs.filter((limb) => drop(limb) > HANGING.drop && limb.tip[2] - lowestTip < HANGING.tipHeight * limb.length),
  );
  if (hanging.length > 2) return hanging;
  if (hanging.length === 2) {
    // Arms hang too, but from the top of a body. A link on the floor between the feet is only a marker.
    const [{ root, length }] = hanging;
    const trunk = [
      ...branches
        .filter((branch) => branch.isInner && linkage.axes[branch.axes[0]].joint >= 0)
        .map(({ root: at }) => at),
      ...balls.filter((ball) => ball.frame === BASE).map((ball) => ball.at),
    ];
    const depths = trunk.map((point) => (root[2] - point[2]) / length);
    const isMarker = (depth: number): boolean =>
      Math.abs(depth - (root[2] - lowestTip) / length - FLOOR_MARKER.depth) < FLOOR_MARKER.tolerance;
    const hasOtherPair = twins.some(([limb]) => limbs.includes(limb) && !hanging.includes(limb));
    if (hasOtherPair || depths.every((depth) => depth < HANGING.trunkDepth || isMarker(depth))) return hanging;
  }

  // Legs may also be spread out level, as an insect's are at zero.
  const lowestRoot = least(limbs.map((limb) => limb.root[2]));
  const sprawled = withoutTail(
    limbs.filter(
      (limb) =>
        drop(limb) > -SPRAWLED.rise &&
        limb.axes.length > 1 &&
        limb.root[2] - lowestRoot < SPRAWLED.rootHeight * limb.length,
    ),
  );
  const bias = vec3.length(centroid(sprawled.map((limb) => unit(level(minus(limb.tip, limb.root))))));
  const underside = least(balls.filter((ball) => ball.frame === BASE).map((ball) => ball.at[2]));
  const reachesDown = lowestRoot - underside < SPRAWLED.bellyDepth * most(sprawled.map((limb) => limb.length));
  return sprawled.length > 2 && bias < ALL_ROUND && reachesDown ? sprawled : [];
}

/** Whether wheels carry the character. Some files fix them in place: four like links, level, just above the floor. */
export function hasWheels({ linkage, balls, wheels }: Tree, { across, centre }: Symmetry): boolean {
  if (wheels.length > 0) return true;
  const links = balls.filter((ball) => ball.frame === BASE && ball.source === 'link').map((ball) => ball.at);
  const floor = least(links.map((at) => at[2]));
  const close = FIXED_WHEEL.level * linkage.size;
  const low = links.filter((at) => at[2] - floor > close && at[2] - floor < FIXED_WHEEL.height * linkage.size);
  return low.some((first) => {
    const abreast = low.filter((at) => Math.abs(at[2] - first[2]) < close).map((at) => minus(at, centre));
    const sides = abreast.map((at) => vec3.dot(at, across));
    return [1, -1].every(
      (side) => sides.filter((offset) => side * offset > FIXED_WHEEL.offset * linkage.size).length >= 2,
    );
  });
}
