import { quat, vec3 } from 'gl-matrix';
import { approachShare, lerp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import { AdaptiveFilter } from './adaptive-filter.js';
import type { Body } from './body.js';
import { JOINT_NAMES, JOINT_PARENTS, MAIN_JOINT_COUNT } from './joints.js';

/** A limb's length in metres. Dividing by it turns an offset's change into radians. */
const LIMB = 0.33;

/** Seconds over which a limb bone's length is averaged. */
const LENGTH_MEMORY = 0.3;
/** A limb bone cannot stretch, so its length is filtered apart, and noise in it does not pass for motion. */
const IS_LIMB = JOINT_NAMES.map((name) => /elbow|wrist|knee|ankle/.test(name));
const offset = newVec3();

/** Smooths a complete Body. It filters bones, not places, so that walking does not loosen the hold on a still arm. */
export class BodySmoother {
  private readonly offsets = JOINT_PARENTS.map(() => new AdaptiveFilter(3));
  private readonly rotations = JOINT_PARENTS.map(() => new AdaptiveFilter(4));

  private readonly lengths = new Float64Array(JOINT_NAMES.length);

  smooth({ joints }: Body, step: number): void {
    // Children first, while their parents are still where they were seen.
    for (let index = joints.length - 1; index >= 0; index--) {
      const { position, rotation, confidence } = joints[index];
      const turning = this.rotations[index];
      if (index >= MAIN_JOINT_COUNT && confidence === 0) {
        this.offsets[index].reset();
        turning.reset();
        continue;
      }
      if (index === 0) vec3.copy(offset, position);
      else vec3.subtract(offset, position, joints[JOINT_PARENTS[index]].position);
      const length = vec3.length(offset);
      const fresh = this.lengths[index] === 0;
      this.lengths[index] = fresh ? length : lerp(this.lengths[index], length, approachShare(step, LENGTH_MEMORY));
      this.offsets[index].push(offset, IS_LIMB[index] ? 1 / (length || 1) : 1 / LIMB, step);
      // A quaternion changes by half the angle, and its negative is the same rotation.
      turning.push(rotation, quat.dot(rotation, turning.output) < 0 ? -2 : 2, step);
      quat.normalize(rotation, turning.output);
    }
    for (let index = 0; index < joints.length; index++) {
      if (index >= MAIN_JOINT_COUNT && joints[index].confidence === 0) continue;
      const { position } = joints[index];
      if (IS_LIMB[index])
        vec3.scale(position, vec3.normalize(position, this.offsets[index].output), this.lengths[index]);
      else vec3.scale(position, this.offsets[index].output, LIMB);
      if (index > 0) vec3.add(position, position, joints[JOINT_PARENTS[index]].position);
    }
  }

  reset(): void {
    this.lengths.fill(0);
    for (const filter of this.offsets) filter.reset();
    for (const filter of this.rotations) filter.reset();
  }
}
