import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { FIGURE_OFFSETS } from '../../body/figure.js';
import { JOINT, SIDES } from '../../body/joints.js';
import { DEGREE } from '../../math/scalars.js';
import { angleBetween, directionBetween, LEFT, newVec3, UP } from '../../math/vectors.js';

const LIMBS = SIDES.flatMap((side) =>
  (['shoulder', 'elbow', 'hip', 'knee'] as const).map((joint) => JOINT[`${side}_${joint}`]),
);
/** Hands and feet end their limbs, and NITE never turns them. */
const TURNING = new Set([JOINT.torso, JOINT.neck, JOINT.head, ...LIMBS]);

/** A joint's rotation should carry `along` onto the line between two joints. */
const CHECKS: readonly { joint: number; along: ReadonlyVec3; from: number; to: number }[] = [
  { joint: JOINT.torso, along: UP, from: JOINT.torso, to: JOINT.neck },
  { joint: JOINT.torso, along: LEFT, from: JOINT.right_shoulder, to: JOINT.left_shoulder },
  ...LIMBS.map((joint) => ({ joint, along: FIGURE_OFFSETS[joint + 1], from: joint, to: joint + 1 })),
];
const TOLERANCE = 15 * DEGREE;

const claimed = newVec3();
const actual = newVec3();

/** Turns a tracker's joint frames into a Body's rotations. Returns those joints whose rotation its positions belie. */
export function convertRotations({ joints }: Body, jointAxes: ReadonlyQuat): number[] {
  for (const index of TURNING) quat.multiply(joints[index].rotation, joints[index].rotation, jointAxes);
  return CHECKS.filter(({ joint, along, from, to }) => {
    if (joints[joint].confidence * joints[from].confidence * joints[to].confidence === 0) return false;
    vec3.transformQuat(claimed, along, joints[joint].rotation);
    return angleBetween(claimed, directionBetween(actual, joints[from].position, joints[to].position)) > TOLERANCE;
  }).map(({ joint }) => joint);
}

export function keepRotations({ joints }: Body, except: readonly number[]): void {
  for (const index of TURNING) joints[index].hasRotation = joints[index].confidence > 0 && !except.includes(index);
}
