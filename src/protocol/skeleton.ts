import { quat, vec3 } from 'gl-matrix';
import { createBody, PICTURED_JOINTS, type Body, type Frame } from '../body/body.js';
import { isJointName, JOINT, JOINT_NAMES } from '../body/joints.js';
import { InputError, suggestName } from '../errors.js';
import { LIMITS } from '../limits.js';

/** What `/ws/skeleton` takes. */
export interface SkeletonMessage {
  time: number;
  bodies: {
    id?: string | number;
    joints: Record<string, { position: number[]; rotation?: number[]; confidence?: number }>;
    expressions?: Record<string, number>;
    picture?: readonly number[];
  }[];
  /** The name of the tracker's layout, so that its known faults are looked for. */
  tracker?: string;
  /** "clip" marks clean animation, which is neither smoothed nor calibrated. */
  kind?: 'tracker' | 'clip';
}

const LONGEST_NAME = 100;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isName = (value: unknown): boolean => typeof value === 'string' && value.length <= LONGEST_NAME;
const isShare = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= 1;

function isVector(value: unknown, length: number): boolean {
  if (!Array.isArray(value) || value.length !== length) return false;
  for (let at = 0; at < length; at++) if (!Number.isFinite(value[at])) return false;
  return true;
}

function refuse(place: string, expected: string): never {
  const remedy = 'Send {"time": 1.5, "bodies": [{"id": "1", "joints": {"head": {"position": [0, 0, 1.7]}}}]}.';
  throw new InputError({ place: place.slice(0, 2 * LONGEST_NAME), cause: `expected ${expected}`, remedy });
}

function checkBody(body: unknown, index: number): void {
  if (!isObject(body) || !isObject(body.joints)) refuse(`bodies.${index}.joints`, 'an object of joints by name');
  const { id, joints, expressions, picture } = body;
  if (id !== undefined && !isName(id) && typeof id !== 'number')
    refuse(`bodies.${index}.id`, 'a short string or a number');
  for (const name in joints) {
    const joint = joints[name];
    if (!isObject(joint) || !isVector(joint.position, 3))
      refuse(`bodies.${index}.joints.${name}.position`, 'three finite numbers');
    if (joint.rotation !== undefined && !isVector(joint.rotation, 4))
      refuse(`bodies.${index}.joints.${name}.rotation`, 'four finite numbers');
    if (joint.confidence !== undefined && !isShare(joint.confidence))
      refuse(`bodies.${index}.joints.${name}.confidence`, 'a number from 0 to 1');
  }
  const rays = 2 * PICTURED_JOINTS.length;
  if (picture !== undefined && !(Array.isArray(picture) && picture.length === rays && picture.every(Number.isFinite)))
    refuse(`bodies.${index}.picture`, `${rays} numbers`);
  if (expressions === undefined) return;
  const weights = isObject(expressions) ? Object.entries(expressions) : undefined;
  if (
    !weights ||
    weights.length > LIMITS.expressions ||
    !weights.every(([name, weight]) => isName(name) && Number.isFinite(weight))
  ) {
    refuse(`bodies.${index}.expressions`, `at most ${LIMITS.expressions} numbers, under short names`);
  }
}

/**
 * Checks parsed JSON. The InputError names the place in the message; a file's reader adds the file and line.
 * It is written out because zod took a fifth of a live frame's time.
 */
export function checkSkeletonMessage(data: unknown): SkeletonMessage {
  if (!isObject(data)) refuse('the message', 'an object');
  const { time, bodies, tracker, kind } = data;
  if (!Number.isFinite(time)) refuse('time', 'a number of seconds');
  if (!Array.isArray(bodies) || bodies.length > LIMITS.bodiesPerFrame)
    refuse('bodies', `a list of at most ${LIMITS.bodiesPerFrame}`);
  if (tracker !== undefined && !isName(tracker)) refuse('tracker', 'a short string');
  if (kind !== undefined && kind !== 'tracker' && kind !== 'clip') refuse('kind', '"tracker" or "clip"');
  bodies.forEach(checkBody);
  return data as unknown as SkeletonMessage;
}

export function fromSkeletonMessage(message: SkeletonMessage): Frame {
  const bodies = message.bodies.map(({ id, joints, expressions, picture }, place): Body => {
    const result = createBody(String(id ?? place + 1));
    for (const name in joints) {
      const { position, rotation, confidence = 1 } = joints[name];
      if (!isJointName(name)) {
        const cause = `"${name.slice(0, 100)}" is no joint of a body`;
        throw new InputError({ place: `bodies.${place}.joints`, cause, remedy: suggestName(name, JOINT_NAMES) });
      }
      const target = result.joints[JOINT[name]];
      vec3.copy(target.position, position);
      target.confidence = confidence;
      // Some trackers send all zeros for a rotation that they lack.
      target.hasRotation = rotation !== undefined && quat.squaredLength(rotation) > 0;
      if (rotation && target.hasRotation) quat.normalize(target.rotation, rotation);
    }
    if (picture) result.picture = picture;
    for (const name in expressions) result.expressions.set(name, expressions[name]);
    return result;
  });
  return { time: message.time, bodies, tracker: message.tracker };
}

/** Keeps every digit, so that a frame gives the same result after the journey as before it. */
export function toSkeletonMessage(frame: Frame): SkeletonMessage {
  const bodies = frame.bodies.map(({ id, joints, expressions, picture }) => {
    const written: SkeletonMessage['bodies'][number]['joints'] = {};
    joints.forEach(({ position, rotation, confidence, hasRotation }, index) => {
      if (confidence === 0 || !Number.isFinite(position[0] + position[1] + position[2])) return;
      written[JOINT_NAMES[index]] = {
        position: [...position],
        ...(hasRotation && { rotation: [...rotation] }),
        ...(confidence < 1 && { confidence }),
      };
    });
    return {
      id,
      joints: written,
      ...(picture && { picture }),
      ...(expressions.size > 0 && { expressions: Object.fromEntries(expressions) }),
    };
  });
  return { time: frame.time, bodies, ...(frame.tracker !== undefined && { tracker: frame.tracker }) };
}
