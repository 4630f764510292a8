import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { ANKLE_HEIGHT } from '../body/figure.js';
import { JOINT, MAIN_JOINT_COUNT } from '../body/joints.js';
import { angleBetweenRotations, newQuat, rotationBetween, rotationFromUpAndLeft, unrotate } from '../math/rotations.js';
import { approachShare, clamp, DEGREE, lerp, unwrapAngle } from '../math/scalars.js';
import { angleBetween, LEFT, newVec3, UP } from '../math/vectors.js';
import { uprightOf, Vertical } from './vertical.js';

/** Seconds over which the stage follows what has been found, and the radians and metres a second that it never exceeds. */
const [SETTLING, FASTEST_TURN, FASTEST_SHIFT] = [0.35, 20 * DEGREE, 0.4];
/** The vertical is mended faster: a tilt is plainly wrong, whereas a heading is only a choice. */
const FASTEST_TILT = 90 * DEGREE;
/** Seconds over which the floor follows the feet. It rises slowly, so that a jump stays a jump. */
const [FLOOR_SINKING, FLOOR_RISING] = [0.2, 2];
/** Unasked, a performer is turned to the front only from within this angle, and centred only before these metres. */
const [NEARLY_FRONT, ARRIVING] = [60 * DEGREE, 2.5];
/** Metres of travel are counted in strides of this length, which leaves out a tracker's jitter. */
const STRIDE = 0.3;
/** Seconds that the first frame, and a calibration, count for in finding the vertical. */
const [FIRST_FRAME, CALIBRATION] = [0.01, 1.5];

const [axis, point, shift] = Array.from({ length: 3 }, () => newVec3());
const [wanted, scratch] = [newQuat(), newQuat()];

/** Turns a Body about the origin, and then shifts it. */
export function moveBody({ joints }: Body, turn: ReadonlyQuat, by: ReadonlyVec3): void {
  for (let index = 0; index < joints.length; index++) {
    const { position, rotation, confidence } = joints[index];
    if (index >= MAIN_JOINT_COUNT && confidence === 0) continue;
    vec3.add(position, vec3.transformQuat(position, position, turn), by);
    quat.multiply(rotation, turn, rotation);
  }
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

function leftOf(out: vec3, { joints }: Body): vec3 {
  vec3.add(out, joints[JOINT.left_shoulder].position, joints[JOINT.left_hip].position);
  vec3.subtract(out, out, joints[JOINT.right_shoulder].position);
  return vec3.subtract(out, out, joints[JOINT.right_hip].position);
}

/** The turn that makes a standing Body upright and facing +x, and the spot on which it stands. */
export function standingFrame(turn: quat, origin: vec3, standing: Body): void {
  quat.conjugate(turn, rotationFromUpAndLeft(turn, uprightOf(axis, standing), leftOf(point, standing)));
  footprintOf(origin, standing, axis);
}

/** Where a tracker is. Plain data: what a whole take showed can be given to the next pass over it. */
export interface SensorPose {
  readonly up: ReadonlyVec3;
  /** A point of the floor in the tracker's frame, which is the stage's origin; and the turn about the vertical. */
  readonly origin: ReadonlyVec3;
  readonly yaw: number;
}

/** From a tracker's frame to the stage's: the floor at z = 0, and the performer at the origin facing +x. */
export class Placement {
  /** stage = turn · tracker + shift. */
  readonly turn = newQuat();
  readonly shift = newVec3();
  private readonly vertical = new Vertical();
  private readonly level = newQuat();
  private yaw = 0;
  private wantedYaw = 0;
  /** The spot to be centred, in the tracker's frame, while that is under way. */
  private centre: vec3 | undefined;
  private placed = false;
  private calibration: 'unasked' | 'asked' | 'done' = 'unasked';
  private readonly lastStride = newVec3();
  private travelled = 0;

  /** With `known`, it stays as that says, but for the height of the floor. Without `levels`, the tracker's up stays up. */
  constructor(
    private readonly levels: boolean,
    private known?: SensorPose,
  ) {}

  /** The tracker's tilt in radians, once it has been found. */
  get tilt(): number | undefined {
    return this.known || this.vertical.isKnown ? angleBetween(this.up, UP) : undefined;
  }

  get up(): ReadonlyVec3 {
    return (this.known ?? this.vertical).up;
  }

  get pose(): SensorPose {
    const origin = this.centre ?? unrotate(newVec3(), vec3.negate(newVec3(), this.shift), this.turn);
    return this.known ?? { up: this.vertical.up, origin, yaw: this.wantedYaw };
  }

  /** Places the next frame as it does a first one. */
  forget(): void {
    this.placed = false;
    this.vertical.reset();
    vec3.copy(this.vertical.up, UP);
    vec3.zero(this.shift);
  }

  recalibrate(): void {
    this.known = undefined;
    this.calibration = 'asked';
    this.vertical.reset();
  }

  /** Takes someone's averaged standing Body. The first to stand is centred, which keeps the others' places around them. */
  calibrate(standing: Body): void {
    if (this.known || this.calibration === 'done') return;
    const isAsked = this.calibration === 'asked';
    this.calibration = 'done';
    this.vertical.observe(standing, CALIBRATION, true);
    if (!isAsked && this.travelled > ARRIVING) return;
    this.centre = footprintOf(newVec3(), standing, this.vertical.up);
    vec3.transformQuat(point, leftOf(point, standing), rotationBetween(wanted, this.vertical.up, UP));
    const yaw = unwrapAngle(Math.atan2(vec3.cross(axis, point, LEFT)[2], point[1]), this.yaw);
    if (isAsked || Math.abs(yaw - this.yaw) < NEARLY_FRONT) this.wantedYaw = yaw;
  }

  /** Takes the complete Bodies that were seen in a frame, in the tracker's own. */
  update(bodies: readonly Body[], step: number): void {
    if (bodies.length === 0) return;
    const { known, vertical, turn, level } = this;
    if (!known && this.levels) for (const body of bodies) vertical.observe(body, this.placed ? step : FIRST_FRAME);
    const { up } = this;
    const spot = footprintOf(point, bodies[0], up);
    if (!this.placed) this.yaw = this.wantedYaw = known?.yaw ?? 0;
    if (vec3.sqrDist(spot, this.lastStride) > STRIDE ** 2) {
      this.travelled += this.placed ? STRIDE : 0;
      vec3.copy(this.lastStride, spot);
    }

    // The stage turns about the performer, who so stays where they are.
    const share = this.placed ? approachShare(step, SETTLING) : 1;
    if (this.placed) vec3.add(this.shift, this.shift, vec3.transformQuat(shift, spot, turn));
    const tilt = angleBetweenRotations(level, rotationBetween(wanted, up, UP));
    quat.normalize(
      level,
      quat.slerp(level, level, wanted, this.placed ? Math.min(share, (FASTEST_TILT * step) / (tilt + 1e-12)) : 1),
    );
    this.yaw += clamp(share * (this.wantedYaw - this.yaw), -FASTEST_TURN * step, FASTEST_TURN * step);
    quat.multiply(turn, quat.setAxisAngle(scratch, UP, this.yaw), level);
    vec3.subtract(
      this.shift,
      this.shift,
      vec3.transformQuat(shift, this.placed ? spot : (known?.origin ?? spot), turn),
    );
    this.followFloor(bodies, up, this.placed ? step : Infinity);
    this.placed = true;
    if (!this.centre) return;
    vec3.add(shift, vec3.transformQuat(shift, this.centre, turn), this.shift)[2] = 0;
    vec3.scaleAndAdd(
      this.shift,
      this.shift,
      shift,
      -Math.min(share, (FASTEST_SHIFT * step) / (vec3.length(shift) + 1e-12)),
    );
  }

  private followFloor(bodies: readonly Body[], up: ReadonlyVec3, step: number): void {
    let lowest = Infinity;
    for (const body of bodies)
      lowest = Math.min(lowest, vec3.transformQuat(shift, footprintOf(shift, body, up), this.turn)[2] + this.shift[2]);
    this.shift[2] -= lerp(0, lowest, approachShare(step, lowest < 0 ? FLOOR_SINKING : FLOOR_RISING));
  }
}
