import { vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { directionBetween, newVec3, UP } from '../../math/vectors.js';
import { middleOfShoulders } from './placement.js';
import type { RosTracker } from './trackers.js';

/** The cosine beyond which a person clearly faces one way or the other. */
const CLEAR = 0.5;
/** Metres, for both feet together. */
const SHORTEST_FEET = 0.1;

/** Whether the shoulder named left is on the right of someone who faces that way; nothing if they are side-on to it. */
function swappedIfFacing({ joints }: Body, facing: vec3): boolean | undefined {
  const left = vec3.normalize(facing, vec3.cross(facing, UP, facing));
  const named = directionBetween(
    newVec3(),
    joints[JOINT.right_shoulder].position,
    joints[JOINT.left_shoulder].position,
  );
  const agreement = vec3.dot(left, named);
  return Math.abs(agreement) > CLEAR ? agreement < 0 : undefined;
}

/**
 * Whether the joints named left are the performer's right; nothing if this body does not tell. A performer starts by
 * facing the sensor, which is at the origin. A tracker that knows front from back is believed unless the feet agree.
 */
export function areSidesSwapped(body: Body, tracker: RosTracker): boolean | undefined {
  const shoulders = middleOfShoulders(body);
  const swapped = swappedIfFacing(body, vec3.negate(shoulders, shoulders));
  if (tracker.usuallySwapped !== undefined) return swapped;
  const { joints } = body;
  const feet = newVec3();
  for (const ankle of [JOINT.left_ankle, JOINT.right_ankle]) {
    if (joints[ankle].confidence * joints[ankle + 1].confidence === 0) continue;
    vec3.subtract(feet, vec3.add(feet, feet, joints[ankle + 1].position), joints[ankle].position);
  }
  return swapped === true && Math.hypot(feet[0], feet[1]) > SHORTEST_FEET && swappedIfFacing(body, feet) === true;
}
