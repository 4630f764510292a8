import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { sum } from '../../math/lists.js';
import { minus } from '../../math/new-vectors.js';
import { newVec3 } from '../../math/vectors.js';

/** A point of a surface, with the area that it stands for. */
export interface Sample {
  readonly point: ReadonlyVec3;
  readonly area: number;
}

/** A part's box leaves out this share of its surface at each end. */
const OUTSKIRTS = 0.08;
/** A box's own corners are 1.4 times as far out as its median point. What is further than this sticks out. */
const FURTHEST = 1.55;

/** The value below which a share of the area lies. */
function weightedQuantile(samples: readonly Sample[], valueOf: (point: ReadonlyVec3) => number, share: number): number {
  const sorted = samples.map(({ point, area }) => [valueOf(point), area]).sort(([a], [b]) => a - b);
  let left = share * sum(samples.map(({ area }) => area));
  return (sorted.find(([, area]) => (left -= area) <= 0) ?? sorted[sorted.length - 1])[0];
}

/** A part's points without what sticks out of its bulk: a brim, a plume, pigtails, a trailing sleeve. */
export function fleshOf(samples: readonly Sample[]): ReadonlyVec3[] {
  if (!samples.some(({ area }) => area > 0)) return samples.map(({ point }) => point);
  const [low, high] = [OUTSKIRTS, 1 - OUTSKIRTS].map((share) =>
    newVec3(...[0, 1, 2].map((axis) => weightedQuantile(samples, (point) => point[axis], share))),
  );
  const middle = vec3.lerp(newVec3(), low, high, 0.5);
  const extent = [...minus(high, low)].map((length) => length + 0.1 * vec3.distance(low, high) + 1e-12);
  const scratch = newVec3();
  const remoteness = (point: ReadonlyVec3): number =>
    vec3.length(vec3.divide(scratch, vec3.subtract(scratch, point, middle), extent));
  const bound = FURTHEST * weightedQuantile(samples, remoteness, 0.5);
  return samples.map(({ point }) => point).filter((point) => remoteness(point) <= bound);
}
