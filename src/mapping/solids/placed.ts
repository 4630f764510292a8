// Questions about Solids where they now are. None allocates.
import { vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { blendRows, softSupport } from '../../math/support.js';
import { newVec3 } from '../../math/vectors.js';
import type { Hull, Solid } from './solid.js';

/** Faces and points this near the outermost count with it, as a share of a shape's radius, so that contacts glide. */
const SOFTNESS = 0.12;

const local = newVec3();
const way = newVec3();
const distances = new Float64Array(256);

/** A Solid in the world. */
export class PlacedSolid {
  readonly centre = newVec3();
  /** Its turn from the reference pose, as a matrix by columns. */
  private readonly m = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);

  constructor(readonly solid: Solid) {}

  /** `joint` is where its node is, and `turn` the node's change in world rotation from the reference pose. */
  place(joint: ReadonlyVec3, turn: ReadonlyQuat): void {
    const { m, centre } = this;
    const x = turn[0];
    const y = turn[1];
    const z = turn[2];
    const w = turn[3];
    m[0] = 1 - 2 * (y * y + z * z);
    m[1] = 2 * (x * y + z * w);
    m[2] = 2 * (x * z - y * w);
    m[3] = 2 * (x * y - z * w);
    m[4] = 1 - 2 * (x * x + z * z);
    m[5] = 2 * (y * z + x * w);
    m[6] = 2 * (x * z + y * w);
    m[7] = 2 * (y * z - x * w);
    m[8] = 1 - 2 * (x * x + y * y);
    vec3.add(centre, this.toWorld(centre, this.solid.centre), joint);
  }

  toWorld(out: vec3, vector: ReadonlyVec3): vec3 {
    return vec3.transformMat3(out, vector, this.m);
  }

  toLocal(out: vec3, vector: ReadonlyVec3): vec3 {
    const { m } = this;
    const x = vector[0];
    const y = vector[1];
    const z = vector[2];
    return vec3.set(
      out,
      m[0] * x + m[1] * y + m[2] * z,
      m[3] * x + m[4] * y + m[5] * z,
      m[6] * x + m[7] * y + m[8] * z,
    );
  }

  /** How far it, or one of its pieces, reaches from its own centre along a unit vector. `out` is the way to that side. */
  reach(out: vec3, direction: ReadonlyVec3, { points, radius }: Hull = this.solid): number {
    const reach = softSupport(out, points, this.toLocal(local, direction), SOFTNESS * radius + 1e-9);
    this.toWorld(out, out);
    return reach;
  }

  /** The height of its lowest point, or `bound` if that is lower. */
  lowest(bound = Infinity): number {
    const { m, centre } = this;
    const { points, radius } = this.solid;
    if (centre[2] - radius >= bound) return bound;
    let lowest = bound - centre[2];
    for (let at = 0; at < points.length; at += 3)
      lowest = Math.min(lowest, m[2] * points[at] + m[5] * points[at + 1] + m[8] * points[at + 2]);
    return lowest + centre[2];
  }

  /** How far a point is outside it; below zero inside. `normal` becomes the way out, in its own frame. */
  distance(normal: vec3, point: ReadonlyVec3): number {
    const { planes, radius } = this.solid;
    this.toLocal(local, vec3.subtract(local, point, this.centre));
    const x = local[0];
    const y = local[1];
    const z = local[2];
    let distance = -Infinity;
    for (let face = 0, at = 0; at < planes.length; face++, at += 4) {
      const own = (distances[face] = planes[at] * x + planes[at + 1] * y + planes[at + 2] * z - planes[at + 3]);
      if (own > distance) distance = own;
    }
    blendRows(normal, planes, 4, distances, distance - SOFTNESS * radius - 1e-9);
    vec3.normalize(normal, normal);
    return distance;
  }

  /** How far along a unit vector a ray leaves it; −∞ if the ray's line misses it. */
  exit(from: ReadonlyVec3, direction: ReadonlyVec3): number {
    const { planes } = this.solid;
    this.toLocal(local, vec3.subtract(local, from, this.centre));
    this.toLocal(way, direction);
    let entry = -Infinity;
    let exit = Infinity;
    for (let at = 0; at < planes.length; at += 4) {
      const room = planes[at + 3] - planes[at] * local[0] - planes[at + 1] * local[1] - planes[at + 2] * local[2];
      const speed = planes[at] * way[0] + planes[at + 1] * way[1] + planes[at + 2] * way[2];
      if (speed >= 0) exit = Math.min(exit, room / (speed + 1e-12));
      else entry = Math.max(entry, room / speed);
    }
    return entry < exit ? exit : -Infinity;
  }
}
