import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { spread } from '../../math/lists.js';
import { suggestName } from '../../errors.js';
import { pointsIn } from '../../math/flat.js';
import { HULL_DIRECTIONS } from '../../math/hull.js';
import { centroid, plus } from '../../math/new-vectors.js';
import { IDENTITY } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import type { WorldPose } from '../../rig/kinematics.js';
import type { Complain } from '../complain.js';
import { Contact, type Pair } from './contact.js';
import { PlacedSolid } from './placed.js';
import type { BodySection } from './schema.js';
import { fitSolid, type Role, type Solid } from './solid.js';

/** The points of the world that one Solid should hold, in the reference pose. */
export interface Cloud extends Role {
  readonly node: number;
  readonly points: readonly ReadonlyVec3[];
}

export interface SolidsPlan {
  readonly solids: readonly Solid[];
  readonly pairs: readonly Pair[];
  /** Whether limbs keep out of the body and the floor, and hands keep their touches. */
  readonly isSolid: boolean;
}

/** The part of an upper arm or thigh that is this near its joint, as a share of its size, belongs to the trunk. */
const NEAR_ROOT = 1;

/** The points of a Patch or the like, or `most` of them, in the world of a pose. */
export function inWorld(
  points: ArrayLike<number>,
  node: number,
  { positions, rotations, scales }: WorldPose,
  most = Infinity,
): vec3[] {
  return spread(pointsIn(points), most).map((point) => {
    vec3.transformQuat(point, vec3.multiply(point, point, scales[node]), rotations[node]);
    return vec3.add(point, point, positions[node]);
  });
}

/** The nodes whose meshes a mapping hides. */
export function hiddenNodes({ rig, surface }: Character, { hide = [] }: BodySection, complain: Complain): number[] {
  const meshes = [...new Set(surface.map(({ mesh }) => mesh))];
  return hide.map(String).map((name, index) => {
    if (!meshes.includes(name))
      complain(['hide', index], `the character has no mesh "${name}"`, suggestName(name, meshes));
    return rig.names.indexOf(name);
  });
}

function reshape(
  clouds: readonly Cloud[],
  names: readonly string[],
  reference: WorldPose,
  { shapes = [] }: BodySection,
  complain: Complain,
): readonly Cloud[] {
  return shapes.reduce((before, { on, scale = 1, ball, at }, index) => {
    const carrier = clouds.find(({ node, part }) => names[node] === String(on) && part !== 'prop');
    if (!carrier) {
      const valid = [...new Set(clouds.map(({ node }) => names[node]))];
      return complain(['shapes', index, 'on'], `no shape is on "${on}"`, suggestName(String(on), valid));
    }
    if (at && !ball) complain(['shapes', index, 'at'], '"at" places a ball', 'Give its radius as "ball".');
    const resized = before.map((cloud) => {
      if (cloud.node !== carrier.node || scale === 1) return cloud;
      const middle = centroid(cloud.points);
      return {
        ...cloud,
        points: scale > 0 ? cloud.points.map((point) => vec3.lerp(newVec3(), middle, point, scale)) : [],
      };
    });
    const centre = plus(reference.positions[carrier.node], at ?? newVec3());
    return ball ? [...resized, { ...carrier, points: HULL_DIRECTIONS.map((way) => plus(centre, way, ball)) }] : resized;
  }, clouds);
}

/**
 * Fits Solids to some Clouds, and pairs each limb's with the others. `give` is how deep one may press into another, as a
 * share of its piece's radius; ∞ where they never meet. What overlaps already in the reference
 * pose, as plump thighs do, may go on overlapping by as much.
 */
export function planSolids(
  { rig }: Character,
  clouds: readonly Cloud[],
  reference: WorldPose,
  give: (mover: Solid, obstacle: Solid) => number,
  section: BodySection,
  complain: Complain,
): SolidsPlan {
  const solids = reshape(clouds, rig.names, reference, section, complain)
    .filter(({ points }) => points.length > 0)
    .map(({ points, node, ...role }) => fitSolid(points, node, role, reference));
  const placed = solids.map((solid) => new PlacedSolid(solid));
  for (const each of placed) each.place(reference.positions[each.solid.node], IDENTITY);

  const pairs = solids.flatMap((solid, mover) =>
    solids.flatMap((other, obstacle): Pair[] => {
      // Each pair comes once: arms give way to everything, and a leg only to a later one.
      const givesWay =
        other.part === solid.part ? other.limb > solid.limb : solid.part === 'arm' && other.part !== 'prop';
      if (section.solid === false || !givesWay || solid.part === 'prop') return [];
      const allowances = solid.pieces.map((piece) => {
        if (solid.segment === 0 && vec3.length(plus(solid.centre, piece.centre)) < NEAR_ROOT * solid.radius)
          return Infinity;
        const contact = new Contact(placed[mover], piece, placed[obstacle]);
        return Math.max(contact.measure(0) ? -contact.gap : 0, give(solid, other) * (piece.radius + 1e-9));
      });
      return allowances.some(Number.isFinite) ? [{ mover, obstacle, allowances }] : [];
    }),
  );
  return { solids, pairs, isSolid: section.solid ?? true };
}
