import { quat, vec3 } from 'gl-matrix';
import { lerp } from '../math/scalars.js';
import { newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import { cloneBody, type Body, type Frame, type RobotState } from './body.js';

/** Frames further apart than this many seconds lie either side of a loss, and nothing is made up between them. */
const LONGEST_GAP = 0.5;

function between(a: Body, b: Body, share: number): Body {
  const body = cloneBody(share < 0.5 ? a : b);
  body.joints.forEach((joint, index) => {
    const [from, to] = [a.joints[index], b.joints[index]];
    if (from.confidence === 0 || to.confidence === 0) return;
    vec3.lerp(joint.position, from.position, to.position, share);
    if (from.hasRotation && to.hasRotation) quat.slerp(joint.rotation, from.rotation, to.rotation, share);
  });
  const { picture } = b;
  if (a.picture && picture) body.picture = a.picture.map((value, at) => lerp(value, picture[at], share));
  for (const name of body.expressions.keys()) {
    body.expressions.set(name, lerp(a.expressions.get(name) ?? 0, b.expressions.get(name) ?? 0, share));
  }
  return body;
}

function robotBetween(a: RobotState, b: RobotState, share: number): RobotState {
  const values = a.values.map((value, index) => lerp(value, b.values[index], share));
  if (!a.base || !b.base) return { ...a, values };
  const position = vec3.lerp(newVec3(), a.base.position, b.base.position, share);
  const rotation = quat.slerp(newQuat(), a.base.rotation, b.base.rotation, share);
  return { ...a, values, base: { ...a.base, position, rotation } };
}

/** The frame at a time between two others: positions linearly, rotations by SLERP. */
export function frameBetween(a: Frame, b: Frame, time: number): Frame {
  if (time >= b.time) return { ...b, time };
  if (b.time - a.time > LONGEST_GAP) return { ...a, time, bodies: time - a.time > LONGEST_GAP ? [] : a.bodies };
  const share = (time - a.time) / (b.time - a.time);
  if (a.robot && b.robot) return { ...a, time, robot: robotBetween(a.robot, b.robot, share) };
  const bodies = (share < 0.5 ? a : b).bodies.map((body) => {
    const [from, to] = [a, b].map((frame) => frame.bodies.find(({ id }) => id === body.id));
    return from && to ? between(from, to, share) : body;
  });
  return { ...a, time, bodies };
}
