import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { quat } from 'gl-matrix';
import type { Frame } from '../../body/body.js';
import { JOINT, type JointName } from '../../body/joints.js';
import type { RecordingOptions, SourceKind } from '../../body/recording.js';
import { swapSides } from '../../body/sides.js';
import { InputError } from '../../errors.js';
import { checkSkeletonMessage, fromSkeletonMessage, type SkeletonMessage } from '../../protocol/skeleton.js';
import type { LogReader } from '../ros/log-reader.js';
import { STRING_TYPE } from '../../recognise/ros/messages.js';
import { parseSchema, SKELETONS_TOPIC, TAKE_VERSION } from './take-format.js';

const strings = new MessageReader<{ data: string }>(parseSchema(STRING_TYPE));

/** Throws an InputError only for a later version. Anything else is one damaged message. */
function readSkeletons(data: Uint8Array): { frame: Frame; kind: SourceKind } {
  const json = JSON.parse(strings.readMessage(data).data) as { version?: unknown };
  if (typeof json.version === 'number' && json.version > TAKE_VERSION) {
    const cause = `it is a take of format version ${json.version}, and this Standin reads up to ${TAKE_VERSION}`;
    throw new InputError({ cause, remedy: 'Update Standin.' });
  }
  try {
    const message = checkSkeletonMessage(json);
    return { frame: exactFrame(message), kind: message.kind ?? 'tracker' };
  } catch (cause) {
    throw new Error('The skeleton is damaged.', { cause });
  }
}

/** Normalising a rotation again would change its last digits. */
function exactFrame(message: SkeletonMessage): Frame {
  const frame = fromSkeletonMessage(message);
  message.bodies.forEach(({ joints }, index) => {
    for (const [name, { rotation }] of Object.entries(joints)) {
      if (rotation && Math.abs(quat.length(rotation) - 1) < 1e-4)
        quat.copy(frame.bodies[index].joints[JOINT[name as JointName]].rotation, rotation);
    }
  });
  return frame;
}

/** Reads a take's skeletons. Until it has met one, it leaves the bag to `other`. */
export function takeReader(
  options: RecordingOptions,
  other: LogReader,
  known?: { kind: SourceKind; tracker?: string },
): LogReader {
  let take = known;
  return {
    read(message) {
      if (message.topic.name !== SKELETONS_TOPIC || message.topic.encoding !== 'cdr')
        return take ? [] : other.read(message);
      const { frame, kind } = readSkeletons(message.data);
      take ??= { kind, tracker: frame.tracker };
      if (options.sides === 'swapped') frame.bodies.forEach(swapSides);
      return [frame];
    },
    finish: () => (take ? [] : other.finish()),
    checkpoint() {
      const [resume, saved] = [other.checkpoint(), take];
      return () => takeReader(options, resume(), saved);
    },
    describe() {
      if (!take) return other.describe();
      const assumed = { units: 'metres', axes: 'z up', ...(take.tracker !== undefined && { layout: take.tracker }) };
      return { format: `Standin take, version ${TAKE_VERSION}`, kind: take.kind, assumed, unusedJoints: [] };
    },
  };
}
