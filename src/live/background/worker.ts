// The thread behind jobs.ts. It does one job, and each job loads only the code that it needs.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { packFrame, type PackedFrame } from '../../body/packed.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError, type Fault } from '../../errors.js';
import type { GestureSet } from '../../gesture/set.js';
import type { Mapping } from '../../mapping/schema.js';
import type { Cast } from '../../pipeline/cast.js';
import type { CastOptions } from '../../stage/cast.js';

/** An InputError does not survive the crossing between threads, so its fault goes instead. */
export type Outcome<Value> = { readonly value: Value } | { readonly fault: Fault };

/** Each message on `port` asks for a batch of frames. An empty batch is the end, and closing the port ends the reading. */
export interface Reading {
  readonly from: number;
  readonly port: MessagePort;
}

/** Batches start at one frame and double, so that the first frame after a seek waits for no others. */
const LARGEST_BATCH = 32;

/** Buffers that are handed over instead of copied, since the copy would stop the thread that receives it. */
const handedOver: ArrayBuffer[] = [];

function outcomeOf<Value>(work: Promise<Value>): Promise<Outcome<Value>> {
  return work.then(
    (value) => ({ value }),
    (error: unknown) => (error instanceof InputError ? { fault: error.fault } : Promise.reject(error)),
  );
}

function serveFrames(recording: Recording, { from, port }: Reading): void {
  const frames = recording.frames(from)[Symbol.asyncIterator]();
  let asked = 0;
  const nextBatch = async (size: number): Promise<PackedFrame[]> => {
    const batch: PackedFrame[] = [];
    for (let next; batch.length < size && !(next = await frames.next()).done;) batch.push(packFrame(next.value));
    return batch;
  };
  port.on('message', () => {
    void outcomeOf(nextBatch(Math.min(2 ** asked++, LARGEST_BATCH))).then((batch) => port.postMessage(batch));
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
  learnGestures: async (set: GestureSet) => (await import('../../gesture/model.js')).buildSpottingModel(set),
  serializeGestures: async (set: GestureSet) =>
    (await import('../../formats/gestures/set-file.js')).serializeGestureSet(set),
};

export type Jobs = typeof jobs;

const { name, given } = workerData as { name: keyof Jobs; given: unknown[] };
const job = jobs[name] as (...given: unknown[]) => Promise<unknown>;
parentPort?.postMessage(await outcomeOf(job(...given)), handedOver);
