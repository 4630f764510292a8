import { mat4, vec3, type ReadonlyMat4 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { newMat4, product } from '../../math/matrices.js';
import { newVec3 } from '../../math/vectors.js';
import type { Skin, SkinMesh } from '../../skin/mesh.js';
import { remembered } from '../mesh/mesh.js';
import { invertibleMatrix, type Skeleton } from './skeleton.js';

/** Metres by which a joint's bind transform may misplace a vertex before the mesh gets a joint of its own. */
const TOLERANCE = 5e-5;

export interface BoundMesh {
  /** From the mesh's own frame to the skeleton's bind pose. */
  readonly frame: mat4;
  /** From the indices of its Skin to the skeleton's joints. */
  readonly joints: ReadonlyMap<number, number>;
}

/** For each joint of a Skin that has any weight, the vertices that it moves. */
function verticesByJoint({ joints, weights, influences }: SkinMesh): Map<number, number[]> {
  const moved = new Map<number, number[]>();
  weights.forEach((weight, slot) => {
    if (weight > 0) remembered(moved, joints[slot], () => []).push(Math.floor(slot / influences));
  });
  return moved;
}

function agree(a: ReadonlyMat4, b: ReadonlyMat4, positions: Float32Array, vertices: readonly number[]): boolean {
  const [byA, byB] = [newVec3(), newVec3()];
  return vertices.every((vertex) => {
    vec3.transformMat4(byA, readVec3(byA, positions, vertex), a);
    return vec3.distance(byA, vec3.transformMat4(byB, readVec3(byB, positions, vertex), b)) < TOLERANCE;
  });
}

/**
 * glTF has inverse bind matrices for each skin; USD has one bind transform for each joint. So meshes are moved into
 * one bind pose. One that was bound in another pose gets extra joints, which sit on the real ones.
 */
export class BindPose {
  private readonly binds = new Map<number, mat4>([[0, newMat4()]]);
  /** For each joint, the extra joints on it. */
  private readonly extras = new Map<number, number[]>();

  constructor(private readonly skeleton: Skeleton) {}

  /** In the skeleton's space. A joint that no mesh has placed follows its parent. */
  transformOf(joint: number): mat4 {
    const { parent, rest } = this.skeleton.joints[joint];
    return this.binds.get(joint) ?? product(this.transformOf(parent), invertibleMatrix(rest));
  }

  /** Earlier meshes settle the pose, so give the most important first. */
  bind(mesh: SkinMesh, skin: Skin): BoundMesh {
    const uses = [...verticesByJoint(mesh)].map(([index, vertices]) => {
      const { joint, offset } = this.skeleton.anchors[skin.nodes[index]];
      return {
        index,
        vertices,
        joint,
        toJoint: product(offset, skin.inverseBinds.subarray(index * 16, index * 16 + 16)),
      };
    });
    uses.sort((a, b) => a.joint - b.joint);
    const anchor = uses.find(({ joint }) => joint > 0 && this.binds.has(joint)) ?? uses[0];
    this.binds.set(anchor.joint, this.transformOf(anchor.joint));
    const frame = product(this.transformOf(anchor.joint), anchor.toJoint);

    const jointFor = ({ joint, toJoint, vertices }: (typeof uses)[number]): number => {
      const extras = this.extras.get(joint) ?? [];
      const fits = (other: number): boolean =>
        agree(product(this.transformOf(other), toJoint), frame, mesh.positions, vertices);
      const fitting = this.binds.has(joint) ? [joint, ...extras].find(fits) : undefined;
      const fromJoint = mat4.invert(newMat4(), toJoint);
      if (fitting !== undefined || !fromJoint) return fitting ?? joint;
      const free = this.binds.has(joint)
        ? this.skeleton.add(joint, `${this.skeleton.joints[joint].label}_bind`)
        : joint;
      if (free !== joint) this.extras.set(joint, [...extras, free]);
      this.binds.set(free, product(frame, fromJoint));
      return free;
    };
    return { frame, joints: new Map(uses.map((use) => [use.index, jointFor(use)])) };
  }
}
