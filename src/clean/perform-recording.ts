import type { Frame } from '../body/body.js';
import type { Recording } from '../body/recording.js';
import type { Cast, Performance } from '../pipeline/cast.js';
import { Pipeline, type PipelineOptions } from '../pipeline/pipeline.js';

export interface PerformOptions extends Omit<PipelineOptions, 'kind'> {
  /** Looks ahead: smoothing with no lag, gaps and spikes bridged, contacts eased into, and junk at the ends held. */
  readonly clean?: boolean;
  readonly onWarning?: (message: string) => void;
}

export interface PerformedFrame {
  /** Seconds from the first frame. It never falls. */
  readonly time: number;
  readonly source: Frame;
  /** Where a tracker stands on the stage. */
  readonly sensor?: Pipeline['placement'];
  /** One for each copy of the character. They are reused for the next frame. */
  readonly performances: readonly Performance[];
}

/** A whole recording on a character, a frame for each of its frames. */
export async function* performRecording(
  recording: Recording,
  cast: Cast,
  options: PerformOptions = {},
): AsyncGenerator<PerformedFrame> {
  if (options.clean) {
    yield* (await import('./clean.js')).performCleanly(recording, cast, options);
    return;
  }
  const pipeline = new Pipeline(cast, { ...options, kind: recording.kind });
  let time = 0;
  for await (const source of recording.frames()) {
    time = Math.max(time, source.time);
    yield { time, source, sensor: pipeline.placement, performances: pipeline.process(source) };
  }
}
