import type { ReadonlyVec3, vec3 } from 'gl-matrix';

const reaches = new Float64Array(1024);

/**
 * How far some points (3 numbers each, at most 1,024) reach along a unit vector. `out` becomes the weighted middle of
 * those within `softness` of that, which unlike the furthest point moves smoothly as a flat side turns to face it.
 */
export function softSupport(out: vec3, points: Float64Array, direction: ReadonlyVec3, softness: number): number {
  const count = points.length / 3;
  const x = direction[0];
  const y = direction[1];
  const z = direction[2];
  let furthest = -Infinity;
  for (let index = 0, at = 0; index < count; index++, at += 3) {
    const reach = (reaches[index] = points[at] * x + points[at + 1] * y + points[at + 2] * z);
    if (reach > furthest) furthest = reach;
  }
  blendRows(out, points, 3, reaches, furthest - softness);
  return furthest;
}

/** The mean of the first three numbers of each row, weighted by the square of how far its score is above `least`. */
export function blendRows(out: vec3, rows: Float64Array, width: number, scores: Float64Array, least: number): void {
  let [x, y, z, total] = [0, 0, 0, 1e-300];
  for (let index = 0, at = 0; at < rows.length; index++, at += width) {
    const above = scores[index] - least;
    if (above <= 0) continue;
    const weight = above * above;
    x += weight * rows[at];
    y += weight * rows[at + 1];
    z += weight * rows[at + 2];
    total += weight;
  }
  out[0] = x / total;
  out[1] = y / total;
  out[2] = z / total;
}
