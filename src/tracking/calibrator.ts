import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { IDENTITY, newQuat } from '../math/rotations.js';
import { DEGREE } from '../math/scalars.js';
import { angleBetween, newVec3, UP } from '../math/vectors.js';
import { cloneBody, copyBody, copyJoint, createBody, type Body } from '../body/body.js';
import { AT_EASE, FIGURE_OFFSETS } from '../body/figure.js';
import { JOINT, JOINT_NAMES, MAIN_JOINT_COUNT, SIDES } from '../body/joints.js';
import { moveBody, standingFrame } from './placement.js';
import { STEEPEST_CAMERA, uprightOf } from './vertical.js';

export type Calibration =
  | { state: 'off' }
  /** `progress` runs from 0 to 1 while the performer stands still. */
  | { state: 'waiting'; progress: number }
  /** Limb lengths in metres. */
  | { state: 'done'; arm: number; leg: number };

/** Seconds of standing that a calibration takes. */
const STANDING_TIME = 1.2;
/** One frame counts for no more seconds than this, so that a leap of the clock is not taken for standing. */
const LONGEST_STEP = 0.25;
/** Metres that these joints may sway meanwhile. */
const SWAY = 0.06;
const STEADY_JOINTS = [JOINT.pelvis, JOINT.left_shoulder, JOINT.right_shoulder];
const STRAIGHT_LEG = 28 * DEGREE;
const HANGING_ARM = 38 * DEGREE;
/** An arm whose mean is at least this share of its length has kept still. */
const STILL_ARM = 0.98;

const LEGS = SIDES.map((side) => JOINT[`${side}_hip`]);
const ARMS = SIDES.map((side) => JOINT[`${side}_shoulder`]);

const down = newVec3();
const bone = newVec3();

/** Whether both bones of the limb that starts at this joint point along `down`. */
function hangs({ joints }: Body, limb: number, within: number): boolean {
  for (let index = limb; index < limb + 2; index++) {
    if (angleBetween(vec3.subtract(bone, joints[index + 1].position, joints[index].position), down) > within)
      return false;
  }
  return true;
}

const armLength = ({ joints }: Body, shoulder: number): number =>
  vec3.distance(joints[shoulder].position, joints[shoulder + 1].position) +
  vec3.distance(joints[shoulder + 1].position, joints[shoulder + 2].position);

function standsStraight(body: Body, up: ReadonlyVec3): boolean {
  if (angleBetween(uprightOf(down, body), up) > STEEPEST_CAMERA) return false;
  vec3.subtract(down, body.joints[JOINT.pelvis].position, body.joints[JOINT.neck].position);
  return hangs(body, LEGS[0], STRAIGHT_LEG) && hangs(body, LEGS[1], STRAIGHT_LEG);
}

/** Waits for a performer to stand still, and averages their complete Bodies meanwhile. */
export class Calibrator {
  private readonly mean = createBody();
  private stoodFor = -1;

  /** From 0 to 1. */
  get progress(): number {
    return Math.max(0, Math.min(1, this.stoodFor / STANDING_TIME));
  }

  /** Returns the averaged Body once they have stood for long enough. `up` is the tracker's vertical, as far as it is known. */
  observe(body: Body, up: ReadonlyVec3, gap: number): Body | undefined {
    const { mean } = this;
    const step = Math.min(gap, LONGEST_STEP);
    const swayed = (index: number): boolean =>
      vec3.distance(body.joints[index].position, mean.joints[index].position) > SWAY;
    if (!standsStraight(body, up)) {
      this.reset();
    } else if (this.stoodFor < 0 || STEADY_JOINTS.some(swayed)) {
      copyBody(mean, body);
      this.stoodFor = 0;
    } else if (step > 0) {
      this.stoodFor += step;
      for (let index = 0; index < MAIN_JOINT_COUNT; index++) {
        const { position, rotation } = mean.joints[index];
        vec3.lerp(position, position, body.joints[index].position, step / this.stoodFor);
        quat.normalize(rotation, quat.slerp(rotation, rotation, body.joints[index].rotation, step / this.stoodFor));
      }
    }
    if (this.stoodFor < STANDING_TIME) return undefined;
    for (const shoulder of ARMS) {
      // The mean of an arm that moved is a short arm that never was. The arm as it now is takes its place.
      if (armLength(mean, shoulder) > STILL_ARM * armLength(body, shoulder)) continue;
      for (let index = shoulder; index <= shoulder + 3; index++) copyJoint(mean.joints[index], body.joints[index]);
    }
    return mean;
  }

  reset(): void {
    this.stoodFor = -1;
  }
}

/**
 * The neutral pose of someone who stands: at the origin facing +x, with their own limb lengths. Arms that were raised,
 * as in a tracker's calibration pose, are put at ease.
 */
export function neutralOf(standing: Body): Body {
  const neutral = cloneBody(standing);
  const [turn, origin] = [newQuat(), newVec3()];
  standingFrame(turn, origin, standing);
  moveBody(neutral, turn, vec3.transformQuat(origin, vec3.negate(origin, origin), turn));
  neutral.expressions.clear();
  const { joints } = neutral;
  for (const finger of joints.slice(MAIN_JOINT_COUNT)) finger.confidence = 0;
  vec3.negate(down, UP);
  for (const shoulder of ARMS.filter((arm) => !hangs(neutral, arm, HANGING_ARM))) {
    const lengths = [0, 1, 2].map((at) =>
      vec3.distance(joints[shoulder + at].position, joints[shoulder + at + 1].position),
    );
    for (let index = shoulder; index <= shoulder + 3; index++) {
      const parent = joints[index === shoulder ? JOINT.chest : index - 1];
      quat.multiply(joints[index].rotation, parent.rotation, AT_EASE[JOINT_NAMES[index]] ?? IDENTITY);
      if (index === shoulder) continue;
      vec3.transformQuat(bone, vec3.normalize(bone, FIGURE_OFFSETS[index]), parent.rotation);
      vec3.scaleAndAdd(joints[index].position, parent.position, bone, lengths[index - shoulder - 1]);
    }
  }
  return neutral;
}

/** The mean length of the two limbs that start at the shoulders or at the hips, in metres. */
export function limbLength({ joints }: Body, limb: 'arm' | 'leg'): number {
  const bones = (limb === 'arm' ? ARMS : LEGS).flatMap((start) => [start, start + 1]);
  return bones.reduce((sum, index) => sum + vec3.distance(joints[index].position, joints[index + 1].position), 0) / 2;
}
