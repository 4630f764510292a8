import { vec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';
import { IDENTITY } from '../math/rotations.js';
import { approachShare, smoothstep } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import { moveBody } from './placement.js';

/** Metres. Hips that have never been further than this from the tracker's own vertical are what it measures from. */
const CENTRED = 0.02;
/** Of two feet, one that is this many metres lower bears all the weight. */
const LOWER = 0.08;
/** Seconds in which the performer drifts back, so that the feet's errors do not add up. */
const RETURN = 8;

const hips = newVec3();

/** For a tracker that holds the hips in place, as MediaPipe's world landmarks do: the feet stay, and the hips move. */
export class Treadmill {
  private isCentred = true;
  private readonly offset = newVec3();
  private readonly ankles = [newVec3(NaN), newVec3(NaN)];

  reset(): void {
    this.ankles[0][0] = NaN;
  }

  apply(body: Body, step: number): void {
    const { joints } = body;
    const { offset, ankles } = this;
    vec3.lerp(hips, joints[JOINT.left_hip].position, joints[JOINT.right_hip].position, 0.5);
    this.isCentred &&= hips[0] ** 2 + hips[1] ** 2 < CENTRED ** 2;
    if (!this.isCentred && vec3.sqrLen(offset) === 0) return;
    const [left, right] = [joints[JOINT.left_ankle], joints[JOINT.right_ankle]];
    const say = smoothstep(-LOWER, LOWER, right.position[2] - left.position[2]);
    vec3.scale(offset, offset, 1 - approachShare(step, RETURN));
    if (this.isCentred && left.confidence * right.confidence > 0 && !Number.isNaN(ankles[0][0])) {
      for (let axis = 0; axis < 2; axis++)
        offset[axis] -=
          say * (left.position[axis] - ankles[0][axis]) + (1 - say) * (right.position[axis] - ankles[1][axis]);
    }
    vec3.copy(ankles[0], left.position);
    vec3.copy(ankles[1], right.position);
    moveBody(body, IDENTITY, offset);
  }
}
