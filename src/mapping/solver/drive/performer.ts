import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../../../body/body.js';
import { JOINT, type Side } from '../../../body/joints.js';
import { newQuat, relativeRotation, rotationBetween, rotationFromUpAndLeft } from '../../../math/rotations.js';
import { smoothstep, unwrapAngle } from '../../../math/scalars.js';
import { directionBetween, LEFT, newVec3, rejectAxis, UP } from '../../../math/vectors.js';
import type { BodyPart } from '../section.js';

export type LimbPart = Exclude<BodyPart, 'trunk' | 'head'>;

/** Metres. */
const [SHORTEST_TRUNK, FURTHEST] = [0.01, 1e7];

const a = newVec3();
const up = newVec3();
const across = newVec3();
const line = newVec3();
const turn = newQuat();

/** Whether a Body has some size, and is near enough to do sums on. Any other would spoil what is remembered. */
export function isBelievable({ joints }: Body): boolean {
  for (const { position } of joints) if (!(vec3.squaredLength(position) < FURTHEST * FURTHEST)) return false;
  return vec3.distance(joints[JOINT.left_hip].position, joints[JOINT.left_shoulder].position) > SHORTEST_TRUNK;
}

/** An arm or a leg of the performer, in the world. */
export class PerformerLimb {
  /** Unit vectors along the two segments, and the axis about which the elbow or knee folds. */
  readonly upper = newVec3();
  readonly lower = newVec3();
  readonly hinge = newVec3();
  /** From the shoulder or hip to the wrist or ankle, as a share of `length`. */
  readonly reach = newVec3();
  readonly end = newVec3();
  /** The rotation of the hand or foot, and the same from where a straight, untwisted wrist would put it. */
  readonly endRotation = newQuat();
  readonly wristRotation = newQuat();
  length = 0.5;
  /** In T-pose. */
  readonly restDirection: ReadonlyVec3;
  readonly restHinge: ReadonlyVec3;
  private readonly first: number;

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
    this.length = vec3.distance(root.position, middle) + vec3.distance(middle, end.position) + 1e-9;
    vec3.scale(this.reach, vec3.subtract(this.reach, end.position, root.position), 1 / this.length);
    vec3.copy(this.end, end.position);
    quat.copy(this.endRotation, end.rotation);
    rotationBetween(turn, vec3.transformQuat(a, this.restDirection, root.rotation), this.lower);
    relativeRotation(this.wristRotation, quat.multiply(turn, turn, root.rotation), end.rotation);
  }
}

/** The measures of a Body that the solver follows. */
export class Performer {
  /** World rotations. The heading is the pelvis's turn about the vertical. */
  readonly heading = newQuat();
  readonly pelvis = newQuat();
  readonly chest = newQuat();
  readonly head = newQuat();
  /** The middle of the hips. */
  readonly position = newVec3();
  readonly limbs: Readonly<Record<LimbPart, PerformerLimb>> = {
    left_arm: new PerformerLimb('left', false, this.chest),
    right_arm: new PerformerLimb('right', false, this.chest),
    left_leg: new PerformerLimb('left', true, this.pelvis),
    right_leg: new PerformerLimb('right', true, this.pelvis),
  };
  private readonly all = Object.values(this.limbs);
  private yaw = 0;

  update(body: Body): this {
    const { joints } = body;
    vec3.lerp(this.position, joints[JOINT.left_hip].position, joints[JOINT.right_hip].position, 0.5);
    vec3.lerp(line, joints[JOINT.left_shoulder].position, joints[JOINT.right_shoulder].position, 0.5);
    directionBetween(line, this.position, line);

    // Sources differ on how the pelvis and chest tilt, but agree on the line from the hips to the shoulders.
    directionBetween(across, joints[JOINT.right_hip].position, joints[JOINT.left_hip].position);
    vec3.lerp(up, line, vec3.transformQuat(up, UP, joints[JOINT.pelvis].rotation), 0.3);
    rotationFromUpAndLeft(this.pelvis, rejectAxis(up, up, across), across);
    directionBetween(across, joints[JOINT.right_shoulder].position, joints[JOINT.left_shoulder].position);
    vec3.lerp(up, line, vec3.transformQuat(up, UP, joints[JOINT.chest].rotation), 0.25);
    rotationFromUpAndLeft(this.chest, up, across);
    quat.copy(this.head, joints[JOINT.head].rotation);

    // The turn about the vertical is undefined upside down, so a cartwheel keeps the heading that it began with.
    const upright = smoothstep(0.1, 0.3, this.pelvis[2] ** 2 + this.pelvis[3] ** 2);
    this.yaw += upright * unwrapAngle(2 * Math.atan2(this.pelvis[2], this.pelvis[3]) - this.yaw);
    quat.setAxisAngle(this.heading, UP, this.yaw);
    for (const limb of this.all) limb.update(body);
    return this;
  }

  /** How far the hips are above the lower ankle, as a share of the leg's length. */
  stature(): number {
    const { left_leg: left, right_leg: right } = this.limbs;
    return (2 * (this.position[2] - Math.min(left.end[2], right.end[2]))) / (left.length + right.length);
  }
}
