import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT, type Side } from '../body/joints.js';
import { newQuat, relativeRotation, rotationBetween, rotationFromUpAndLeft } from '../math/rotations.js';
import { smoothstep, unwrapAngle } from '../math/scalars.js';
import { directionBetween, LEFT, newVec3, rejectAxis, UP } from '../math/vectors.js';

export type LimbPart = `${Side}_${'arm' | 'leg'}`;

/** How much of the pelvis's and the chest's own tilt counts, against the line from the hips to the shoulders. */
const [OWN_PELVIS_TILT, OWN_CHEST_TILT] = [0.3, 0.25];
/** The squared cosine of half the pelvis's tilt, from upside down to upright enough to have a heading. */
const HAS_HEADING = [0.1, 0.3];

const a = newVec3();
const up = newVec3();
const across = newVec3();
const line = newVec3();
const turn = newQuat();

/** An arm or a leg of the performer, in the world. */
export class LimbGeometry {
  /** Unit vectors along the two segments, and the axis about which the elbow or knee folds. */
  readonly upper = newVec3();
  readonly lower = newVec3();
  readonly hinge = newVec3();
  /** From the shoulder or hip to the wrist or ankle, as a share of `length`. */
  readonly reach = newVec3();
  /** The rotation of the hand or foot, and of the shoulder or hip. */
  readonly endRotation = newQuat();
  private readonly rootRotation = newQuat();
  length = 0.5;
  /** In T-pose. */
  readonly restDirection: ReadonlyVec3;
  readonly restHinge: ReadonlyVec3;
  /** The Body's joint at which it starts. */
  readonly first: number;

  constructor(
    side: Side,
    readonly isLeg: boolean,
    /** The rotation of the chest or pelvis that it hangs from. */
    readonly anchor: ReadonlyQuat,
  ) {
    const outward = side === 'left' ? 1 : -1;
    this.first = JOINT[`${side}_${isLeg ? 'hip' : 'shoulder'}`];
    this.restDirection = isLeg ? newVec3(0, 0, -1) : newVec3(0, outward, 0);
    this.restHinge = isLeg ? LEFT : newVec3(0, 0, -outward);
  }

  update({ joints }: Body): void {
    const root = joints[this.first];
    const middle = joints[this.first + 1].position;
    const end = joints[this.first + 2];
    directionBetween(this.upper, root.position, middle);
    directionBetween(this.lower, middle, end.position);
    vec3.transformQuat(this.hinge, this.restHinge, root.rotation);
    this.length = Math.sqrt(vec3.sqrDist(root.position, middle)) + Math.sqrt(vec3.sqrDist(middle, end.position)) + 1e-9;
    vec3.scale(this.reach, vec3.subtract(this.reach, end.position, root.position), 1 / this.length);
    quat.copy(this.endRotation, end.rotation);
    quat.copy(this.rootRotation, root.rotation);
  }

  /** The hand's or foot's rotation from where a straight, untwisted wrist would put it. */
  wristRotation(out: quat): quat {
    rotationBetween(turn, vec3.transformQuat(a, this.restDirection, this.rootRotation), this.lower);
    return relativeRotation(out, quat.multiply(turn, turn, this.rootRotation), this.endRotation);
  }
}

/** The directions and rotations of a complete Body that mappers follow. */
export class BodyGeometry {
  /** The pelvis's turn about the vertical: in radians, counting whole turns, and as a rotation. */
  yaw = 0;
  readonly heading = newQuat();
  readonly pelvis = newQuat();
  readonly chest = newQuat();
  readonly head = newQuat();
  /** The middles of the two pairs of joints. */
  readonly hips = newVec3();
  readonly shoulders = newVec3();
  readonly limbs: Readonly<Record<LimbPart, LimbGeometry>> = {
    left_arm: new LimbGeometry('left', false, this.chest),
    right_arm: new LimbGeometry('right', false, this.chest),
    left_leg: new LimbGeometry('left', true, this.pelvis),
    right_leg: new LimbGeometry('right', true, this.pelvis),
  };
  private readonly all = Object.values(this.limbs);

  update(body: Body): this {
    const { joints } = body;
    vec3.lerp(this.hips, joints[JOINT.left_hip].position, joints[JOINT.right_hip].position, 0.5);
    vec3.lerp(this.shoulders, joints[JOINT.left_shoulder].position, joints[JOINT.right_shoulder].position, 0.5);
    directionBetween(line, this.hips, this.shoulders);

    // Sources differ on how the pelvis and chest tilt, but agree on the line from the hips to the shoulders.
    directionBetween(across, joints[JOINT.right_hip].position, joints[JOINT.left_hip].position);
    vec3.lerp(up, line, vec3.transformQuat(up, UP, joints[JOINT.pelvis].rotation), OWN_PELVIS_TILT);
    rotationFromUpAndLeft(this.pelvis, rejectAxis(up, up, across), across);
    directionBetween(across, joints[JOINT.right_shoulder].position, joints[JOINT.left_shoulder].position);
    vec3.lerp(up, line, vec3.transformQuat(up, UP, joints[JOINT.chest].rotation), OWN_CHEST_TILT);
    rotationFromUpAndLeft(this.chest, up, across);
    quat.copy(this.head, joints[JOINT.head].rotation);

    // The twist about the vertical is undefined upside down, so a cartwheel keeps the heading that it began with.
    const { rotation } = joints[JOINT.pelvis];
    const upright = smoothstep(HAS_HEADING[0], HAS_HEADING[1], rotation[2] ** 2 + rotation[3] ** 2);
    this.yaw += upright * unwrapAngle(2 * Math.atan2(rotation[2], rotation[3]) - this.yaw);
    quat.setAxisAngle(this.heading, UP, this.yaw);
    for (const limb of this.all) limb.update(body);
    return this;
  }

  /** How far the hips are above the lower ankle, as a share of the leg's length. */
  stature(): number {
    const { left_leg: left, right_leg: right } = this.limbs;
    return -Math.min(left.reach[2], right.reach[2]);
  }
}
