import type { Document } from '@gltf-transform/core';
import { newMat4 } from '../../math/matrices.js';
import type { Patch } from '../../rig/character.js';
import type { Rig } from '../../rig/rig.js';
import { patchesOf } from '../../skin/patches.js';
import { floatsOf } from './document.js';
import { trianglesOf } from './skin-mesh.js';

/** Far above any avatar's. A small file can hang one mesh on thousands of nodes, and must not take hours to open. */
const MOST_VERTICES = 2_000_000;
/** Setting up a primitive and sampling it costs as much as this many vertices do. */
const PRIMITIVE_COST = 300;

/** A damaged mesh is passed over here, since motion can be made without it. */
export function readPatches(document: Document, rig: Rig, gltfNodes: readonly number[]): Patch[] {
  const patches: Patch[] = [];
  const all = document.getRoot().listNodes();
  const nodeOf = new Map(gltfNodes.map((index, node) => [all[index], node]));
  let left = MOST_VERTICES;
  for (const [holder, node] of nodeOf) {
    const skin = holder.getSkin();
    const binds = skin?.getInverseBindMatrices();
    for (const primitive of holder.getMesh()?.listPrimitives() ?? []) {
      const counts = [primitive.getAttribute('POSITION'), primitive.getIndices()].map((each) => each?.getCount() ?? 0);
      left -= Math.max(counts[0], counts[1] / 6) + (binds?.getCount() ?? 0) + PRIMITIVE_COST;
      if (left < 0) return patches;
      const [positions, joints, weights] = ['POSITION', 'JOINTS_0', 'WEIGHTS_0']
        .map((name) => primitive.getAttribute(name))
        .map((accessor) => (accessor ? floatsOf(accessor) : new Float32Array()));
      const nodes = joints.length > 0 ? skin?.listJoints().map((joint) => nodeOf.get(joint) ?? -1) : undefined;
      const inverseBinds = Float64Array.from(binds ? floatsOf(binds) : (nodes ?? []).flatMap(() => [...newMat4()]));
      const mesh = { positions, triangles: trianglesOf(primitive, counts[0]) };
      const carrier = nodes ? { nodes, inverseBinds, influences: 4, joints, weights } : node;
      for (const patch of patchesOf(rig.names[node], mesh, carrier)) patches.push(patch);
    }
  }
  return patches;
}
