import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { IDENTITY, newQuat, rotationBetween, rotationFromUpAndLeft, unrotate } from '../math/rotations.js';
import { approachShare, DEGREE, smoothstep, unwrapAngle } from '../math/scalars.js';
import { angleBetween, directionBetween, LEFT, newVec3, UP } from '../math/vectors.js';
import type { Body, BodyJoint } from '../body/body.js';
import { completeTrunk } from './complete-trunk.js';
import { AT_EASE, FIGURE_OFFSETS } from '../body/figure.js';
import { JOINT, JOINT_NAMES, JOINT_PARENTS, MAIN_JOINT_COUNT } from '../body/joints.js';

/** Between these bends, an elbow or knee goes from telling nothing of its limb's twist to telling it fully. */
const STRAIGHT = 8 * DEGREE;
const BENT = 25 * DEGREE;
/** Seconds over which a straight limb forgets the twist that it last showed. */
const TWIST_MEMORY = 3;

/** The T-pose direction of each segment that ends at the next joint. Tips have none. */
const DIRECTIONS: readonly (ReadonlyVec3 | undefined)[] = JOINT_NAMES.map((name, index) => {
  if (JOINT_PARENTS[index + 1] !== index) return undefined;
  const outward = name.startsWith('left') ? 1 : -1;
  const offset =
    index < MAIN_JOINT_COUNT ? FIGURE_OFFSETS[index + 1] : newVec3(Number(name.includes('thumb')), outward, 0);
  return vec3.normalize(newVec3(), offset);
});
/** Which way along x, in T-pose, the joint after this one bends: elbows forward, knees back. */
const BENDS = JOINT_NAMES.map((name) => (name.endsWith('_shoulder') ? 1 : name.endsWith('_hip') ? -1 : 0));
const IS_ANKLE = JOINT_NAMES.map((name) => name.endsWith('_ankle'));
const REST_ROTATIONS: readonly ReadonlyQuat[] = JOINT_NAMES.map((name) => AT_EASE[name] ?? IDENTITY);

const wanted = newVec3();
const actual = newVec3();
const lower = newVec3();
const turn = newQuat();

/**
 * Gives every main joint a position and a rotation. Rotations come from the directions between joints, and a limb's
 * twist from the plane of its elbow or knee. A joint that was not seen is put as if at ease, and keeps confidence 0.
 */
export class BodyCompleter {
  /** For each shoulder and hip, the twist when its limb was last clearly bent. */
  private readonly twists = new Float64Array(MAIN_JOINT_COUNT);

  complete(body: Body, step: number): void {
    const size = completeTrunk(body);
    const { joints } = body;
    for (let index = JOINT.head + 1; index < joints.length; index++) {
      const joint = joints[index];
      const parent = joints[JOINT_PARENTS[index]];
      if (joint.confidence === 0) {
        if (index >= MAIN_JOINT_COUNT) continue;
        vec3.transformQuat(actual, FIGURE_OFFSETS[index], parent.rotation);
        vec3.scaleAndAdd(joint.position, parent.position, actual, size);
      }
      if (!joint.hasRotation) this.deriveRotation(joints, index, step);
    }
  }

  reset(): void {
    this.twists.fill(0);
  }

  private deriveRotation(joints: readonly BodyJoint[], index: number, step: number): void {
    const joint = joints[index];
    const parent = joints[JOINT_PARENTS[index]];
    const direction = DIRECTIONS[index];
    const isCollar = JOINT_PARENTS[index] === JOINT.chest;
    if (!direction || joints[index + 1].confidence === 0 || (isCollar && joint.confidence === 0)) {
      quat.multiply(joint.rotation, parent.rotation, REST_ROTATIONS[index]);
      if (IS_ANKLE[index]) levelFoot(joint.rotation);
      return;
    }
    directionBetween(actual, joint.position, joints[index + 1].position);
    if (vec3.squaredLength(actual) === 0) vec3.transformQuat(actual, direction, parent.rotation);
    rotationBetween(turn, vec3.transformQuat(wanted, direction, parent.rotation), actual);
    quat.multiply(joint.rotation, turn, parent.rotation);
    if (BENDS[index] !== 0) {
      quat.setAxisAngle(turn, direction, this.twistOf(joints, index, direction, step));
      quat.multiply(joint.rotation, joint.rotation, turn);
    }
  }

  /** The turn about a limb's own direction that brings its elbow's or knee's plane where it was seen. */
  private twistOf(joints: readonly BodyJoint[], index: number, direction: ReadonlyVec3, step: number): number {
    const held = this.twists[index] * (1 - approachShare(step, TWIST_MEMORY));
    this.twists[index] = held;
    if (joints[index + 2].confidence === 0) return held;
    unrotate(
      lower,
      directionBetween(lower, joints[index + 1].position, joints[index + 2].position),
      joints[index].rotation,
    );
    vec3.set(wanted, BENDS[index], 0, 0);
    const measured = Math.atan2(vec3.dot(vec3.cross(actual, direction, wanted), lower), vec3.dot(wanted, lower));
    const change = unwrapAngle(measured - held);
    // A slight bend the wrong way is an overstretched joint or noise, not a limb turned half round.
    const doubt = 1 + smoothstep(90 * DEGREE, 150 * DEGREE, Math.abs(measured));
    const clarity = smoothstep(STRAIGHT * doubt * doubt, BENT * doubt, angleBetween(direction, lower));
    if (clarity === 1) this.twists[index] = measured;
    return held + clarity * change;
  }
}

/** A foot that was not seen stays flat while its shin is near upright, and otherwise follows the shin. */
function levelFoot(rotation: quat): void {
  const tilt = angleBetween(vec3.transformQuat(actual, UP, rotation), UP);
  rotationFromUpAndLeft(turn, UP, vec3.transformQuat(wanted, LEFT, rotation));
  quat.slerp(rotation, turn, rotation, smoothstep(35 * DEGREE, 80 * DEGREE, tilt));
}
