// Which nodes of a rig move something that is seen. The others are an animator's controls, and copies of limbs.
import type { Document } from '@gltf-transform/core';
import { vec3 } from 'gl-matrix';
import type { WorldPose } from '../../rig/kinematics.js';
import { weightedJoints } from './bind-pose.js';
import type { NodeTree } from './tree.js';

/** By glTF index: the joints that move a vertex, and the nodes that hold a mesh with no skin. */
export type Flesh = ReadonlySet<number>;

export function fleshOf(document: Document): Flesh {
  const nodes = document.getRoot().listNodes();
  const weighted = new Set(
    document
      .getRoot()
      .listSkins()
      .flatMap((skin) => [...weightedJoints(skin, nodes)]),
  );
  // Beside a skin, a rigid mesh is a prop, or the shape by which an animator picks a control.
  const counts = (index: number): boolean =>
    weighted.size > 0 ? weighted.has(nodes[index]) : nodes[index].getMesh() !== null;
  return new Set([...nodes.keys()].filter(counts));
}

/** Turns a point of a node's Patch into its offset from that node in the world. */
export function offsetOf(point: vec3, node: number, { rotations, scales }: WorldPose): vec3 {
  return vec3.transformQuat(point, vec3.multiply(point, point, scales[node]), rotations[node]);
}

/** For each node, whether it carries flesh or marks the end of a bone that has some. All do in a file with none. */
export function bodyNodesOf({ rig: { parents }, gltfNodes }: NodeTree, flesh: Flesh): boolean[] {
  const carries = gltfNodes.map((index) => flesh.size === 0 || flesh.has(index));
  const leadsOn = gltfNodes.map(() => false);
  for (let node = parents.length - 1; node >= 0; node--)
    if (carries[node] && parents[node] >= 0) carries[parents[node]] = leadsOn[parents[node]] = true;
  parents.forEach((parent, node) => (carries[node] ||= parent >= 0 && carries[parent] && !leadsOn[parent]));
  return carries;
}
