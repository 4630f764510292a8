// A file of the messages that /ws/skeleton takes. They are already in the world's units and axes.
import { cloneBody, type Body } from '../../body/body.js';
import { isJointName } from '../../body/joints.js';
import { InputError } from '../../errors.js';
import { checkSkeletonMessage, fromSkeletonMessage, isObject } from '../../protocol/skeleton.js';
import type { FrameSource, StampedFrame } from '../../recognise/points/recording.js';
import type { JsonRecord, Records } from './records.js';

type JsonObject = Readonly<Record<string, unknown>>;

/** Whether a value is one of our messages, with someone in it. */
export function isSkeletonMessage(value: unknown): value is JsonObject {
  if (!isObject(value) || typeof value.time !== 'number' || !Array.isArray(value.bodies)) return false;
  const body: unknown = value.bodies[0];
  const joints = isObject(body) && isObject(body.joints) ? Object.entries(body.joints) : [];
  const ours = joints.filter(([name, joint]) => isJointName(name) && isObject(joint) && Array.isArray(joint.position));
  return ours.length > joints.length / 2;
}

const isTracked = ({ joints }: Body): boolean =>
  joints.some(({ confidence, position }) => confidence > 0 && Math.hypot(position[0], position[1], position[2]) > 0);

export function messageFrames(file: string, first: JsonObject, records: Records): FrameSource<Body> {
  const frameOf = ({ line, mark, value }: JsonRecord): StampedFrame<Body> => {
    try {
      const { time, bodies } = fromSkeletonMessage(checkSkeletonMessage(value));
      return { stamp: time, mark, people: bodies.filter(isTracked) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError({ ...error.fault, file, place: `line ${line}, ${error.fault.place}` });
    }
  };
  return {
    format: 'JSON, Standin skeleton messages',
    kind: first.kind === 'clip' ? 'clip' : 'tracker',
    tracker: typeof first.tracker === 'string' ? first.tracker : undefined,
    times: { unit: 's' },
    settle: () => ({
      assumed: { units: 'metres', axes: '+z up, +x forward, +y left' },
      unusedJoints: [],
      bodyOf: cloneBody,
    }),
    async *read(warn, mark) {
      for await (const batch of records(warn, mark)) yield batch.filter(({ key }) => key === undefined).map(frameOf);
    },
  };
}
