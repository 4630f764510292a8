// Programs know a Body's joints up to the fingers, and may rely on their number. The later ones travel along unseen.
import { createBody as createWholeBody, type Body } from '../body/body.js';
import { FINGERS_END, JOINT_NAMES as ALL_NAMES, type JointName as AnyName } from '../body/joints.js';
import type { Recording } from '../body/recording.js';

export type JointName = Exclude<AnyName, `${string}_${'heel' | 'eye'}` | 'jaw'>;

/** The joints of a Body, parents first, in the performer's own sides. */
export const JOINT_NAMES = ALL_NAMES.slice(0, FINGERS_END) as readonly JointName[];

/** Each joint's index in `Body.joints`. */
export const JOINT = Object.fromEntries(JOINT_NAMES.map((name, index) => [name, index])) as Readonly<
  Record<JointName, number>
>;

const NONE_SEEN = createWholeBody().joints.slice(FINGERS_END);
const laterJoints = new WeakMap<Body['joints'], Body['joints']>();

export function publicBody(body: Body): Body {
  const joints = body.joints.slice(0, FINGERS_END);
  laterJoints.set(joints, body.joints.slice(FINGERS_END));
  return { ...body, joints };
}

export function wholeBody(body: Body): Body {
  return { ...body, joints: body.joints.concat(laterJoints.get(body.joints) ?? NONE_SEEN) };
}

/** A Body of which no joint has been seen. */
export const createBody = (id = '1'): Body => publicBody(createWholeBody(id));

export function withBodies(recording: Recording, convert: (body: Body) => Body): Recording {
  const { name, format, kind, frameCount, duration, assumed, unusedJoints, warnings } = recording;
  async function* frames(from?: number): ReturnType<Recording['frames']> {
    for await (const frame of recording.frames(from)) yield { ...frame, bodies: frame.bodies.map(convert) };
  }
  return { name, format, kind, frameCount, duration, assumed, unusedJoints, warnings, frames };
}
