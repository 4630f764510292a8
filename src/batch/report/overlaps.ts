// How deep a character's parts are in each other.
import { quat } from 'gl-matrix';
import { ContactGroup } from '../../mapping/solids/contact.js';
import { PlacedSolid } from '../../mapping/solids/placed.js';
import { newQuat } from '../../math/rotations.js';
import type { Cast } from '../../pipeline/cast.js';
import type { Character } from '../../rig/character.js';
import type { WorldPose } from '../../rig/kinematics.js';
import { NodeKind, type Rig } from '../../rig/rig.js';
import { Overlap, type Shape } from './shapes.js';

/** In metres, with the two nodes. NaN where no two parts could meet. */
export type Deepest = () => { readonly depth: number; readonly nodes?: readonly number[] };

/** Links that are at most this many joints apart are built to overlap. */
const NEIGHBOURS = 2;

function jointsAbove({ parents, kinds }: Rig, node: number): number[] {
  const joints = [];
  for (; node >= 0; node = parents[node]) if (kinds[node] !== NodeKind.fixed) joints.push(node);
  return joints;
}

/** A robot's links, as a simulator would find them. Those that overlap as `shapes` now lie do not count. */
function amongLinks({ rig }: Character, shapes: readonly Shape[]): Deepest {
  const chains = shapes.map(({ node }) => jointsAbove(rig, node));
  const apart = (a: number, b: number): number =>
    chains[a].length + chains[b].length - 2 * chains[a].filter((joint) => chains[b].includes(joint)).length;
  const all = shapes.flatMap((a, first) =>
    shapes.slice(0, first).flatMap((b, second) => (apart(first, second) > NEIGHBOURS ? new Overlap(a, b) : [])),
  );
  const keyOf = ({ a, b }: Overlap): number => Math.max(a.node, b.node) * rig.names.length + Math.min(a.node, b.node);
  const built = new Set(all.filter((pair) => pair.depth() > 0).map(keyOf));
  const pairs = all.filter((pair) => !built.has(keyOf(pair)));
  return () => {
    let deepest: ReturnType<Deepest> = { depth: pairs.length > 0 ? 0 : NaN };
    for (const pair of pairs) {
      const depth = pair.depth(deepest.depth);
      if (depth > 0) deepest = { depth, nodes: [pair.a.node, pair.b.node] };
    }
    return deepest;
  };
}

/** The hulls of a skin overlap at every armpit and under all hair, so an avatar goes by the Solids of its mapping. */
function amongSolids({ plan }: Cast, world: WorldPose): Deepest {
  const placed = plan.solids.map((solid) => new PlacedSolid(solid));
  const groups = ((plan.humanoid?.body ?? plan.solver?.bulk)?.pairs ?? []).map(
    (pair) => new ContactGroup(pair, placed),
  );
  const turn = newQuat();
  return () => {
    for (const each of placed) {
      const { node, rotation } = each.solid;
      each.place(world.positions[node], quat.multiply(turn, world.rotations[node], quat.conjugate(turn, rotation)));
    }
    let deepest: ReturnType<Deepest> = { depth: groups.length > 0 ? 0 : NaN };
    for (const { contacts, mover, obstacle } of groups.filter((group) => group.isWithin(0))) {
      for (const contact of contacts)
        if (contact.measure(-deepest.depth))
          deepest = { depth: -contact.gap, nodes: [mover.solid.node, obstacle.solid.node] };
    }
    return deepest;
  };
}

export function watchOverlaps(cast: Cast, world: WorldPose, shapes: readonly Shape[]): Deepest {
  return cast.character.bones.length > 0 ? amongSolids(cast, world) : amongLinks(cast.character, shapes);
}
