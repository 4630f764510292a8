// The thread behind jobs.ts. It does one job, and each job loads only the code that it needs.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { outcomeOf } from '../../batch/job-threads.js';
import type { JobSource } from '../../batch/job.js';
import { unboxVectors } from '../../batch/unbox.js';
import { packFrame, type PackedFrame } from '../../body/packed.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import type { SpottingModel } from '../../gesture/model.js';
import type { GestureSet } from '../../gesture/set.js';
import type { Mapping } from '../../mapping/schema.js';
import type { Cast } from '../../pipeline/cast.js';
import type { PipelineOptions } from '../../pipeline/pipeline.js';
import type { Character } from '../../rig/character.js';
import type { CastOptions } from '../../stage/cast.js';
import type { Drop } from '../show/drop.js';

/** Each message on `port` asks for a batch of frames. An empty batch is the end, and closing the port ends the reading. */
export interface Reading {
  readonly from: number;
  readonly port: MessagePort;
}

/** Batches start at one frame and double, so that the first frame after a seek waits for no others. */
const LARGEST_BATCH = 32;

/** Buffers that are handed over instead of copied, since the copy would stop the thread that receives it. */
const handedOver: ArrayBuffer[] = [];

function serveFrames(recording: Recording, { from, port }: Reading): void {
  const frames = recording.frames(from)[Symbol.asyncIterator]();
  let asked = 0;
  const nextBatch = async (size: number): Promise<PackedFrame[]> => {
    const batch: PackedFrame[] = [];
    for (let next; batch.length < size && !(next = await frames.next()).done;) batch.push(packFrame(next.value));
    return batch;
  };
  port.on('message', () => {
    void outcomeOf(() => nextBatch(Math.min(2 ** asked++, LARGEST_BATCH))).then((batch) => port.postMessage(batch));
  });
}

const jobs = {
  /** The thread then stays, and reads the recording for as many readers as ask. */
  async openRecording(path: string, options: RecordingOptions, as: string): Promise<Omit<Recording, 'frames'>> {
    const recording = await (await import('../../formats/open-recording.js')).openRecording(path, options, as);
    parentPort?.on('message', (reading: Reading) => serveFrames(recording, reading));
    const { name, format, kind, frameCount, duration, assumed, unusedJoints, warnings } = recording;
    return { name, format, kind, frameCount, duration, assumed, unusedJoints, warnings };
  },
  async loadCast(options: CastOptions): Promise<Cast> {
    const cast = await (await import('../../stage/cast.js')).loadCast(options);
    handedOver.push(...(await import('../../formats/display.js')).buffersOf(cast.character));
    return cast;
  },
  replan: async (cast: Cast, mapping: Mapping) => (await import('../../stage/cast.js')).remap(cast, mapping).plan,
  unzip: async (folder: string, total: Drop['total'], path: string, name: string) =>
    new (await import('../show/drop.js')).Drop(folder, total).unzip(path, name),
  timeline: async (job: JobSource, model: SpottingModel, options: Omit<PipelineOptions, 'kind'>) =>
    (await import('./surveys.js')).timelineOf(job, model, options),
  formats: async (cast: Cast) => (await import('./surveys.js')).formatsFor(cast),
  animations: async (character: Character) => (await import('./surveys.js')).animationsOf(character),
  learnGestures: async (set: GestureSet) => (await import('../../gesture/model.js')).buildSpottingModel(set),
  serializeGestures: async (set: GestureSet) =>
    (await import('../../formats/gestures/set-file.js')).serializeGestureSet(set),
};

export type Jobs = typeof jobs;

const { name, given } = unboxVectors(workerData) as { name: keyof Jobs; given: unknown[] };
const job = jobs[name] as (...given: unknown[]) => Promise<unknown>;
parentPort?.postMessage(await outcomeOf(() => job(...given)), handedOver);
