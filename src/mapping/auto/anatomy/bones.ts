import { z } from 'zod';
import type { Character } from '../../../rig/character.js';
import { NodeKind } from '../../../rig/rig.js';

const skinsSchema = z.object({ skins: z.array(z.object({ joints: z.array(z.number()) })).default([]) });

function skinJointsOf(glb: Uint8Array): Set<number> {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  const { skins } = skinsSchema.parse(JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length))));
  return new Set(skins.flatMap((skin) => skin.joints));
}

/** The free nodes that the solver may turn: a skin's joints, or with no skin all of them. A URDF has none. */
export function bonesOf({ rig, looks }: Character): Set<number> {
  if (looks.kind === 'urdf') return new Set();
  const free = [...rig.kinds.keys()].filter((node) => rig.kinds[node] === NodeKind.free);
  if (looks.kind === 'skeleton') return new Set(free);
  const skinned = skinJointsOf(looks.glb);
  return new Set(free.filter((node) => skinned.size === 0 || skinned.has(looks.gltfNodes[node])));
}
