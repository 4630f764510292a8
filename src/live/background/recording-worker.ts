// The thread behind recording.ts. It opens one recording, and then reads it for as many readers as ask.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import type { Frame } from '../../body/body.js';
import { packFrame, type PackedFrame } from '../../body/packed.js';
import type { Recording } from '../../body/recording.js';
import { openRecording } from '../../formats/open-recording.js';
import { outcomeOf } from './thread.js';

export type Description = Omit<Recording, 'frames'>;

/** Each message on `port` asks for a batch of frames. An empty batch is the end, and closing the port ends the reading. */
export interface Reading {
  readonly from: number;
  readonly port: MessagePort;
}

/** Batches start at one frame and double, so that the first frame after a seek waits for no others. */
const LARGEST_BATCH = 32;

async function nextBatch(frames: AsyncIterator<Frame>, size: number): Promise<PackedFrame[]> {
  const batch: PackedFrame[] = [];
  while (batch.length < size) {
    const next = await frames.next();
    if (next.done) break;
    batch.push(packFrame(next.value));
  }
  return batch;
}

function serve(recording: Recording, { from, port }: Reading): void {
  const frames = recording.frames(from)[Symbol.asyncIterator]();
  let asked = 0;
  port.on('message', () => {
    const size = Math.min(2 ** asked++, LARGEST_BATCH);
    void outcomeOf(() => nextBatch(frames, size)).then((batch) => port.postMessage(batch));
  });
}

parentPort?.postMessage(
  await outcomeOf(async (): Promise<Description> => {
    const recording = await openRecording(...(workerData as Parameters<typeof openRecording>));
    parentPort?.on('message', (reading: Reading) => serve(recording, reading));
    const { name, format, kind, frameCount, duration, assumed, unusedJoints, warnings } = recording;
    return { name, format, kind, frameCount, duration, assumed, unusedJoints, warnings };
  }),
);
