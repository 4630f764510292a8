import { vec3 } from 'gl-matrix';
import { least, most } from '../../math/lists.js';
import { centroid, level, minus, unit } from '../../math/new-vectors.js';
import { BASE } from '../../ik/linkage.js';
import type { Branch, Tree } from './branches.js';
import type { Symmetry } from './symmetry.js';

/** The limbs that a character stands on, with z up. None if it has no legs. */
export function findLegs({ linkage, branches, balls }: Tree, { twins }: Symmetry): Branch[] {
  const limbs = branches.filter((branch) => !branch.isInner && branch.length > 0.2 * linkage.size);
  const paired = new Set(twins.flat());
  const drop = (limb: Branch): number => (limb.root[2] - limb.tip[2]) / limb.length;
  const lowestTip = least(limbs.map((limb) => limb.tip[2]));
  // A tail may hang as low as the feet.
  const withoutTail = (legs: Branch[]): Branch[] =>
    legs.filter((leg) => paired.has(leg)).length >= 4 ? legs.filter((leg) => paired.has(leg)) : legs;

  const hanging = withoutTail(limbs.filter((limb) => drop(limb) > 0.4 && limb.tip[2] - lowestTip < 0.25 * limb.length));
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
    const isMarker = (depth: number): boolean => Math.abs(depth - (root[2] - lowestTip) / length - 0.05) < 0.15;
    const hasOtherPair = twins.some(([limb]) => limbs.includes(limb) && !hanging.includes(limb));
    if (hasOtherPair || depths.every((depth) => depth < 0.35 || isMarker(depth))) return hanging;
  }

  // Legs may also be spread out level, as an insect's are at zero.
  const lowestRoot = least(limbs.map((limb) => limb.root[2]));
  const sprawled = withoutTail(
    limbs.filter((limb) => drop(limb) > -0.4 && limb.axes.length > 1 && limb.root[2] - lowestRoot < 0.4 * limb.length),
  );
  const bias = vec3.length(centroid(sprawled.map((limb) => unit(level(minus(limb.tip, limb.root))))));
  const underside = least(balls.filter((ball) => ball.frame === BASE).map((ball) => ball.at[2]));
  const reachesDown = lowestRoot - underside < 0.6 * most(sprawled.map((limb) => limb.length));
  return sprawled.length > 2 && bias < 0.6 && reachesDown ? sprawled : [];
}

/** Whether wheels carry the character. Some files fix them in place: four like links, level, just above the floor. */
export function hasWheels({ linkage, balls, wheels }: Tree, { across, centre }: Symmetry): boolean {
  if (wheels.length > 0) return true;
  const links = balls.filter((ball) => ball.frame === BASE && ball.source === 'link').map((ball) => ball.at);
  const floor = least(links.map((at) => at[2]));
  const close = 0.01 * linkage.size;
  const low = links.filter((at) => at[2] - floor > close && at[2] - floor < 0.2 * linkage.size);
  return low.some((first) => {
    const abreast = low.filter((at) => Math.abs(at[2] - first[2]) < close).map((at) => minus(at, centre));
    const sides = abreast.map((at) => vec3.dot(at, across));
    return [1, -1].every((side) => sides.filter((offset) => side * offset > 10 * close).length >= 2);
  });
}
