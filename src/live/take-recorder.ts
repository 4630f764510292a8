import { extname } from 'node:path';
import { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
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
  /** Whether it holds neither a performer nor a pose that was set by hand. */
  isEmpty(): boolean;
  /** How long its replay lasts. */
  seconds(): number;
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
  const disk = new Writable({
    write: (bytes: Uint8Array, _encoding, done) => void file.append(bytes).then(() => done(), done),
    final: (done) => void file.append(encoder.file.finish(), { last: true }).then(() => done(), done),
  });

  let isEmpty = true;
  let [seconds, time] = [0, Infinity];
  const onFrame = ({ stamp, source, performances }: StagedFrame): void => {
    isEmpty &&= !source?.bodies.length && !stage.manual;
    if (source) [seconds, time] = [seconds + Math.max(0, source.time - time), source.time];
    const poses = performances.map(({ pose }) => pose);
    encoder.addFrame(
      stamp,
      stage.cast.character,
      poses,
      source && { frame: source, kind: stage.kind, sensor: stage.pipeline.placement },
    );
  };
  const onGesture = (gesture: GestureEvent): void => encoder.addGesture(gesture);
  const timer = setInterval(() => {
    const bytes = encoder.file.flush();
    if (bytes.length > 0) disk.write(bytes);
    if (disk.writableLength > MOST_BACKLOG_BYTES)
      disk.destroy(new InputError({ file: path, cause: 'the disk cannot keep up', remedy: 'Record to a faster one.' }));
  }, FLUSH_MILLISECONDS);
  stage.on('record', onFrame).on('gesture', onGesture);
  const detach = (): void => {
    clearInterval(timer);
    stage.off('record', onFrame).off('gesture', onGesture);
  };

  const ended = finished(disk)
    .catch((error: unknown) => {
      detach();
      stage.report(PROBLEM, `The take has stopped, and keeps what it has so far. ${messageOf(error)}`);
    })
    .then(() => file.close());
  const stop = (): Promise<void> => {
    detach();
    disk.end();
    return ended;
  };
  return { path, ended, stop, isEmpty: () => isEmpty, seconds: () => seconds };
}
