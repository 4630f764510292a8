// Mapping one file, described as plain data. The command and the page both run this, and so write the same bytes.
import type { Recording, RecordingOptions } from '../body/recording.js';
import { resample } from '../body/resample.js';
import { openRecording } from '../formats/open-recording.js';
import { namesIn } from '../formats/training/order.js';
import type { Cast } from '../pipeline/cast.js';
import { UNIT_WORDS } from '../recognise/points/units.js';
import { mapRecording, type Extras, type MapOptions } from './map-recording.js';

export type Watcher = Pick<MapOptions & Extras, 'onWarning' | 'onNote' | 'onProgress' | 'onReport'>;

export interface JobSource {
  /** A recording's path, or "demo". */
  readonly input: string;
  /** The user's name for it, if that is not its path. The animation is named after it. */
  readonly inputName?: string;
  readonly recordingOptions?: RecordingOptions;
  /** Frames a second to write, in place of one for each source frame. */
  readonly resample?: number;
  readonly mapOptions?: Omit<MapOptions, keyof Watcher>;
}

export interface MapJob extends JobSource, Omit<Extras, keyof Watcher> {
  /** Its extension picks the format. */
  readonly output: string;
}

/** A rate within this share of the one asked for is the same rate. */
const SAME_RATE = 0.05;

/** People who want an output at 30 frames a second reach for --fps first. */
function ownRateWarnings({ name, frameCount, duration, assumed }: Recording, fps: number | undefined): string[] {
  if (fps === undefined || duration === 0) return [];
  const rate = (frameCount - 1) / duration;
  if (Math.abs(rate / fps - 1) < SAME_RATE || assumed.times?.startsWith(UNIT_WORDS.frames)) return [];
  const own = `it keeps its own times, at ${Number(rate.toPrecision(3))} frames a second`;
  return [`${name}: ${own}. --fps is for files without times; --resample ${fps} sets the rate of the output.`];
}

/** The job's recording, at the rate of its output. */
export async function openJob(job: JobSource): Promise<Recording> {
  const recording = await openRecording(job.input, job.recordingOptions, job.inputName);
  if (job.resample !== undefined) return resample(recording, job.resample);
  return { ...recording, warnings: [...recording.warnings, ...ownRateWarnings(recording, job.recordingOptions?.fps)] };
}

/** A training file that names no joints is read in the order that is written. */
function withJointNames(recording: Recording, names: readonly string[]): Recording {
  return {
    ...recording,
    async *frames(from) {
      for await (const frame of recording.frames(from)) {
        const isNameless = !frame.robot?.names && frame.robot?.values.length === names.length;
        yield frame.robot && isNameless ? { ...frame, robot: { ...frame.robot, names } } : frame;
      }
    },
  };
}

/** Runs a job in this thread. On failure no file is left or changed. */
export async function runJob(job: MapJob, cast: Cast, watcher: Watcher = {}, opened?: Recording): Promise<void> {
  const recording = opened ?? (await openJob(job));
  for (const warning of recording.warnings) watcher.onWarning?.(warning);
  const { output, mapOptions, order, bare } = job;
  const named = order ? withJointNames(recording, namesIn(cast.character, order).joints) : recording;
  await mapRecording(named, cast, output, { ...mapOptions, ...watcher, order, bare });
}
