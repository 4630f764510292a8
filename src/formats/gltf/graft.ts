// A Rig in which loose limbs hang where they belong. The file's nodes stay as they are, so poses are converted.
import { vec3, type quat } from 'gl-matrix';
import { Tree as RestTree } from '../../recognise/humanoid/tree.js';
import { readQuat, readVec3, writeQuat, writeVec3 } from '../../math/flat.js';
import { newQuat, relativeRotation, unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Clip } from '../../rig/clip.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';
import { createRig, NodeKind, restTransform, type NodeDescription } from '../../rig/rig.js';
import type { NodeTree } from './tree.js';

/** A node's transform in the frame of any other node. Allocates nothing. */
export function placeUnder(translation: vec3, rotation: quat, world: WorldPose, node: number, parent: number): void {
  const { positions, rotations, scales } = world;
  unrotate(translation, vec3.subtract(translation, positions[node], positions[parent]), rotations[parent]);
  vec3.divide(translation, translation, scales[parent]);
  relativeRotation(rotation, rotations[parent], rotations[node]);
}

/** The tree with some nodes under other parents. Every node stays where it is at rest. */
export function graft(tree: NodeTree, grafts: ReadonlyMap<number, number>): NodeTree {
  if (grafts.size === 0) return tree;
  const { rig, gltfNodes } = tree;
  const atRest = new RestTree(rig);
  const parents = rig.parents.map((parent, node) => grafts.get(node) ?? parent);
  const order: number[] = [];
  const nodes: NodeDescription[] = [];
  const visit = (node: number, parent: number): void => {
    const { translation, rotation, scale } = restTransform(rig, node);
    if (grafts.has(node)) {
      placeUnder(translation, rotation, atRest.rest, node, parents[node]);
      vec3.divide(scale, atRest.rest.scales[node], atRest.rest.scales[parents[node]]);
    }
    nodes.push({ name: rig.names[node], parent, kind: NodeKind.free, translation, rotation, scale });
    const index = order.push(node) - 1;
    parents.forEach((above, child) => above === node && visit(child, index));
  };
  parents.forEach((parent, node) => parent < 0 && visit(node, -1));

  // Grafts that form a loop leave nodes out.
  if (order.length < parents.length) return tree;
  return { rig: createRig(nodes, [], rig.basis), gltfNodes: order.map((node) => gltfNodes[node]) };
}

/** A clip of the file's own tree, as the same motion of the grafted one. */
export function graftClip(clip: Clip, { rig }: NodeTree): Clip {
  if (rig === clip.rig) return clip;
  const sources = rig.names.map((name) => clip.rig.names.indexOf(name));
  return {
    ...clip,
    rig,
    async *keys(from) {
      const [world, own, translation, rotation] = [createWorldPose(clip.rig), createPose(rig), newVec3(), newQuat()];
      for await (const { time, pose } of clip.keys(from)) {
        forwardKinematics(world, clip.rig, pose);
        sources.forEach((source, node) => {
          const parent = sources[rig.parents[node]] ?? -1;
          readVec3(translation, pose.translations, source);
          readQuat(rotation, pose.rotations, source);
          if (parent !== clip.rig.parents[source]) placeUnder(translation, rotation, world, source, parent);
          writeVec3(own.translations, node, translation);
          writeQuat(own.rotations, node, rotation);
        });
        yield { time, pose: { ...own, expressions: pose.expressions } };
      }
    },
  };
}
