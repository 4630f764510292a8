import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newQuat, rotationFromUpAndLeft } from '../math/rotations.js';
import { approachShare, lerp } from '../math/scalars.js';
import { newVec3, UP } from '../math/vectors.js';
import type { Body } from '../body/body.js';
import { ANKLE_HEIGHT } from '../body/figure.js';
import { JOINT, MAIN_JOINT_COUNT } from '../body/joints.js';

/** Seconds over which a new calibration takes hold. */
const SETTLING = 0.35;
/** Seconds over which an uncalibrated floor follows the feet. It rises slowly, so that a jump stays a jump. */
const FLOOR_SINKING = 0.2;
const FLOOR_RISING = 4;

const axis = newVec3();
const point = newVec3();

/** Turns a Body about the origin, and then shifts it. */
export function moveBody({ joints }: Body, turn: ReadonlyQuat, shift: ReadonlyVec3): void {
  for (let index = 0; index < joints.length; index++) {
    const { position, rotation, confidence } = joints[index];
    if (index >= MAIN_JOINT_COUNT && confidence === 0) continue;
    vec3.add(position, vec3.transformQuat(position, position, turn), shift);
    quat.multiply(rotation, turn, rotation);
  }
}

/** The line from between the ankles to between the shoulders. */
export function uprightOf(out: vec3, { joints }: Body): vec3 {
  vec3.add(out, joints[JOINT.left_shoulder].position, joints[JOINT.right_shoulder].position);
  vec3.subtract(out, out, joints[JOINT.left_ankle].position);
  return vec3.normalize(out, vec3.subtract(out, out, joints[JOINT.right_ankle].position));
}

/** The spot under the pelvis, on the floor that the lower ankle stands on. */
function footprintOf(out: vec3, { joints }: Body, up: ReadonlyVec3): vec3 {
  const { position } = joints[JOINT.pelvis];
  const ankle = Math.min(
    vec3.dot(joints[JOINT.left_ankle].position, up),
    vec3.dot(joints[JOINT.right_ankle].position, up),
  );
  return vec3.scaleAndAdd(out, position, up, ankle - ANKLE_HEIGHT - vec3.dot(position, up));
}

/** From a tracker's frame to the stage's: the floor at z = 0, and the performer at the origin facing +x. */
export class Placement {
  private readonly turn = newQuat();
  /** The stage's origin, in the tracker's frame. */
  private readonly origin = newVec3();
  private readonly wantedTurn = newQuat();
  private readonly wantedOrigin = newVec3();
  private placed = false;
  private calibrated = false;
  /** The height of the floor under the lowest Body since the last `advance`. */
  private lowest = Infinity;

  /** Moves a complete Body onto the stage. Until `calibrate`, the first Body sets the origin, and the feet the floor. */
  apply(body: Body): void {
    if (!this.placed) vec3.copy(this.origin, footprintOf(this.wantedOrigin, body, UP));
    this.placed = true;
    if (!this.calibrated) this.lowest = Math.min(this.lowest, footprintOf(point, body, UP)[2]);
    moveBody(body, this.turn, vec3.transformQuat(point, vec3.negate(point, this.origin), this.turn));
  }

  advance(step: number): void {
    if (!this.calibrated && this.lowest < Infinity) {
      const floor = this.wantedOrigin[2];
      this.wantedOrigin[2] = lerp(
        floor,
        this.lowest,
        approachShare(step, this.lowest < floor ? FLOOR_SINKING : FLOOR_RISING),
      );
    }
    this.lowest = Infinity;
    const share = approachShare(step, SETTLING);
    quat.normalize(this.turn, quat.slerp(this.turn, this.turn, this.wantedTurn, share));
    vec3.lerp(this.origin, this.origin, this.wantedOrigin, share);
  }

  /** Takes a Body that stands straight, in the tracker's frame. Returns the tracker's tilt, in radians. */
  calibrate(standing: Body): number {
    this.calibrated = true;
    const up = uprightOf(axis, standing);
    standingFrame(this.wantedTurn, this.wantedOrigin, standing);
    return Math.acos(Math.min(1, up[2]));
  }
}

/** The turn that makes a standing Body upright and facing +x, and the spot on which it stands. */
export function standingFrame(turn: quat, origin: vec3, standing: Body): void {
  const { joints } = standing;
  vec3.add(point, joints[JOINT.left_shoulder].position, joints[JOINT.left_hip].position);
  vec3.subtract(point, point, joints[JOINT.right_shoulder].position);
  vec3.subtract(point, point, joints[JOINT.right_hip].position);
  quat.conjugate(turn, rotationFromUpAndLeft(turn, uprightOf(axis, standing), point));
  footprintOf(origin, standing, axis);
}
