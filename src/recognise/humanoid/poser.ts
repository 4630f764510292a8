import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { minus, unit } from '../../math/new-vectors.js';
import { writeQuat } from '../../math/flat.js';
import { newQuat, relativeRotation, rotationBetween, unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose, type Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';

/** Poses a Rig a bone at a time, from rest. Directions and rotations are in the figure's own frame, `stance`. */
export class Poser {
  readonly pose: Pose;
  private readonly world: WorldPose;
  /** Nodes from this one on may not be where the pose puts them. Parents come first, so those before it are. */
  private stale = 0;

  constructor(
    private readonly rig: Rig,
    private readonly stance: ReadonlyQuat,
  ) {
    this.pose = createPose(rig);
    this.world = createWorldPose(rig);
  }

  offset(from: number, to: number): vec3 {
    const { positions } = this.placedUpTo(Math.max(from, to));
    return unrotate(newVec3(), minus(positions[to], positions[from]), this.stance);
  }

  rotationOf(node: number): quat {
    return relativeRotation(newQuat(), this.stance, this.placedUpTo(node).rotations[node]);
  }

  /** Sets a node's rotation, which carries along all that hangs from it. */
  setRotation(node: number, rotation: ReadonlyQuat): void {
    const parent = this.rig.parents[node];
    const above = parent < 0 ? this.rig.basis.rotation : this.placedUpTo(parent).rotations[parent];
    const local = relativeRotation(newQuat(), above, quat.multiply(newQuat(), this.stance, rotation));
    writeQuat(this.pose.rotations, node, quat.normalize(local, local));
    this.stale = Math.min(this.stale, node);
  }

  turn(node: number, turn: ReadonlyQuat): void {
    this.setRotation(node, quat.multiply(newQuat(), turn, this.rotationOf(node)));
  }

  /** Bends at a node, without twisting, until `target` lies in that direction from it. */
  aim(node: number, target: number, direction: ReadonlyVec3): void {
    const present = unit(this.offset(node, target));
    if (vec3.sqrLen(present) > 0) this.turn(node, rotationBetween(newQuat(), present, direction));
  }

  private placedUpTo(last: number): WorldPose {
    const nodes = [];
    for (; this.stale <= last; this.stale++) nodes.push(this.stale);
    return forwardKinematics(this.world, this.rig, this.pose, nodes);
  }
}
