// Convex hulls by their support points: the points that lie furthest along each of a fixed set of directions.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { newVec3 } from './vectors.js';

const STEPS = [-2, -1, 0, 1, 2];

/** 98 unit vectors; the second half are the opposites of the first. Their support points miss a ball by 5% of its radius. */
export const HULL_DIRECTIONS: readonly ReadonlyVec3[] = STEPS.flatMap((x) =>
  STEPS.flatMap((y) => STEPS.map((z) => [x, y, z])),
)
  .filter((direction) => direction.some((step) => step % 2 !== 0))
  .map((direction) => vec3.normalize(newVec3(), direction));

/** The outermost of some points, 3 numbers each. The directions are stretched with the points' box, to suit long shapes. */
export function hullOf(points: ArrayLike<number>, directions = HULL_DIRECTIONS): Float64Array {
  const extents = [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < points.length; at += 3)
      [low, high] = [Math.min(low, points[at]), Math.max(high, points[at])];
    return high - low || 1;
  });
  const outermost = new Set<number>();
  for (const direction of directions.slice(0, points.length > 0 ? directions.length / 2 : 0)) {
    const [x, y, z] = extents.map((extent, axis) => direction[axis] / extent);
    let [low, high, lowest, highest] = [Infinity, -Infinity, 0, 0];
    for (let at = 0; at < points.length; at += 3) {
      const reach = x * points[at] + y * points[at + 1] + z * points[at + 2];
      if (reach < low) [low, lowest] = [reach, at];
      if (reach > high) [high, highest] = [reach, at];
    }
    outermost.add(lowest).add(highest);
  }
  return Float64Array.from([...outermost].flatMap((at) => [points[at], points[at + 1], points[at + 2]]));
}
