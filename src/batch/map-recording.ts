import { format, parse } from 'node:path';
import type { Recording } from '../body/recording.js';
import { InputError } from '../errors.js';
import { FileSet } from '../formats/file-identity.js';
import type { MotionWriter } from '../formats/motion-writer.js';
import { writerFor } from '../formats/open-writer.js';
import { writeWholeFile } from '../formats/output-file.js';
import { stemOf } from '../formats/stem.js';
import type { Cast, Performance } from '../pipeline/cast.js';
import { performRecording, type PerformOptions } from '../clean/perform-recording.js';
import { partOf, type TimeRange } from './map-range.js';

export interface MapOptions extends PerformOptions, TimeRange {
  /** Called with the share of the frames that is done. */
  readonly onProgress?: (share: number) => void;
}

/** Each performer's file: joints.csv becomes joints-1.csv, joints-2.csv and so on. */
export function outputsOf(file: string, performers = 1): string[] {
  const { dir, name, ext } = parse(file);
  return performers === 1
    ? [file]
    : Array.from({ length: performers }, (_, slot) => format({ dir, name: `${name}-${slot + 1}`, ext }));
}

/** Maps a whole recording into one file for each performer. On failure no file is left or changed. */
export async function mapRecording(
  recording: Recording,
  cast: Cast,
  file: string,
  options: MapOptions & { readonly draftTag?: string } = {},
): Promise<void> {
  const { onWarning: warn = () => {}, onProgress = () => {} } = options;
  const { kind } = recording;
  const openWriter = await writerFor(file);
  const files = outputsOf(file, options.performers);
  const read = new FileSet([recording.name, ...cast.files]);
  for (const output of files) read.refuseAsOutput(output);
  const { skipped, frameCount, startTime, duration } = await partOf(recording, options);
  const motion = { name: stemOf(recording.name), character: cast.character, kind, frameCount, duration, warn };

  const writeFrames = async (writers: readonly MotionWriter[]): Promise<void> => {
    let done = 0;
    let last: readonly Performance[] = [];
    const ids = new Set<string>();
    for await (const { time, source, performances } of performRecording(recording, cast, options)) {
      last = performances;
      for (const { id } of source.bodies) ids.add(id);
      if (done >= skipped)
        for (const { slot, pose } of performances) await writers[slot].write(time - startTime, pose, source);
      onProgress(++done / (skipped + frameCount));
      if (options.end !== undefined && done === skipped + frameCount) break;
    }
    if (options.performer !== undefined && !ids.has(options.performer)) {
      const remedy = `Its performers are: ${[...ids].slice(0, 20).join(', ')}.`;
      throw new InputError({ file: recording.name, cause: `it has no performer "${options.performer}"`, remedy });
    }
    for (const { slot, tracking } of last) {
      if (tracking === 'waiting')
        warn(`${files[slot]}: no performer was found for it, so the character stays at rest.`);
    }
    for (const writer of writers) await writer.finish();
  };
  // Each file is opened inside the one before, so that all are kept or none.
  const openFrom = (writers: readonly MotionWriter[]): Promise<void> => {
    const next = files.at(writers.length);
    if (next === undefined) return writeFrames(writers);
    const { channels, humanoid } = cast.plan;
    return writeWholeFile(
      next,
      async (sink) =>
        openFrom([...writers, await openWriter(sink, { ...motion, file: next, channels, bones: humanoid?.bones })]),
      options.draftTag,
    );
  };
  await openFrom([]);
}
