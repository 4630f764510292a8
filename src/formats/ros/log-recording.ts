import type { Frame } from '../../body/body.js';
import { DEFAULT_FPS, type Recording } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import type { LogReader } from './log-reader.js';
import type { MessageLog } from './message-log.js';

/** From a bag's stamps to times that start at 0 and never fall. */
interface Clock {
  offset?: number;
  time: number;
}

/** A place from which reading can go on. Every frame after `clock.time` lies beyond it. */
interface Checkpoint {
  readonly position?: number;
  readonly clock: Readonly<Clock>;
  readonly resume: () => LogReader;
}

interface Progress {
  damaged(place: string): void;
  blockEnded(next: number, clock: Clock): void;
}

const CHECKPOINT_SECONDS = 10;
/** Seconds by which stamps may fall before it counts as a new start, as when a looping bag was recorded. */
const STAMP_JITTER = 0.02;
const TOPICS_SHOWN = 30;

function retime(frame: Frame, clock: Clock): Frame {
  clock.offset ??= -frame.time;
  if (frame.time + clock.offset < clock.time - STAMP_JITTER) clock.offset = clock.time + 1 / DEFAULT_FPS - frame.time;
  clock.time = Math.max(clock.time, frame.time + clock.offset);
  return { ...frame, time: clock.time };
}

async function* framesOf(
  log: MessageLog,
  start: Checkpoint,
  reader: LogReader,
  progress?: Progress,
): AsyncGenerator<Frame> {
  const clock = { ...start.clock };
  for await (const { messages, next, place } of log.blocks(start.position)) {
    for (const message of messages) {
      let frames: Frame[] = [];
      try {
        frames = reader.read(message);
      } catch (error) {
        if (error instanceof InputError) throw new InputError({ file: log.name, ...error.fault });
        progress?.damaged(place);
      }
      for (const frame of frames) yield retime(frame, clock);
    }
    progress?.blockEnded(next, clock);
  }
  for (const frame of reader.finish()) yield retime(frame, clock);
}

/** Reads a bag through once, to count its frames and to note where playing can resume. */
export async function recordingOfLog(log: MessageLog, reader: LogReader): Promise<Recording> {
  const checkpoints: Checkpoint[] = [{ clock: { time: 0 }, resume: reader.checkpoint() }];
  const damage = { count: 0, place: '' };
  let [frameCount, duration, seenSomeone] = [0, 0, false];
  const progress: Progress = {
    damaged(place) {
      if (damage.count++ === 0) damage.place = place;
    },
    blockEnded(position, clock) {
      if (clock.time < checkpoints[checkpoints.length - 1].clock.time + CHECKPOINT_SECONDS) return;
      checkpoints.push({ position, clock: { ...clock }, resume: reader.checkpoint() });
    },
  };
  for await (const frame of framesOf(log, checkpoints[0], reader, progress)) {
    frameCount++;
    duration = frame.time;
    seenSomeone ||= frame.bodies.length > 0;
  }
  const warnings = [...log.warnings];
  if (damage.count > 0)
    warnings.push(`damaged messages were left out: ${damage.count}, the first near ${damage.place}`);
  if (!seenSomeone) throw noSkeleton(log, warnings);
  return {
    name: log.name,
    format: log.format,
    ...reader.describe(),
    frameCount,
    duration,
    warnings: warnings.map((warning) => `${log.name}: ${warning}.`),
    async *frames(from = 0) {
      const start = checkpoints.findLast(({ clock }) => clock.time < from) ?? checkpoints[0];
      for await (const frame of framesOf(log, start, start.resume())) if (frame.time >= from) yield frame;
    },
  };
}

function noSkeleton(log: MessageLog, warnings: readonly string[]): InputError {
  const topics = [
    ...new Set([...log.topics.values()].map(({ name, type }) => `${name} (${type})`.slice(0, 200))),
  ].sort();
  const more = topics.length > TOPICS_SHOWN ? ` and ${topics.length - TOPICS_SHOWN} more` : '';
  const listed =
    topics.length > 0 ? `its topics are ${topics.slice(0, TOPICS_SHOWN).join(', ')}${more}` : 'it has no topics';
  const troubles = warnings.map((warning) => `; ${warning.replace(/, and plays .*/, '')}`).join('');
  return new InputError({
    file: log.name,
    cause: `it holds no skeleton: ${listed.replaceAll(/\p{Cc}/gu, '?')}${troubles}`,
    remedy: troubles.includes('damaged')
      ? 'Copy it again.'
      : "Record while someone is in view. A bag needs /tf and /tf_static from openni_tracker, kinect2_tracker or ROS4HRI, or an Azure Kinect's body_tracking_data.",
  });
}
