import { vec3 } from 'gl-matrix';
import { copyJoint, createBody, type Body } from '../../body/body.js';
import { JOINT, OPPOSITE_JOINTS } from '../../body/joints.js';
import { directionBetween, newVec3, UP } from '../../math/vectors.js';
import { middleOfShoulders } from './placement.js';
import type { RosTracker } from './trackers.js';

/** The cosine beyond which a person clearly faces one way or the other. */
const CLEAR = 0.5;
const spare = createBody().joints[0];

/**
 * Whether the joints named left are the performer's right; nothing if this body does not tell. Feet point forward,
 * and without feet a performer starts by facing the sensor, which is at the origin.
 */
export function areSidesSwapped(body: Body, tracker: RosTracker): boolean | undefined {
  const { joints } = body;
  const facing = newVec3();
  for (const ankle of [JOINT.left_ankle, JOINT.right_ankle]) {
    if (joints[ankle].confidence * joints[ankle + 1].confidence === 0) continue;
    vec3.subtract(facing, vec3.add(facing, facing, joints[ankle + 1].position), joints[ankle].position);
  }
  if (tracker.usuallySwapped !== undefined) vec3.negate(facing, middleOfShoulders(body));
  else if (Math.hypot(facing[0], facing[1]) < 0.1) return undefined;
  const left = vec3.normalize(facing, vec3.cross(facing, UP, facing));
  const named = directionBetween(
    newVec3(),
    joints[JOINT.right_shoulder].position,
    joints[JOINT.left_shoulder].position,
  );
  const agreement = vec3.dot(left, named);
  return Math.abs(agreement) > CLEAR ? agreement < 0 : undefined;
}

/** Relabels the joints. Positions and rotations stay as they are. */
export function swapSides({ joints }: Body): void {
  OPPOSITE_JOINTS.forEach((opposite, index) => {
    if (opposite <= index) return;
    copyJoint(spare, joints[index]);
    copyJoint(joints[index], joints[opposite]);
    copyJoint(joints[opposite], spare);
  });
}
