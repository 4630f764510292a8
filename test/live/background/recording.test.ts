import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Frame } from '../../../src/body/body.js';
import type { Recording } from '../../../src/body/recording.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { toSkeletonMessage } from '../../../src/protocol/skeleton.js';
import { ROOT } from '../../support/needs.js';
import { bendingRightElbow, framesOf, withoutRotations, writeScratch } from '../../support/performing.js';

// A thread runs JavaScript, so this is the built module.
const { openInBackground } = await import(join(ROOT, 'dist/live/background/recording.js'));

async function read(recording: Recording, from?: number) {
  const frames: Frame[] = [];
  for await (const frame of recording.frames(from)) frames.push(frame);
  return frames.map(toSkeletonMessage);
}

test('a thread gives the frames of the file, from any time, and again once it has been released', async () => {
  const frames = framesOf(4, 30, (time) => {
    const smiling = bendingRightElbow(time / 2, 'a');
    smiling.expressions.set('happy', time / 4);
    return time < 1 ? [smiling] : [smiling, withoutRotations(bendingRightElbow(1, 'b', [0, 1]))];
  });
  const file = writeScratch('take.jsonl', frames.map((frame) => JSON.stringify(toSkeletonMessage(frame))).join('\n'));
  const [direct, threaded] = [await openRecording(file), await openInBackground(file, {})];
  onTestFinished(() => threaded.release());
  expect(threaded).toMatchObject({ frameCount: 121, duration: 4 });
  expect(await read(threaded)).toEqual(await read(direct));
  threaded.release();
  expect(await read(threaded, 2.5)).toEqual(await read(direct, 2.5));
});

test("a file's fault crosses the thread as an InputError under the user's name for the file", async () => {
  await expect(openInBackground(writeScratch('upload', ''), {}, 'take.bag')).rejects.toMatchObject({
    name: 'InputError',
    fault: { file: 'take.bag', cause: 'the file is empty' },
  });
});
