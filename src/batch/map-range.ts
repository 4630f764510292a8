import type { Recording } from '../body/recording.js';
import { performRecording, type PerformedFrame, type PerformOptions } from '../clean/perform-recording.js';
import { InputError } from '../errors.js';
import type { Cast } from '../pipeline/cast.js';
import { misfitOf } from '../pipeline/replay.js';

/** Seconds from the first frame, both included. The output's time starts at 0. */
export interface TimeRange {
  readonly start?: number;
  readonly end?: number;
}

export interface MapOptions extends PerformOptions, TimeRange {
  /** Called with the share of the frames that is done. */
  readonly onProgress?: (share: number) => void;
}

/** The frames of a range. Those before it are still performed, so that a part has the same numbers as the whole. */
export interface Part {
  readonly skipped: number;
  readonly frameCount: number;
  /** The time of its first frame, and from there to its last. */
  readonly startTime: number;
  readonly duration: number;
}

/** Times are stored with limited digits, so a frame this many seconds outside the range counts as in it. */
const ROUNDING = 1e-6;

export function refuseBackwardRange({ start = 0, end = Infinity }: TimeRange): void {
  if (end < start)
    throw new InputError({ cause: `the end, ${end} s, is before the start, ${start} s`, remedy: 'Swap them.' });
}

/** Reads the recording's times, since writers must know the count of frames before the first. */
export async function partOf(recording: Recording, range: TimeRange): Promise<Part> {
  const { start = 0, end = Infinity } = range;
  const { name: file, frameCount, duration } = recording;
  refuseBackwardRange(range);
  if (start === 0 && end === Infinity) return { skipped: 0, frameCount, startTime: 0, duration };
  if (start > duration + ROUNDING) {
    const cause = `it ends at ${Number(duration.toFixed(6))} s, before the start at ${start} s`;
    throw new InputError({ file, cause, remedy: 'Give seconds from its first frame.' });
  }
  const part = { skipped: 0, frameCount: 0, startTime: 0, duration: 0 };
  let time = 0;
  for await (const frame of recording.frames()) {
    time = Math.max(time, frame.time);
    if (time > end + ROUNDING) break;
    if (time < start - ROUNDING) part.skipped++;
    else if (part.frameCount++ === 0) part.startTime = time;
    else part.duration = time - part.startTime;
  }
  if (part.frameCount > 0) return part;
  throw new InputError({ file, cause: `it has no frame from ${start} s to ${end} s`, remedy: 'Widen the range.' });
}

const PERFORMERS_SHOWN = 20;

/** The frames of a part on a character, from time 0. */
export async function* performPart(
  recording: Recording,
  cast: Cast,
  { skipped, frameCount, startTime }: Part,
  options: MapOptions,
): AsyncGenerator<PerformedFrame> {
  const file = recording.name;
  const ids = new Set<string>();
  let done = 0;
  for await (const frame of performRecording(recording, cast, options)) {
    const { bodies, robot } = frame.source;
    const misfit = done === 0 && robot && misfitOf(cast.character.rig, robot);
    if (misfit) {
      const cause = `it holds a robot's own joints, and ${cast.character.name} has ${misfit}`;
      throw new InputError({ file, cause, remedy: 'Name its robot as the --character.' });
    }
    for (const { id } of bodies) ids.add(id);
    if (done >= skipped) yield { ...frame, time: frame.time - startTime };
    done++;
    options.onProgress?.(done / (skipped + frameCount));
    if (options.end !== undefined && done === skipped + frameCount) break;
  }
  if (options.performer !== undefined && !ids.has(options.performer)) {
    const remedy = `Its performers are: ${[...ids].slice(0, PERFORMERS_SHOWN).join(', ')}.`;
    throw new InputError({ file, cause: `it has no performer "${options.performer}"`, remedy });
  }
}
