import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { IDENTITY, newQuat } from '../math/rotations.js';
import { DEGREE } from '../math/scalars.js';
import { FORWARD, newVec3, UP } from '../math/vectors.js';
import { createBody, type Body } from './body.js';
import { JOINT_NAMES, JOINT_PARENTS, MAIN_JOINT_COUNT, type JointName } from './joints.js';

/** An ankle's height above the floor for an adult who stands, in metres. */
export const ANKLE_HEIGHT = 0.08;

const LEFT_SIDE_OFFSETS: Readonly<Record<string, readonly [number, number, number]>> = {
  pelvis: [0, 0, 0.86 + ANKLE_HEIGHT],
  torso: [0, 0, 0.2],
  chest: [0, 0, 0.16],
  neck: [0, 0, 0.15],
  head: [0, 0, 0.14],
  collar: [0, 0.03, 0.11],
  shoulder: [0, 0.15, 0],
  elbow: [0, 0.29, 0],
  wrist: [0, 0.26, 0],
  hand: [0, 0.09, 0],
  hip: [0, 0.1, 0],
  knee: [0, 0, -0.44],
  ankle: [0, 0, -0.42],
  toe: [0.14, 0, -0.06],
};

/** Where each main joint of an average adult lies from its parent in T-pose, in metres; the pelvis from the floor. */
export const FIGURE_OFFSETS: readonly ReadonlyVec3[] = JOINT_NAMES.slice(0, MAIN_JOINT_COUNT).map((name) => {
  const [x, y, z] = LEFT_SIDE_OFFSETS[name.replace(/^(left|right)_/, '')];
  return newVec3(x, name.startsWith('right') ? -y : y, z);
});

/** Each segment's rotation in its parent's frame. Those left out are as in T-pose. */
export type Posture = Partial<Record<JointName, ReadonlyQuat>>;

const turnAbout = (axis: ReadonlyVec3, degrees: number): quat => quat.setAxisAngle(newQuat(), axis, degrees * DEGREE);

/** Standing, with the arms hanging and the elbows a little bent. */
export const AT_EASE: Posture = {
  left_shoulder: turnAbout(FORWARD, -78),
  right_shoulder: turnAbout(FORWARD, 78),
  left_elbow: turnAbout(UP, -15),
  right_elbow: turnAbout(UP, 15),
};

/**
 * An average adult in the given posture, without fingers.
 *
 * @example
 * const waving = poseFigure({ ...AT_EASE, right_shoulder: raised });
 */
export function poseFigure(posture: Posture = {}, pelvis: ReadonlyVec3 = FIGURE_OFFSETS[0]): Body {
  const body = createBody();
  FIGURE_OFFSETS.forEach((offset, index) => {
    const joint = body.joints[index];
    const local = posture[JOINT_NAMES[index]] ?? IDENTITY;
    if (index === 0) {
      vec3.copy(joint.position, pelvis);
      quat.copy(joint.rotation, local);
    } else {
      const parent = body.joints[JOINT_PARENTS[index]];
      vec3.add(joint.position, parent.position, vec3.transformQuat(joint.position, offset, parent.rotation));
      quat.multiply(joint.rotation, parent.rotation, local);
    }
    joint.confidence = 1;
    joint.hasRotation = true;
  });
  return body;
}
