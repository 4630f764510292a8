import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';
import { approachShare, lerp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';

/** Seconds in which the distance goes to what the performer's size says: with feet to go by, and without. */
const [WITH_FEET, WITHOUT_FEET] = [2.5, 0.2];
/** Seconds over which the distance that the feet give, and a foot's speed across the picture, are averaged. */
const [SMOOTHING, SPEED_MEMORY] = [0.1, 0.06];
/** Metres a second. Below this, one foot is hardly stiller than the other. */
const SLOW = 0.12;

const [ray, moved] = [newVec3(), newVec3()];

/**
 * A performer's distance from a webcam. Their size in the picture gives it only roughly, and to an unknown lens. But a
 * foot that is still in the picture is planted, so the hips go as far as they move from it: a complementary filter.
 */
export class Odometer {
  private walked = 0;
  private range = 0;
  private readonly feet = [JOINT.left_ankle, JOINT.right_ankle].map((ankle) => ({
    ankle,
    ray: newVec3(),
    velocity: newVec3(),
    depth: NaN,
  }));

  /** `bySize` is the distance at which the Body now is, along the unit vector `sight`. */
  rangeOf({ joints }: Body, bySize: number, sight: ReadonlyVec3, isFresh: boolean, step: number): number {
    let [advance, total] = [0, 0];
    for (const foot of this.feet) {
      const { position, confidence } = joints[foot.ankle];
      const depth = confidence > 0 ? vec3.dot(position, sight) - bySize : NaN;
      vec3.normalize(ray, position);
      if (!isFresh && step > 0 && Number.isFinite(depth + foot.depth)) {
        vec3.scale(moved, vec3.subtract(moved, ray, foot.ray), bySize / step);
        vec3.lerp(foot.velocity, foot.velocity, moved, approachShare(step, SPEED_MEMORY));
        const say = (SLOW ** 2 + vec3.sqrLen(foot.velocity)) ** -2;
        advance += say * (foot.depth - depth);
        total += say;
      }
      vec3.copy(foot.ray, ray);
      foot.depth = depth;
    }
    if (total > 0) this.walked += advance / total;
    this.walked = isFresh
      ? bySize
      : lerp(this.walked, bySize, approachShare(step, total > 0 ? WITH_FEET : WITHOUT_FEET));
    return (this.range = isFresh ? bySize : lerp(this.range, this.walked, approachShare(step, SMOOTHING)));
  }
}
