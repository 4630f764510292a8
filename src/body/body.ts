import { quat, vec3 } from 'gl-matrix';
import { newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import { JOINT, JOINT_NAMES, MAIN_JOINT_COUNT, SIDES } from './joints.js';

export interface BodyJoint {
  /** In the world: metres, z up. A performer who faces the sensor or the audience faces +x. */
  readonly position: vec3;
  /**
   * The world rotation of the segment that starts here. It is identity in T-pose: standing upright, facing +x,
   * arms level, palms down, feet flat and pointing forward.
   */
  readonly rotation: quat;
  /** From 0 to 1. At 0 the source did not see the joint. */
  confidence: number;
  /** Whether `rotation` comes from the source. Where it does not, the pipeline derives it from the positions. */
  hasRotation: boolean;
}

/** The joints of the limbs, which a webcam's picture places. */
export const PICTURED_JOINTS: readonly number[] = SIDES.flatMap((side) =>
  (['shoulder', 'elbow', 'wrist', 'hip', 'knee', 'ankle'] as const).map((joint) => JOINT[`${side}_${joint}`]),
);

/** One person at one time. */
export interface Body {
  id: string;
  /** Indexed by `JOINT`. */
  readonly joints: readonly BodyJoint[];
  /** Weights from 0 to 1, under VRM 1.0's preset names or a blend shape's own. */
  readonly expressions: Map<string, number>;
  /**
   * From a webcam at the origin that looks along −x: for the shoulder, elbow, wrist, hip, knee and ankle of the left side
   * and then the right, y and z of its ray at x = −1.
   */
  picture?: readonly number[];
}

/** A robot's own joints at one time, from a training file. */
export interface RobotState {
  /** Of the values. Without them, the order is the robot's own. */
  readonly names?: readonly string[];
  readonly values: Float64Array;
  /** Where one link is in the world: by default the robot's base. */
  readonly base?: { readonly name?: string; readonly position: vec3; readonly rotation: quat };
}

/** All that a source saw at one time. With no bodies, tracking was lost. */
export interface Frame {
  /** Seconds, on the source's own clock. */
  readonly time: number;
  readonly bodies: readonly Body[];
  /** The name of the tracker's layout, where known. A tracker's known faults are looked for only in its own frames. */
  readonly tracker?: string;
  /** In place of bodies. Only that robot can play it. */
  readonly robot?: RobotState;
}

/** A Body of which no joint has been seen. */
export function createBody(id = '1'): Body {
  return {
    id,
    joints: JOINT_NAMES.map(() => ({ position: newVec3(), rotation: newQuat(), confidence: 0, hasRotation: false })),
    expressions: new Map(),
  };
}

export function copyJoint(out: BodyJoint, joint: BodyJoint): void {
  vec3.copy(out.position, joint.position);
  quat.copy(out.rotation, joint.rotation);
  out.confidence = joint.confidence;
  out.hasRotation = joint.hasRotation;
}

export function copyBody(out: Body, body: Body): Body {
  out.id = body.id;
  if (out.picture !== body.picture) out.picture = body.picture;
  for (let index = 0; index < body.joints.length; index++) {
    // Most trackers have no fingers, which are more than half of the joints.
    if (index >= MAIN_JOINT_COUNT && body.joints[index].confidence === 0) out.joints[index].confidence = 0;
    else copyJoint(out.joints[index], body.joints[index]);
  }
  if (out.expressions.size > 0) out.expressions.clear();
  for (const [name, weight] of body.expressions) out.expressions.set(name, weight);
  return out;
}

export function cloneBody(body: Body): Body {
  return copyBody(createBody(), body);
}
