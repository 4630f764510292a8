// What a character stands on, measured from its own shapes.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { pointsIn } from '../../math/flat.js';
import { hullOf } from '../../math/hull.js';
import { least, most } from '../../math/lists.js';
import { unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { restingPose } from '../../pipeline/animator.js';
import type { Cast } from '../../pipeline/cast.js';
import type { Character, Patch } from '../../rig/character.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import { NodeKind } from '../../rig/rig.js';

export interface BodyPoint {
  readonly node: number;
  /** In the node's frame and units. */
  readonly at: ReadonlyVec3;
}

export interface Foot {
  readonly node: number;
  readonly sole: readonly BodyPoint[];
}

/** As shares of the character's height: how far above its lowest point a sole reaches, and how far an ankle may be. */
const SOLE_DEPTH = 0.01;
const ANKLE_REACH = 0.1;

export function placePoint(out: vec3, world: WorldPose, { node, at }: BodyPoint): vec3 {
  vec3.transformQuat(out, vec3.multiply(out, at, world.scales[node]), world.rotations[node]);
  return vec3.add(out, out, world.positions[node]);
}

/** The shapes that a simulator would use. */
export const shapesOf = ({ collision, surface }: Character): readonly Patch[] =>
  collision.length > 0 ? collision : surface;

export interface Stance {
  /** For a performer who stands at ease. */
  readonly pose: Pose;
  /** The parts that are then on the floor. None for a character that is bolted down. */
  readonly feet: readonly Foot[];
}

/** Finding one costs as much as a short clip. */
const stances = new WeakMap<Cast, Stance>();

export function stanceOf(cast: Cast): Stance {
  let stance = stances.get(cast);
  if (!stance) {
    const pose = restingPose(cast);
    stances.set(cast, (stance = { pose, feet: findFeet(cast, pose) }));
  }
  return stance;
}

/** A sole of more points than this keeps only its outermost, which costs a few percent of a slide's accuracy. */
const MOST_POINTS = 400;

function outermost(points: readonly BodyPoint[]): readonly BodyPoint[] {
  if (points.length <= MOST_POINTS) return points;
  return [...new Set(points.map(({ node }) => node))].flatMap((node) =>
    pointsIn(hullOf(points.flatMap((point) => (point.node === node ? [...point.at] : [])))).map((at) => ({ node, at })),
  );
}

function findFeet(cast: Cast, pose: Pose): Foot[] {
  const { rig, bones } = cast.character;
  const { root, translations } = cast.plan.channels;
  if (!root && translations.length === 0) return [];
  const world = forwardKinematics(createWorldPose(rig), rig, pose);
  const heightOf = (point: BodyPoint): number => placePoint(newVec3(), world, point)[2];
  const size = most(world.positions.map((position) => position[2]));
  const outline = shapesOf(cast.character).flatMap(({ node, hull }) => pointsIn(hull).map((at) => ({ node, at })));
  const lowest = least(outline.map(heightOf));
  const isLow = (node: number): boolean => Math.abs(world.positions[node][2]) < ANKLE_REACH * size;
  // Where the feet have no shapes, as when meshes are missing, the floor under the lowest joints stands in.
  const underJoints = (): BodyPoint[] =>
    (bones.length > 0 ? bones : [...rig.names.keys()])
      .filter((node) => isLow(node) && rig.parents[node] >= 0)
      .map((node) => {
        const down = unrotate(newVec3(), [0, 0, -world.positions[node][2]], world.rotations[node]);
        return { node, at: vec3.divide(down, down, world.scales[node]) };
      });
  const hasSoles = lowest < 2 * SOLE_DEPTH * size;
  const points = hasSoles ? outline.filter((point) => heightOf(point) < lowest + SOLE_DEPTH * size) : underJoints();

  const carrierOf = (node: number): number =>
    rig.kinds[node] === NodeKind.fixed && rig.parents[node] >= 0 ? carrierOf(rig.parents[node]) : node;
  const carriers = new Set(points.map(({ node }) => carrierOf(node)));
  // Toes belong to their foot.
  const footOf = (node: number): number => {
    const above = rig.parents[node] < 0 ? -1 : carrierOf(rig.parents[node]);
    return carriers.has(above) && rig.parents[above] >= 0 ? footOf(above) : node;
  };
  return [...new Set([...carriers].map(footOf))]
    .sort((a, b) => a - b)
    .map((top) => {
      const sole = points.filter((point) => footOf(carrierOf(point.node)) === top);
      // A shin may carry some of the heel's skin.
      const ankles = sole.map(({ node }) => carrierOf(node)).filter(isLow);
      return { node: ankles.length > 0 ? least(ankles) : top, sole: outermost(sole) };
    });
}

/** Follows one foot from frame to frame. Metres and seconds. */
export class SoleWatch {
  /** Of its lowest point: now, and the greater of now and a frame ago. */
  height = 0;
  stepHeight = 0;
  /** Along the floor, of its slowest point, so that a foot that rolls does not slide. */
  speed = 0;
  private readonly places: vec3[];
  private readonly place = newVec3();

  constructor(private readonly foot: Foot) {
    this.places = foot.sole.map(() => newVec3());
  }

  /** `step` is 0 for the first frame. */
  observe(world: WorldPose, step: number): void {
    let [height, way] = [Infinity, Infinity];
    for (let index = 0; index < this.places.length; index++) {
      const [now, before] = [placePoint(this.place, world, this.foot.sole[index]), this.places[index]];
      height = Math.min(height, now[2]);
      way = Math.min(way, (now[0] - before[0]) ** 2 + (now[1] - before[1]) ** 2);
      vec3.copy(before, now);
    }
    this.stepHeight = step > 0 ? Math.max(height, this.height) : height;
    this.height = height;
    this.speed = step > 0 ? Math.sqrt(way) / step : 0;
  }
}
