import { quat, vec3 } from 'gl-matrix';
import { relativeRotation } from '../math/rotations.js';
import { lerp, smoothstep } from '../math/scalars.js';
import { AdaptiveFilter } from './adaptive-filter.js';
import type { Body } from '../body/body.js';
import { JOINT_NAMES, JOINT_PARENTS, MAIN_JOINT_COUNT } from '../body/joints.js';
import { PositionGate } from './spike-gate.js';

/** A limb's length in metres. Dividing by it turns an offset's change into radians. */
const LIMB = 0.33;
/** A limb bone's length is the mean of all that was seen of it, up to this many seconds. */
const LENGTH_MEMORY = 8;
/** A joint that the tracker only infers, as its confidence falls through this range, is followed this much more slowly. */
const [INFERRED, LEAST_TRUST] = [[0.8, 0.25], 0.6] as const;

/** Smooths a Body. It filters bones, not places, so that walking does not loosen the hold on a still arm. */
export class BodySmoother {
  private readonly bones = JOINT_NAMES.map((name) => ({
    leaps: new PositionGate(),
    /** Whether the joint was seen in the last frame, and whether its parent was too. */
    seen: false,
    anchored: false,
    offset: new AdaptiveFilter(3),
    rotation: new AdaptiveFilter(4),
    /** A limb bone cannot stretch, so its length is filtered apart, and noise in it does not pass for motion. */
    isLimb: /elbow|wrist|knee|ankle/.test(name),
    length: 0,
    seenFor: 0,
  }));

  /**
   * For the Body as it was seen, before a spike can spread to the rotations that are derived from it. Returns whether a
   * main joint's first place was wild.
   */
  rejectSpikes({ joints }: Body, step: number): boolean {
    let wasWild = false;
    // A bone is held as a whole, so a wrist that is held still goes along with its elbow.
    for (let index = joints.length - 1; index >= 0; index--) {
      const { position, confidence } = joints[index];
      const bone = this.bones[index];
      const anchored = index > 0 && confidence > 0 && joints[JOINT_PARENTS[index]].confidence > 0;
      if (confidence > 0 && (!bone.seen || anchored !== bone.anchored)) bone.leaps.reset();
      bone.seen = confidence > 0;
      bone.anchored = anchored;
      if (anchored) vec3.subtract(position, position, joints[JOINT_PARENTS[index]].position);
      if (confidence > 0 && bone.leaps.filter(position, step) && index < MAIN_JOINT_COUNT) wasWild = true;
    }
    for (let index = 1; index < joints.length; index++) {
      const { position } = joints[index];
      if (this.bones[index].anchored) vec3.add(position, position, joints[JOINT_PARENTS[index]].position);
    }
    return wasWild;
  }

  /** For the complete Body. With `lengthsOnly`, its directions pass as they are. */
  smooth({ joints }: Body, step: number, lengthsOnly = false): void {
    // Each joint into its parent's terms: children first, while their parents are still as they were seen.
    for (let index = joints.length - 1; index >= 0; index--) {
      const { position, rotation, confidence } = joints[index];
      const bone = this.bones[index];
      if (index >= MAIN_JOINT_COUNT && confidence === 0) {
        if (bone.length !== 0) this.forget(index);
        continue;
      }
      if (index > 0) {
        const parent = joints[JOINT_PARENTS[index]];
        vec3.subtract(position, position, parent.position);
        relativeRotation(rotation, parent.rotation, rotation);
      }
      if (lengthsOnly) for (const filter of [bone.offset, bone.rotation]) filter.reset();
      const length = vec3.length(position);
      const seen = (confidence + 1e-3) * step;
      bone.seenFor = Math.min(LENGTH_MEMORY, bone.seenFor + seen);
      bone.length = bone.length === 0 ? length : lerp(bone.length, length, Math.min(1, seen / (bone.seenFor + 1e-9)));
      const trust = confidence === 0 ? 1 : lerp(1, LEAST_TRUST, smoothstep(INFERRED[0], INFERRED[1], confidence));
      bone.offset.push(position, bone.isLimb ? 1 / (length || 1) : 1 / LIMB, trust * step);
      // A quaternion changes by half the angle, and its negative is the same rotation.
      bone.rotation.push(rotation, quat.dot(rotation, bone.rotation.output) < 0 ? -2 : 2, step);
    }
    for (let index = 0; index < joints.length; index++) {
      const { position, rotation, confidence } = joints[index];
      const bone = this.bones[index];
      if (index >= MAIN_JOINT_COUNT && confidence === 0) continue;
      if (bone.isLimb) vec3.scale(position, vec3.normalize(position, bone.offset.output), bone.length);
      else vec3.scale(position, bone.offset.output, LIMB);
      quat.normalize(rotation, bone.rotation.output);
      if (index === 0) continue;
      const parent = joints[JOINT_PARENTS[index]];
      vec3.add(position, position, parent.position);
      quat.multiply(rotation, parent.rotation, rotation);
    }
  }

  reset(): void {
    for (let index = 0; index < this.bones.length; index++) this.forget(index);
  }

  private forget(index: number): void {
    const bone = this.bones[index];
    bone.length = 0;
    bone.leaps.reset();
    bone.seenFor = 0;
    bone.offset.reset();
    bone.rotation.reset();
  }
}
