// A character's own convex shapes in the world, as a simulator has them. The mappers' simpler ones are not their own judge.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { placePoint, shapesOf } from '../../formats/training/feet.js';
import { pointsIn, readVec3 } from '../../math/flat.js';
import { HULL_DIRECTIONS } from '../../math/hull.js';
import { most } from '../../math/lists.js';
import { centroid } from '../../math/new-vectors.js';
import { unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character, Patch } from '../../rig/character.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';

const [local, opposite, trial] = [newVec3(), newVec3(), newVec3()];

export class Shape {
  readonly node: number;
  readonly centre = newVec3();
  readonly radius: number;
  private readonly middle: ReadonlyVec3;

  /** `world` is the one that will hold each frame. Its scales do not change. */
  constructor(
    private readonly patch: Patch,
    private readonly world: WorldPose,
  ) {
    const points = pointsIn(patch.hull);
    this.node = patch.node;
    this.middle = centroid(points);
    this.radius =
      most(points.map((at) => vec3.distance(at, this.middle))) * most([...world.scales[this.node]].map(Math.abs));
  }

  place(): void {
    placePoint(this.centre, this.world, { node: this.node, at: this.middle });
  }

  /** Its support function: the furthest that it lies along a unit vector, from the world's origin. */
  reach(direction: ReadonlyVec3): number {
    const { node, world } = this;
    const { hull } = this.patch;
    vec3.multiply(local, unrotate(local, direction, world.rotations[node]), world.scales[node]);
    let reach = -Infinity;
    for (let at = 0; at < hull.length; at += 3) {
      const along = hull[at] * local[0] + hull[at + 1] * local[1] + hull[at + 2] * local[2];
      if (along > reach) reach = along;
    }
    return reach + vec3.dot(world.positions[node], direction);
  }

  forCornersBelow(height: number, use: (corner: ReadonlyVec3) => void): void {
    if (this.centre[2] - this.radius >= height) return;
    const [{ hull }, corner] = [this.patch, { node: this.node, at: local }];
    for (let index = 0; index < hull.length / 3; index++) {
      readVec3(local, hull, index);
      if (placePoint(local, this.world, corner)[2] < height) use(local);
    }
  }
}

/** The turns, in radians, by which the best direction is refined. The first is about the spacing of HULL_DIRECTIONS. */
const REFINEMENTS = [0.3, 0.15, 0.15, 0.07, 0.07, 0.03, 0.03, 0.01];
const NUDGES = HULL_DIRECTIONS.filter(
  (direction) => new Set(Array.from(direction, Math.abs).filter(Boolean)).size === 1,
);

export class Overlap {
  /** The direction that last did best. While it still parts them, no other is tried. */
  private readonly axis = newVec3(0, 0, 1);

  constructor(
    readonly a: Shape,
    readonly b: Shape,
  ) {}

  /** The shortest move that would part the two, by the separating axis theorem; 0 if it is no more than `atLeast`. */
  depth(atLeast = 0): number {
    const { a, b, axis } = this;
    if (vec3.distance(a.centre, b.centre) > a.radius + b.radius - atLeast) return 0;
    let depth = this.along(axis);
    if (depth <= atLeast) return 0;
    const partsThem = (direction: ReadonlyVec3): boolean => {
      const along = this.along(direction);
      if (along < depth) vec3.copy(axis, direction);
      return (depth = Math.min(depth, along)) <= atLeast;
    };
    if (HULL_DIRECTIONS.some(partsThem)) return 0;
    for (const turn of REFINEMENTS)
      if (NUDGES.some((nudge) => partsThem(vec3.normalize(trial, vec3.scaleAndAdd(trial, axis, nudge, turn)))))
        return 0;
    return depth;
  }

  private along(direction: ReadonlyVec3): number {
    return this.a.reach(direction) + this.b.reach(vec3.negate(opposite, direction));
  }
}

/** The shapes as the file draws them, and the WorldPose by which they are placed from then on. */
export function findShapes(character: Character): { world: WorldPose; shapes: Shape[] } {
  const { rig } = character;
  const drawn = createPose(rig);
  drawn.values.fill(0);
  const world = forwardKinematics(createWorldPose(rig), rig, drawn);
  const shapes = shapesOf(character).map((patch) => new Shape(patch, world));
  for (const shape of shapes) shape.place();
  return { world, shapes };
}
