// Convex shapes around a character's parts. Lengths are in metres, and axes are the world's in the reference pose.
import { vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { pointsIn } from '../../math/flat.js';
import { HULL_DIRECTIONS, hullOf } from '../../math/hull.js';
import { least, most } from '../../math/lists.js';
import { minus, plus } from '../../math/new-vectors.js';
import { unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { WorldPose } from '../../rig/kinematics.js';

/** A convex hull, by its outermost points. */
export interface Hull {
  /** The middle of its box: for a Solid from its node's joint, and for a piece from the Solid's middle. */
  readonly centre: ReadonlyVec3;
  readonly radius: number;
  /** 3 numbers each, from the centre. */
  readonly points: Float64Array;
}

/** What a Solid is part of. A prop is something held, which only the floor stops. */
export interface Role {
  readonly part: 'trunk' | 'head' | 'arm' | 'leg' | 'prop';
  /** For a limb and its prop: which limb, and 0, 1 or 2 for its upper segment, its lower one, or its hand or foot. */
  readonly limb: number;
  readonly segment: number;
}

export interface Solid extends Hull, Role {
  /** The Rig's node that carries it, with that node's rotation and scale in the reference pose. */
  readonly node: number;
  readonly rotation: ReadonlyQuat;
  readonly scale: ReadonlyVec3;
  /** 4 numbers a face: its outward normal, and its distance from the centre. */
  readonly planes: Float64Array;
  /** It, cut across its length into parts about as long as they are thick. These are what is tested against others. */
  readonly pieces: readonly Hull[];
}

const MOST_PIECES = 3;
/** A piece keeps the points that lie furthest along these, which is ample for something so small. */
const PIECE_DIRECTIONS = HULL_DIRECTIONS.filter(
  (direction) => new Set([...direction].map(Math.abs).filter(Boolean)).size === 1,
);

function boxOf(points: readonly ReadonlyVec3[]): { centre: vec3; extent: vec3 } {
  const [low, high] = [least, most].map((end) =>
    newVec3(...[0, 1, 2].map((axis) => end(points.map((at) => at[axis])))),
  );
  return { centre: vec3.lerp(newVec3(), low, high, 0.5), extent: minus(high, low) };
}

function around(points: readonly ReadonlyVec3[], origin: ReadonlyVec3, directions = HULL_DIRECTIONS): Hull {
  const { centre } = boxOf(points);
  const outermost = hullOf(
    points.flatMap((point) => [...minus(point, centre)]),
    directions,
  );
  return { centre: minus(centre, origin), radius: most(pointsIn(outermost).map(vec3.length)), points: outermost };
}

/** The Solid around some points of the world, in a reference pose. There must be some. */
export function fitSolid(points: readonly ReadonlyVec3[], node: number, role: Role, reference: WorldPose): Solid {
  const hull = around(points, reference.positions[node]);
  const { centre, extent } = boxOf(points);
  const [thinnest, middling, longest] = [...extent].sort((a, b) => a - b);
  const corners = pointsIn(hull.points);
  // Normals are squeezed as the box is stretched, so that a long shape has as many faces along it as around its ends.
  const squeeze = [...extent].map((length) => 1 / Math.sqrt(length + 1e-3 * longest + 1e-12));
  const planes = HULL_DIRECTIONS.flatMap((direction) => {
    const normal = vec3.normalize(newVec3(), vec3.multiply(newVec3(), direction, squeeze));
    return [...normal, most(corners.map((corner) => vec3.dot(corner, normal)))];
  });

  const axis = [...extent].indexOf(longest);
  const count =
    role.limb < 0 || role.part === 'prop' ? 1 : Math.min(MOST_PIECES, Math.ceil(longest / (thinnest + middling)) || 1);
  const pieceOf = (point: ReadonlyVec3): number =>
    Math.min(count - 1, Math.floor(((point[axis] - centre[axis]) / longest + 0.5) * count) || 0);
  const pieces = Array.from({ length: count }, (_, piece) => points.filter((point) => pieceOf(point) === piece))
    .filter((own) => own.length > 0)
    .map((own) => around(own, centre, count === 1 ? HULL_DIRECTIONS : PIECE_DIRECTIONS));
  const frame = { node, rotation: reference.rotations[node], scale: reference.scales[node] };
  return { ...hull, ...role, ...frame, planes: Float64Array.from(planes), pieces };
}

/** A Solid's outermost points in its node's own frame and units, for drawing it. */
export function pointsInNode({ points, centre, rotation, scale }: Solid): vec3[] {
  return pointsIn(points).map((point) => vec3.divide(point, unrotate(point, plus(point, centre), rotation), scale));
}
