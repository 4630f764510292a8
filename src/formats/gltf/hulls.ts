// The outermost vertices that each node carries: all that keeping a character above the floor needs of its meshes.
import type { Document } from '@gltf-transform/core';
import { mat4, vec3 } from 'gl-matrix';
import { readVec3, writeVec3 } from '../../math/flat.js';
import { newMat4 } from '../../math/matrices.js';
import { newVec3 } from '../../math/vectors.js';
import type { Skin, SkinMesh } from '../../skin/mesh.js';
import { DRACO, floatsOf } from './document.js';
import type { GltfJson } from './json.js';

const STEPS = [-2, -1, 0, 1, 2];
/** 98 directions. The vertices that lie furthest along them miss a ball's surface by at most 5% of its radius. */
const DIRECTIONS = Float64Array.from(
  STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => [x, y, z])))
    .filter((direction) => direction.some((step) => step % 2 !== 0))
    .flat(),
);
const COUNT = DIRECTIONS.length / 3;

/** Far above any avatar's. A small file can hang one mesh on thousands of nodes, and must not take hours to open. */
const MOST_VERTICES = 2_000_000;

type Vertices = Pick<SkinMesh, 'positions' | 'influences'> & Record<'joints' | 'weights', ArrayLike<number>>;

const point = newVec3();

/** Gathers `AvatarLooks.hulls`. A vertex counts for the joint that has the most weight on it. */
export class HullBuilder {
  private readonly byNode = new Map<number, { reaches: Float64Array; points: Float64Array }>();

  addMesh({ positions, influences, joints, weights }: Vertices, { nodes, inverseBinds }: Skin): void {
    const binds = nodes.map((_, joint) => mat4.copy(newMat4(), inverseBinds.subarray(16 * joint, 16 * joint + 16)));
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      let most = vertex * influences;
      for (let at = most + 1; at < (vertex + 1) * influences; at++) if (weights[at] > weights[most]) most = at;
      const joint = joints[most] ?? 0;
      if (!(nodes[joint] >= 0)) continue;
      vec3.transformMat4(point, readVec3(point, positions, vertex), binds[joint]);
      if (Number.isFinite(vec3.sqrLen(point))) this.add(nodes[joint]);
    }
  }

  finish(nodeCount: number): Float64Array[] {
    return Array.from({ length: nodeCount }, (_, node) => {
      const points = this.byNode.get(node)?.points ?? new Float64Array();
      const all = Array.from({ length: points.length / 3 }, (_unused, at) => [...points.subarray(3 * at, 3 * at + 3)]);
      return Float64Array.from([...new Map(all.map((each) => [each.join(), each])).values()].flat());
    });
  }

  private add(node: number): void {
    let hull = this.byNode.get(node);
    if (!hull) {
      hull = { reaches: new Float64Array(COUNT).fill(-Infinity), points: new Float64Array(3 * COUNT) };
      this.byNode.set(node, hull);
    }
    const [x, y, z] = point;
    for (let at = 0; at < COUNT; at++) {
      const reach = x * DIRECTIONS[3 * at] + y * DIRECTIONS[3 * at + 1] + z * DIRECTIONS[3 * at + 2];
      if (reach <= hull.reaches[at]) continue;
      hull.reaches[at] = reach;
      writeVec3(hull.points, at, point);
    }
  }
}

/** A damaged mesh is passed over here, since motion can be made without it. So is a file that Draco packs. */
export function readHulls(document: Document, json: GltfJson, gltfNodes: readonly number[]): Float64Array[] {
  const hulls = new HullBuilder();
  const all = document.getRoot().listNodes();
  const nodeOf = new Map(gltfNodes.map((index, node) => [all[index], node]));
  let left = MOST_VERTICES;
  for (const [holder, node] of json.extensionsRequired.includes(DRACO) ? [] : nodeOf) {
    if (left < 0) break;
    const skin = holder.getSkin();
    const binds = skin?.getInverseBindMatrices();
    for (const primitive of holder.getMesh()?.listPrimitives() ?? []) {
      // Setting up a primitive and its joints costs as much as some vertices do.
      left -= (primitive.getAttribute('POSITION')?.getCount() ?? 0) + (binds?.getCount() ?? 0) + 10;
      if (left < 0) break;
      const [positions, joints, weights] = ['POSITION', 'JOINTS_0', 'WEIGHTS_0']
        .map((name) => primitive.getAttribute(name))
        .map((accessor) => (accessor ? floatsOf(accessor) : new Float32Array()));
      const bones = joints.length > 0 ? skin?.listJoints().map((joint) => nodeOf.get(joint) ?? -1) : undefined;
      const nodes = bones ?? [node];
      const inverseBinds = Float64Array.from(bones && binds ? floatsOf(binds) : nodes.flatMap(() => [...newMat4()]));
      hulls.addMesh(
        { positions, influences: bones ? 4 : 0, joints: bones ? joints : [], weights },
        { nodes, inverseBinds },
      );
    }
  }
  return hulls.finish(gltfNodes.length);
}
