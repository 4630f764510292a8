import { extname } from 'node:path';
import { InputError, messageOf } from '../errors.js';
import { TakeEncoder } from '../formats/ros2bag/take-encoder.js';
import { TakeFile } from '../formats/ros2bag/take-file.js';
import type { GestureEvent, StagedFrame } from './events.js';
import type { Stage } from './stage.js';

export interface Take {
  readonly path: string;
  /** Resolves once the file is closed, by `stop` or by trouble such as a full disk. It never rejects. */
  readonly ended: Promise<void>;
  stop(): Promise<void>;
}

/** A crash loses what came after the last flush. */
const FLUSH_MILLISECONDS = 250;
const MOST_BACKLOG_BYTES = 64 << 20;
const PROBLEM = 'take';

/**
 * Records all that the stage plays into a new MCAP file. Trouble ends the take and is reported; the show goes on.
 *
 * @example
 * const take = await startTake(stage, 'show.mcap');
 * await take.stop();
 */
export async function startTake(stage: Stage, path: string): Promise<Take> {
  if (!['.mcap', ''].includes(extname(path).toLowerCase())) {
    const remedy = 'Name a .mcap file. `standin map` turns it into other formats.';
    throw new InputError({ file: path, cause: 'a take is written only as MCAP', remedy });
  }
  const encoder = await TakeEncoder.create();
  const file = await TakeFile.create(path, encoder.file.flush());
  stage.report(PROBLEM, undefined);
  let writing = Promise.resolve();
  let backlog = 0;
  let state: 'recording' | 'stopped' | 'failed' = 'recording';
  let markEnded: () => void;
  const ended = new Promise<void>((resolve) => (markEnded = resolve));

  const onFrame = ({ stamp, source, performances }: StagedFrame): void => {
    const poses = performances.map(({ pose }) => pose);
    encoder.addFrame(stamp, stage.cast.character, poses, source && { frame: source, kind: stage.kind });
  };
  const onGesture = (gesture: GestureEvent): void => encoder.addGesture(gesture);
  const timer = setInterval(() => write(encoder.file.flush()), FLUSH_MILLISECONDS);
  stage.on('frame', onFrame).on('gesture', onGesture);

  function write(bytes: Uint8Array, last = false): void {
    if (bytes.length === 0) return;
    backlog += bytes.length;
    writing = writing.then(async () => {
      if (state !== 'failed') await file.append(bytes, { last }).catch(fail);
      backlog -= bytes.length;
    });
    if (backlog > MOST_BACKLOG_BYTES)
      fail(new InputError({ file: path, cause: 'the disk cannot keep up', remedy: 'Record to a faster one.' }));
  }

  function end(outcome: 'stopped' | 'failed'): void {
    const wasRecording = state === 'recording';
    state = outcome;
    if (!wasRecording) return;
    clearInterval(timer);
    stage.off('frame', onFrame).off('gesture', onGesture);
    if (outcome === 'stopped') write(encoder.file.finish(), true);
    void writing.then(() => file.close()).then(markEnded);
  }

  function fail(error: unknown): void {
    stage.report(PROBLEM, `The take has stopped, and keeps what it has so far. ${messageOf(error)}`);
    end('failed');
  }

  return {
    path,
    ended,
    stop() {
      if (state === 'recording') end('stopped');
      return ended;
    },
  };
}
