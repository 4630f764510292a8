import { format, parse } from 'node:path';
import { setImmediate as letSignalsIn } from 'node:timers/promises';
import type { Recording } from '../body/recording.js';
import type { ByteSink } from '../formats/bytes.js';
import { withoutMeshes } from '../formats/display.js';
import { FileSet } from '../formats/file-identity.js';
import type { MotionWriter, OpenMotionWriter } from '../formats/motion-writer.js';
import { writerFor } from '../formats/open-writer.js';
import { writeWholeFile } from '../formats/output-file.js';
import { stemOf } from '../formats/stem.js';
import type { Cast, Performance } from '../pipeline/cast.js';
import type { Order } from '../formats/training/order.js';
import { partOf, performPart, type MapOptions } from './map-range.js';
import type { Report } from './report/figures.js';
import { Meter } from './report/meter.js';

export type { MapOptions };

/** A recording that is in memory, and a writer that writes at the end, would otherwise keep Ctrl+C waiting. */
const BUSY_MILLISECONDS = 50;

/** What the command adds to the library's options. */
export interface Extras {
  /** For training files: the order of joints and bodies, and a CSV with no header or time. */
  readonly order?: Order;
  readonly bare?: boolean;
  readonly onNote?: (message: string) => void;
  /** Asks for the motion to be measured as it is written. */
  readonly onReport?: (report: Report) => void;
}

/** Each performer's file: joints.csv becomes joints-1.csv, joints-2.csv and so on. */
export function outputsOf(file: string, performers = 1): string[] {
  const { dir, name, ext } = parse(file);
  return performers === 1
    ? [file]
    : Array.from({ length: performers }, (_, slot) => format({ dir, name: `${name}-${slot + 1}`, ext }));
}

async function chooseWriter(file: string, { bare }: Extras): Promise<OpenMotionWriter> {
  return bare ? (await import('../formats/training/bare-csv.js')).openBareCsvWriter : writerFor(file);
}

/** Maps a recording into one file for each performer. On failure no file is left or changed. */
export async function mapRecording(
  recording: Recording,
  cast: Cast,
  file: string,
  options: MapOptions & Extras = {},
): Promise<void> {
  const { onWarning: warn = () => {}, onNote: inform, order } = options;
  const openWriter = await chooseWriter(file, options);
  const files = outputsOf(file, options.performers);
  const read = new FileSet([recording.name, ...cast.files]);
  for (const output of files) read.refuseAsOutput(output);
  const part = await partOf(recording, options);
  const motion = {
    name: stemOf(recording.name),
    kind: recording.kind,
    frameCount: part.frameCount,
    duration: part.duration,
    character: withoutMeshes(cast.character, cast.plan.hidden),
    channels: cast.plan.channels,
    bones: cast.plan.humanoid?.bones,
    cast,
    order,
    warn,
    inform,
  };

  const meter = options.onReport && new Meter(cast, part);

  const writeFrames = async (writers: readonly MotionWriter[]): Promise<void> => {
    let last: readonly Performance[] = [];
    let busySince = performance.now();
    for await (const frame of performPart(recording, cast, part, options)) {
      last = frame.performances;
      for (const { slot, pose } of last) await writers[slot].write(frame.time, pose, frame.source, frame.sensor);
      meter?.observe(frame);
      if (performance.now() - busySince > BUSY_MILLISECONDS) busySince = await letSignalsIn(performance.now());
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
    const write = async (sink: ByteSink): Promise<void> =>
      openFrom([...writers, await openWriter(sink, { ...motion, file: next })]);
    return writeWholeFile(next, write);
  };
  await openFrom([]);
  if (meter) options.onReport?.(meter.report());
}
