import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { readQuat, writeQuat } from '../../../math/flat.js';
import { newQuat, unrotate } from '../../../math/rotations.js';
import { newVec3 } from '../../../math/vectors.js';
import { createWorldPose, forwardKinematics } from '../../../rig/kinematics.js';
import { applyMimics, createPose, type Pose } from '../../../rig/pose.js';
import type { Rig } from '../../../rig/rig.js';
import type { Anatomy } from '../../../recognise/creature/anatomy.js';
import { BASE } from '../../../ik/linkage.js';

const rotation = newQuat();
const turn = newQuat();

/** Writes a Linkage's values into a Pose of the Rig that it came from. */
export class PoseWriter {
  private readonly joints: readonly { axis: number; joint: number }[];
  /** Each bone's first hinge of three, and their directions in the bone's own frame. */
  private readonly bones: readonly { node: number; first: number; directions: readonly ReadonlyVec3[] }[];

  constructor(
    private readonly rig: Rig,
    private readonly anatomy: Anatomy,
    bones: readonly number[],
    /** The axes to write, if not all. */
    only?: readonly number[],
  ) {
    const { axes } = anatomy.linkage;
    const pose = createPose(rig);
    quat.copy(pose.rootRotation, anatomy.turn);
    const home = forwardKinematics(createWorldPose(rig), rig, pose);
    this.joints = axes.flatMap(({ joint, leader }, axis) =>
      joint >= 0 && leader === axis && (only?.includes(axis) ?? true) ? { axis, joint } : [],
    );
    this.bones = bones.map((node) => {
      const first = axes.findIndex((axis, index) => index > BASE && axis.node === node);
      const own = axes.slice(first, first + 3);
      return { node, first, directions: own.map((axis) => unrotate(newVec3(), axis.direction, home.rotations[node])) };
    });
  }

  write(out: Pose, values: Float64Array): void {
    for (const { axis, joint } of this.joints) out.values[joint] = values[axis];
    applyMimics(out, this.rig);
    for (const { node, first, directions } of this.bones) {
      readQuat(rotation, this.rig.restRotations, node);
      for (let index = 0; index < 3; index++) {
        quat.multiply(rotation, rotation, quat.setAxisAngle(turn, directions[index], values[first + index]));
      }
      writeQuat(out.rotations, node, rotation);
    }
  }

  writeRoot(out: Pose, position: ReadonlyVec3, baseRotation: ReadonlyQuat): void {
    vec3.copy(out.rootPosition, position);
    quat.multiply(out.rootRotation, baseRotation, this.anatomy.turn);
  }
}
