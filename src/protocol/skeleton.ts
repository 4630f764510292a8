import { quat, vec3 } from 'gl-matrix';
import { z } from 'zod';
import { createBody, type Body, type Frame } from '../body/body.js';
import { isJointName, JOINT, JOINT_NAMES } from '../body/joints.js';
import { InputError, suggestName } from '../errors.js';
import { LIMITS } from '../limits.js';

const joint = z.object({
  position: z.array(z.number()).length(3),
  rotation: z.array(z.number()).length(4).optional(),
  confidence: z.number().min(0).max(1).optional(),
});

const body = z.object({
  id: z.union([z.string().max(100), z.number()]).optional(),
  joints: z.record(z.string(), joint),
  expressions: z.record(z.string().max(100), z.number()).optional(),
});

const skeletonMessage = z.object({
  time: z.number(),
  bodies: z.array(body).max(LIMITS.bodiesPerFrame),
  /** The name of the tracker's layout, so that its known faults are looked for. */
  tracker: z.string().max(100).optional(),
  /** "clip" marks clean animation, which is neither smoothed nor calibrated. */
  kind: z.enum(['tracker', 'clip']).optional(),
});

/** What `/ws/skeleton` takes. */
export type SkeletonMessage = z.infer<typeof skeletonMessage>;

/** Checks parsed JSON. The InputError names the place in the message; a file's reader adds the file and line. */
export function checkSkeletonMessage(data: unknown): SkeletonMessage {
  const result = skeletonMessage.safeParse(data);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0];
  const remedy = 'Send {"time": 1.5, "bodies": [{"id": "1", "joints": {"head": {"position": [0, 0, 1.7]}}}]}.';
  throw new InputError({ place: path.map(String).join('.').slice(0, 200) || 'the message', cause: message, remedy });
}

export function fromSkeletonMessage(message: SkeletonMessage): Frame {
  const bodies = message.bodies.map(({ id, joints, expressions }, place): Body => {
    const result = createBody(String(id ?? place + 1));
    for (const [name, { position, rotation, confidence = 1 }] of Object.entries(joints)) {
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
    for (const [name, weight] of Object.entries(expressions ?? {})) result.expressions.set(name, weight);
    return result;
  });
  return { time: message.time, bodies, tracker: message.tracker };
}

/** Keeps every digit, so that a frame gives the same result after the journey as before it. */
export function toSkeletonMessage(frame: Frame): SkeletonMessage {
  const bodies = frame.bodies.map(({ id, joints, expressions }) => {
    const written: SkeletonMessage['bodies'][number]['joints'] = {};
    joints.forEach(({ position, rotation, confidence, hasRotation }, index) => {
      if (confidence === 0 || !Number.isFinite(position[0] + position[1] + position[2])) return;
      written[JOINT_NAMES[index]] = {
        position: [...position],
        ...(hasRotation && { rotation: [...rotation] }),
        ...(confidence < 1 && { confidence }),
      };
    });
    return { id, joints: written, ...(expressions.size > 0 && { expressions: Object.fromEntries(expressions) }) };
  });
  return { time: frame.time, bodies, ...(frame.tracker !== undefined && { tracker: frame.tracker }) };
}
