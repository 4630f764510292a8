import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { FIGURE_OFFSETS } from '../body/figure.js';
import { JOINT, JOINT_NAMES, JOINT_PARENTS, MAIN_JOINT_COUNT } from '../body/joints.js';
import { aimAt, fromRotationVector, newQuat, toRotationVector } from '../math/rotations.js';
import { clamp, DEGREE } from '../math/scalars.js';
import { directionBetween, newVec3 } from '../math/vectors.js';
import { limitTurn } from './human-limits.js';

/** Radians a second², beyond which a segment's swing is a tracker's jolt. Only the start of a punch comes near. */
const MOST_ACCELERATION = 260;
/** The same for a hand that the tracker does not turn, and for a segment's twist about its length. */
const [HAND_ACCELERATION, TWIST_ACCELERATION] = [120, 120];
/** Radians a second: a limb twists no faster, so a twist that was guessed wrong turns back instead of flipping. */
const FASTEST_TWIST = 7;
/** After a gap of this many seconds the last turn says nothing of the next. */
const LONGEST_STEP = 0.25;
/** How far each of these turns from its parent at most. A wrist's twist does not count. */
const RANGES = new Map([
  [JOINT.chest, 75 * DEGREE],
  [JOINT.neck, 55 * DEGREE],
  [JOINT.head, 80 * DEGREE],
]);
const WRIST_RANGE = 80 * DEGREE;

/** The T-pose direction of each segment of a limb. */
const ALONG = JOINT_NAMES.map((name, index) =>
  /shoulder|elbow|wrist|hip|knee/.test(name) ? vec3.normalize(newVec3(), FIGURE_OFFSETS[index + 1]) : undefined,
);

const [along, wanted, error, change, offset] = Array.from({ length: 5 }, () => newVec3());
const turn = newQuat();
const befores = JOINT_NAMES.map(() => newVec3());
/** By joint: the world rotation that this pass added to it. */
const added = JOINT_NAMES.map(() => newQuat());

/** Follows one segment exactly, but for what would be too sudden. It brakes in time, so as not to overshoot. */
class Inertia {
  private readonly rotation = newQuat();
  private readonly target = newQuat();
  private readonly velocity = newVec3();
  started = false;

  follow(rotation: quat, axis: ReadonlyVec3, acceleration: number, twistScale: number, step: number): void {
    const { velocity } = this;
    if (!this.started || step > LONGEST_STEP) vec3.zero(velocity);
    else if (step > 0) {
      // What has been left behind is closed no faster than it can be braked from.
      between(error, this.rotation, this.target);
      const behind = Math.sqrt(vec3.sqrLen(error));
      const closing = Math.min(1 / step, Math.sqrt(TWIST_ACCELERATION / (behind + 1e-12)));
      vec3.scaleAndAdd(wanted, vec3.scale(wanted, between(wanted, this.target, rotation), 1 / step), error, closing);
      vec3.transformQuat(along, axis, this.rotation);
      const [spin, most] = [vec3.dot(velocity, along), twistScale * TWIST_ACCELERATION * step];
      const twist = clamp(
        clamp(vec3.dot(wanted, along), -twistScale * FASTEST_TWIST, twistScale * FASTEST_TWIST) - spin,
        -most,
        most,
      );
      vec3.subtract(change, wanted, velocity);
      vec3.scaleAndAdd(change, change, along, -vec3.dot(change, along));
      vec3.scaleAndAdd(
        velocity,
        velocity,
        change,
        Math.min(1, (acceleration * step) / Math.sqrt(vec3.sqrLen(change) + 1e-24)),
      );
      vec3.scaleAndAdd(velocity, velocity, along, twist);
      quat.multiply(this.rotation, fromRotationVector(turn, vec3.scale(change, velocity, step)), this.rotation);
    }
    quat.copy(this.target, rotation);
    if (!this.started || step > LONGEST_STEP) quat.copy(this.rotation, rotation);
    quat.normalize(rotation, quat.normalize(this.rotation, this.rotation));
    this.started = true;
  }
}

function between(out: vec3, from: ReadonlyQuat, to: ReadonlyQuat): vec3 {
  return toRotationVector(out, quat.multiply(turn, to, quat.conjugate(turn, from)));
}

/** Gives a complete Body's segments a human's range and inertia, and hangs its joints from them again. */
export class SteadyTurns {
  private readonly inertias = ALONG.map((axis) => axis && new Inertia());

  reset(): void {
    for (const inertia of this.inertias) if (inertia) inertia.started = false;
  }

  apply({ joints }: Body, step: number): void {
    for (let index = 0; index < MAIN_JOINT_COUNT; index++) vec3.copy(befores[index], joints[index].position);
    quat.identity(added[0]);
    for (let index = 1; index < joints.length; index++) {
      const { position, rotation, confidence, hasRotation } = joints[index];
      if (index >= MAIN_JOINT_COUNT && confidence === 0) continue;
      let parent = JOINT_PARENTS[index];
      while (parent >= MAIN_JOINT_COUNT) parent = JOINT_PARENTS[parent];
      vec3.transformQuat(offset, vec3.subtract(offset, position, befores[parent]), added[parent]);
      vec3.add(position, joints[parent].position, offset);

      const [axis, inertia, range] = [ALONG[index], this.inertias[index], RANGES.get(index)];
      if (!axis || !inertia) {
        // A foot and the trunk keep their own turn. What hangs from a hand goes with it.
        const follows = index >= MAIN_JOINT_COUNT || JOINT_NAMES[index].endsWith('hand');
        quat.conjugate(added[index], rotation);
        if (follows) quat.multiply(rotation, added[parent], rotation);
        if (range) limitTurn(rotation, joints[index === JOINT.chest ? JOINT.pelvis : JOINT.chest].rotation, range);
        quat.multiply(added[index], rotation, added[index]);
        continue;
      }
      const isWrist = JOINT_NAMES[index].endsWith('wrist');
      if (!isWrist) aimAt(rotation, axis, directionBetween(offset, befores[index], befores[index + 1]));
      quat.conjugate(added[index], rotation);
      if (isWrist) {
        aimAt(quat.copy(added[index + 1], rotation), axis, vec3.transformQuat(offset, axis, joints[parent].rotation));
        limitTurn(rotation, added[index + 1], WRIST_RANGE);
      }
      const isGuessed = isWrist && !hasRotation;
      inertia.follow(
        rotation,
        axis,
        isGuessed ? HAND_ACCELERATION : MOST_ACCELERATION,
        hasRotation && isWrist ? 3 : 1,
        step,
      );
      quat.multiply(added[index], rotation, added[index]);
    }
  }
}
