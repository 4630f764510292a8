import { on } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { valueOf, type Outcome } from '../../batch/job-threads.js';
import type { Frame } from '../../body/body.js';
import { unpackFrame, type PackedFrame } from '../../body/packed.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { messageOf } from '../../errors.js';
import { inBackground, type Running } from './jobs.js';
import type { Reading } from './worker.js';

export interface BackgroundRecording extends Recording {
  /** Ends its thread. Reading it again starts another, which opens the file anew. */
  release(): void;
}

type Reader = Running<'openRecording'> & { failure?: unknown };

async function* framesFrom(reader: Reader, from: number): AsyncGenerator<Frame> {
  await reader;
  const { port1: port, port2 } = new MessageChannel();
  const answers = on(port, 'message', { close: ['close'] }) as AsyncIterable<[Outcome<PackedFrame[]>]>;
  reader.thread.postMessage({ from, port: port2 } satisfies Reading, [port2]);
  port.postMessage('more');
  try {
    for await (const [answer] of answers) {
      const batch = valueOf(answer);
      if (batch.length === 0) return;
      // The next batch is read while this one plays.
      port.postMessage('more');
      for (const frame of batch) yield unpackFrame(frame);
    }
    throw new Error(`Reading stopped${reader.failure === undefined ? '' : `: ${messageOf(reader.failure)}`}`);
  } finally {
    port.close();
  }
}

/** Opens and reads a file in a thread of its own, so that neither that nor a seek holds the stream up. */
export async function openInBackground(
  path: string,
  options: RecordingOptions,
  name = path,
): Promise<BackgroundRecording> {
  let reader: Reader | undefined;
  const start = (): Reader => {
    const started: Reader = inBackground('openRecording', path, options, name);
    started.thread.on('error', (error) => (started.failure = error));
    started.thread.on('exit', () => reader === started && (reader = undefined));
    return started;
  };
  return {
    ...(await (reader = start())),
    frames: (from = 0) => framesFrom((reader ??= start()), from),
    release() {
      void reader?.thread.terminate();
      reader = undefined;
    },
  };
}
