import { quat, vec3 } from 'gl-matrix';
import { newQuat, relativeRotation, unrotate } from '../math/rotations.js';
import { smoothstep } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import type { Body } from '../body/body.js';
import { JOINT_NAMES, JOINT_PARENTS, MAIN_JOINT_COUNT } from '../body/joints.js';

/** Seconds for which a joint that is no longer seen is held, and over which it then goes to rest. */
const HOLD = 0.4;
const TO_REST = 1;
/** The shortest and longest time in which a joint rejoins the performer. A longer absence takes longer. */
const QUICKEST_RETURN = 0.1;
const SLOWEST_RETURN = 0.9;
/** An arm returns sooner: a seated performer raises a hand into the picture all the time. */
const ARM_RETURN = 0.35;
const IS_ARM = JOINT_NAMES.map((name) => /shoulder|elbow|wrist|hand/.test(name));

export const SECONDS_TO_REST = HOLD + TO_REST;

const offset = newVec3();
const turn = newQuat();

/**
 * Hides the moments when a joint, or the whole performer, vanishes or comes back. Each bone is held and then eased in
 * its parent's frame, so a held arm still moves with the trunk and keeps its length.
 */
export class BodyEaser {
  private readonly bones = JOINT_PARENTS.slice(0, MAIN_JOINT_COUNT).map(() => ({
    offset: newVec3(),
    rotation: newQuat(),
    /** Whether its two ends were seen, as two bits. */
    seen: 0,
    /** Seconds since `seen` changed. Between `from` and `to` the bone eases to its input. */
    age: Infinity,
    from: 0,
    to: 0,
  }));
  private started = false;
  private interrupted = false;

  /** Eases the whole body into the next frames, because they will not continue the last. */
  interrupt(): void {
    this.interrupted = true;
  }

  ease({ joints }: Body, step: number): void {
    let easing = false;
    for (let index = 0; index < MAIN_JOINT_COUNT; index++) {
      const bone = this.bones[index];
      const hasEnd = JOINT_PARENTS[index + 1] === index;
      const seen = Number(joints[index].confidence > 0) | (Number(hasEnd && joints[index + 1].confidence > 0) << 1);
      if (!this.started) {
        bone.age = Infinity;
      } else if (seen !== bone.seen || this.interrupted) {
        const vanished = (bone.seen & ~seen) !== 0;
        bone.from = vanished ? HOLD : 0;
        bone.to = vanished
          ? SECONDS_TO_REST
          : this.interrupted
            ? SLOWEST_RETURN
            : Math.min(IS_ARM[index] ? ARM_RETURN : SLOWEST_RETURN, QUICKEST_RETURN + 2 * bone.age);
        bone.age = 0;
      }
      bone.seen = seen;
      const before = bone.age >= bone.to ? 0 : 1 - smoothstep(bone.from, bone.to, bone.age);
      bone.age += step;
      const kept = before === 0 ? 0 : (1 - smoothstep(bone.from, bone.to, bone.age)) / before;
      easing ||= kept > 0;

      const { position, rotation } = joints[index];
      if (index === 0) {
        vec3.copy(offset, position);
        quat.copy(turn, rotation);
      } else {
        const parent = joints[JOINT_PARENTS[index]];
        unrotate(offset, vec3.subtract(offset, position, parent.position), parent.rotation);
        relativeRotation(turn, parent.rotation, rotation);
      }
      vec3.lerp(bone.offset, offset, bone.offset, kept);
      if (kept === 0) quat.copy(bone.rotation, turn);
      else quat.normalize(bone.rotation, quat.slerp(bone.rotation, turn, bone.rotation, kept));
    }
    this.started = true;
    this.interrupted = false;
    if (easing) this.rebuild(joints);
  }

  reset(): void {
    this.started = false;
  }

  private rebuild(joints: Body['joints']): void {
    // Fingers, heels and the face go with their main joint: into its frame first, and back out after it has moved.
    for (let index = MAIN_JOINT_COUNT; index < joints.length; index++) {
      if (joints[index].confidence === 0) continue;
      const { position, rotation } = joints[index];
      const main = joints[mainJointOf(index)];
      unrotate(position, vec3.subtract(position, position, main.position), main.rotation);
      relativeRotation(rotation, main.rotation, rotation);
    }
    vec3.copy(joints[0].position, this.bones[0].offset);
    quat.copy(joints[0].rotation, this.bones[0].rotation);
    for (let index = 1; index < joints.length; index++) {
      const { position, rotation, confidence } = joints[index];
      const isMinor = index >= MAIN_JOINT_COUNT;
      if (isMinor && confidence === 0) continue;
      const parent = joints[isMinor ? mainJointOf(index) : JOINT_PARENTS[index]];
      vec3.transformQuat(position, isMinor ? position : this.bones[index].offset, parent.rotation);
      vec3.add(position, position, parent.position);
      quat.multiply(rotation, parent.rotation, isMinor ? rotation : this.bones[index].rotation);
    }
  }
}

function mainJointOf(joint: number): number {
  return joint < MAIN_JOINT_COUNT ? joint : mainJointOf(JOINT_PARENTS[joint]);
}
