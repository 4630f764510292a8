// Convex hulls by their support points: the points that lie furthest along each of a fixed set of directions.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { FORWARD, LEFT, newVec3, UP } from './vectors.js';

const STEPS = [-2, -1, 0, 1, 2];

/** 98 unit vectors; the second half are the opposites of the first. Their support points miss a ball by 5% of its radius. */
export const HULL_DIRECTIONS: readonly ReadonlyVec3[] = STEPS.flatMap((x) =>
  STEPS.flatMap((y) => STEPS.map((z) => [x, y, z])),
)
  .filter((direction) => direction.some((step) => step % 2 !== 0))
  .map((direction) => vec3.normalize(newVec3(), direction));

/** The outermost of some points, 3 numbers each. The directions are stretched with the points' box, to suit long shapes. */
export function hullOf(points: ArrayLike<number>, directions = HULL_DIRECTIONS): Float64Array {
  const flat = Float64Array.from(points);
  if (flat.length === 0) return flat;
  const extents = [FORWARD, LEFT, UP].map((direction, axis) => {
    const [lowest, highest] = endsAlong(flat, direction);
    return flat[highest + axis] - flat[lowest + axis] || 1;
  });
  const half = directions.slice(0, directions.length / 2);
  const outermost = new Set(half.flatMap((direction) => endsAlong(flat, vec3.divide(newVec3(), direction, extents))));
  return Float64Array.from([...outermost].flatMap((at) => [flat[at], flat[at + 1], flat[at + 2]]));
}

/** Where the points that lie least and furthest along a direction start. */
function endsAlong(points: Float64Array, direction: ReadonlyVec3): number[] {
  const ends = [0, 0];
  let low = Infinity;
  let high = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    const reach = direction[0] * points[at] + direction[1] * points[at + 1] + direction[2] * points[at + 2];
    if (reach < low) ends[0] = at;
    if (reach > high) ends[1] = at;
    low = Math.min(low, reach);
    high = Math.max(high, reach);
  }
  return ends;
}
