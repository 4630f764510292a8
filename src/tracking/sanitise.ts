import { quat } from 'gl-matrix';
import { LIMITS } from '../limits.js';
import { clamp } from '../math/scalars.js';
import type { Body, BodyJoint } from '../body/body.js';
import { MAIN_JOINT_COUNT } from '../body/joints.js';

/** Whether the source saw the joint, at least this surely, in a place where a person can be. */
export function isUsable({ position, confidence }: BodyJoint, leastConfidence: number): boolean {
  const reach = Math.max(Math.abs(position[0]), Math.abs(position[1]), Math.abs(position[2]));
  return confidence > 0 && confidence >= leastConfidence && reach <= LIMITS.coordinate;
}

/** False for a body with no usable joint, or with several all at the origin, which is how some trackers say "nobody". */
export function isPresent({ joints }: Body, leastConfidence: number): boolean {
  for (let index = 0; index < MAIN_JOINT_COUNT; index++) {
    const { position } = joints[index];
    if (isUsable(joints[index], leastConfidence) && (position[0] !== 0 || position[1] !== 0 || position[2] !== 0))
      return true;
  }
  return false;
}

/** Along each axis, a joint this many metres from the middle one is no part of the same person. */
const STRAY = 10;

function dropStrays({ joints }: Body): void {
  const first = joints.find(({ confidence }) => confidence > 0)?.position;
  for (let axis = 0; first && axis < 3; axis++) {
    const strays = (from: number, { position, confidence }: BodyJoint): boolean =>
      confidence > 0 && Math.abs(position[axis] - from) > STRAY;
    if (!joints.some((joint) => strays(first[axis], joint))) continue;
    const places = joints.flatMap(({ position, confidence }) => (confidence > 0 ? [position[axis]] : []));
    const middle = places.sort((a, b) => a - b)[places.length >> 1];
    for (const joint of joints) if (strays(middle, joint)) joint.confidence = 0;
  }
}

/** Marks what cannot be used as not seen, so that nothing after this meets a NaN. */
export function sanitise(body: Body, leastConfidence: number): void {
  for (const joint of body.joints)
    if (joint.confidence !== 0 && !isUsable(joint, leastConfidence)) joint.confidence = 0;
  dropStrays(body);
  for (const joint of body.joints) {
    if (!joint.hasRotation) continue;
    const length = quat.squaredLength(joint.rotation);
    joint.hasRotation = joint.confidence > 0 && length > 1e-12 && length < Infinity;
    if (joint.hasRotation) quat.normalize(joint.rotation, joint.rotation);
  }
  for (const [name, weight] of body.expressions) body.expressions.set(name, clamp(weight || 0, 0, 1));
}
