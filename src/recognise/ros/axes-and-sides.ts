// How a tracker's axes and sides lie, as a person in front of it shows.
import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { IDENTITY, newQuat, unrotate } from '../../math/rotations.js';
import { directionBetween, FORWARD, newVec3, UP } from '../../math/vectors.js';
import type { RosTracker } from './trackers.js';
import type { RigidTransform } from './transform-tree.js';

/** From the root of the TF tree to our world, in which z is up and the sensor is at the origin, looking along −x. */
export interface RootToWorld {
  readonly rotation: ReadonlyQuat;
  /** The sensor, in the root. */
  readonly origin: ReadonlyVec3;
  /** For `standin inspect`. */
  readonly axes: string;
}

/** From a sensor's own axes to x ahead, z up. */
const SENSOR_AXES = {
  level: { rotation: IDENTITY, axes: 'z up, x away from the sensor' },
  optical: { rotation: [-0.5, 0.5, -0.5, 0.5], axes: 'y down, z away from the sensor' },
  upright: { rotation: [0.5, 0.5, 0.5, 0.5], axes: 'y up, z away from the sensor' },
} as const;

export function middleOfShoulders({ joints }: Body): vec3 {
  return vec3.lerp(newVec3(), joints[JOINT.left_shoulder].position, joints[JOINT.right_shoulder].position, 0.5);
}

/** The unit vector up the trunk; zero if only the shoulders were seen. */
function trunkDirection(body: Body): vec3 {
  const { joints } = body;
  const up = middleOfShoulders(body);
  const below = [joints[JOINT.pelvis], joints[JOINT.torso]].find((joint) => joint.confidence > 0);
  if (below) return vec3.normalize(up, vec3.subtract(up, up, below.position));
  const head = joints[JOINT.head];
  return head.confidence > 0 ? vec3.normalize(up, vec3.subtract(up, head.position, up)) : vec3.zero(up);
}

/**
 * Frames' names do not say reliably which axes a tracker uses, but a person does: they are in front of the sensor, and
 * more or less upright. The root's own z counts as up if the person agrees, which levels a tilted camera.
 */
export function findRootToWorld(body: Body, sensor: RigidTransform): RootToWorld {
  const up = trunkDirection(body);
  const seenUp = unrotate(newVec3(), up, sensor.rotation);
  const seenAt = middleOfShoulders(body);
  unrotate(seenAt, vec3.subtract(seenAt, seenAt, sensor.position), sensor.rotation);
  // Without a calibrated camera, ROS4HRI puts the pelvis at the sensor itself.
  const { position, confidence } = body.joints[JOINT.pelvis];
  const isAhead = seenAt[2] > Math.abs(seenAt[1]) / 2 || (confidence > 0 && vec3.equals(position, sensor.position));
  const looksAlongZ = Math.abs(seenUp[1]) > Math.abs(seenUp[2]) && isAhead;
  const own = SENSOR_AXES[looksAlongZ ? (seenUp[1] < 0 ? 'optical' : 'upright') : 'level'];

  const rotation = newQuat();
  if (up[2] < Math.SQRT1_2) quat.multiply(rotation, own.rotation, quat.conjugate(rotation, sensor.rotation));
  const view = vec3.transformQuat(newVec3(), looksAlongZ ? UP : FORWARD, sensor.rotation);
  vec3.transformQuat(view, view, rotation);
  const turn = quat.setAxisAngle(newQuat(), UP, Math.PI - Math.atan2(view[1], view[0]));
  return { rotation: quat.multiply(rotation, turn, rotation), origin: [...sensor.position], axes: own.axes };
}

export function moveToWorld({ joints }: Body, { rotation, origin }: RootToWorld): void {
  for (const joint of joints) {
    if (joint.confidence === 0) continue;
    vec3.transformQuat(joint.position, vec3.subtract(joint.position, joint.position, origin), rotation);
    quat.multiply(joint.rotation, rotation, joint.rotation);
  }
}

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
