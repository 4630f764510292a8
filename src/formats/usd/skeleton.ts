import { mat4, quat, vec3 } from 'gl-matrix';
import { composeMatrix, newMat4, type Transform, product } from '../../math/matrices.js';
import { newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { localTransform } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import { restTransform, type Rig } from '../../rig/rig.js';
import { Namer, ROOT_JOINT } from './names.js';
import { basisRotation, rootTransform } from './space.js';

/** Where a node of the Rig is: its world transform is its joint's times `offset`. */
export interface Anchor {
  readonly joint: number;
  readonly offset: mat4;
  /** The rotation in `offset`. */
  readonly turn: quat;
}

export interface SkeletonJoint {
  readonly path: string;
  /** Its name in the source. */
  readonly label: string;
  readonly parent: number;
  /** The Rig's node that it follows, and where that node's parent is. The root and extra joints have neither. */
  readonly source?: { readonly node: number; readonly above: Anchor };
  readonly rest: Transform;
}

export interface JointChoice {
  /** The nodes that must be joints. */
  readonly needed: ReadonlySet<number>;
  /** A node that never moves against the world's root, and is to be the root joint. */
  readonly root?: number;
}

export function identityTransform(): Transform {
  return { translation: newVec3(), rotation: newQuat(), scale: newVec3(1, 1, 1) };
}

/** The scale without its even part, in the 16-bit floats that a SkelAnimation has for it. */
function unevenPart(scale: vec3): vec3 {
  const largest = Math.max(...[...scale].map(Math.abs)) || 1;
  const [x, y, z] = [...scale].map((value) => {
    const step = 2 ** Math.max(-24, Math.floor(Math.log2(Math.abs(value / largest))) - 10);
    return Math.round(value / largest / step) * step;
  });
  return newVec3(x, y, z);
}

/** A scale of zero hides what hangs from a node. Frames are worked out as if it were 1. */
export function invertibleMatrix({ scale, ...place }: Transform): mat4 {
  return composeMatrix({ ...place, scale: newVec3(scale[0] || 1, scale[1] || 1, scale[2] || 1) });
}

/**
 * A Rig as retargeting wants it: one root joint, at the origin and unturned, and bones in metres without scale. The
 * file's axes and units, and nodes such as an armature, are folded into the joints below them, which changes no world
 * position. Only uneven scales stay.
 */
export class Skeleton {
  readonly joints: SkeletonJoint[];
  /** By the Rig's nodes. */
  readonly anchors: Anchor[] = [];
  private readonly names = new Namer(ROOT_JOINT);

  constructor(
    private readonly rig: Rig,
    { needed, root }: JointChoice,
  ) {
    this.joints = [
      { path: ROOT_JOINT, label: rig.names[root ?? -1] ?? ROOT_JOINT, parent: -1, rest: identityTransform() },
    ];
    const carries = new Set(needed);
    for (let node = rig.parents.length - 1; node >= 0; node--) if (carries.has(node)) carries.add(rig.parents[node]);

    const [turn, unit] = [basisRotation(rig.basis), rig.basis.scale];
    const offset = composeMatrix({ translation: newVec3(), rotation: turn, scale: newVec3(unit, unit, unit) });
    rig.parents.forEach((parent, node) => {
      const above = parent < 0 ? { joint: 0, offset, turn } : this.anchors[parent];
      const own = restTransform(rig, node);
      const rest = {
        translation: vec3.transformMat4(newVec3(), own.translation, above.offset),
        rotation: quat.multiply(newQuat(), above.turn, own.rotation),
        scale: unevenPart(own.scale),
      };
      const isEven = [...rest.scale].every((value) => value === 1);
      if (isEven ? !needed.has(node) || node === root : !carries.has(node)) {
        this.anchors.push({
          joint: above.joint,
          offset: product(above.offset, composeMatrix(own)),
          turn: rest.rotation,
        });
        return;
      }
      const joint = this.add(above.joint, rig.names[node], rest, { node, above });
      const toJoint = mat4.invert(newMat4(), invertibleMatrix(rest)) ?? newMat4();
      const left = product(toJoint, product(above.offset, invertibleMatrix(own)));
      this.anchors.push({ joint, offset: left, turn: newQuat() });
    });
  }

  /** Without a source, the new joint stays exactly on its parent. */
  add(parent: number, label: string, rest = identityTransform(), source?: SkeletonJoint['source']): number {
    const path = `${this.joints[parent].path}/${this.names.take(label, 'joint')}`;
    return this.joints.push({ path, label, parent, source, rest }) - 1;
  }

  /** A joint's transform in its parent's frame. Allocates nothing. */
  place(out: Transform, joint: number, pose: Pose): Transform {
    const { source, rest } = this.joints[joint];
    vec3.copy(out.scale, rest.scale);
    if (source) {
      localTransform(out.translation, out.rotation, this.rig, pose, source.node);
      vec3.transformMat4(out.translation, out.translation, source.above.offset);
      quat.multiply(out.rotation, source.above.turn, out.rotation);
    } else if (joint === 0) {
      rootTransform(out, pose);
    } else {
      vec3.copy(out.translation, rest.translation);
      quat.copy(out.rotation, rest.rotation);
    }
    return out;
  }
}
