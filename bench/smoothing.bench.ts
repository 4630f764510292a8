// How much steadier the classic stand's hinges get on the real bags, and how late.
import type { Frame } from '../src/body/body.js';
import { openRecording } from '../src/formats/open-recording.js';
import { loadCast } from '../src/stage/cast.js';
import { Pipeline } from '../src/pipeline/pipeline.js';
import { smoothness } from '../test/support/smoothness.js';
import { report, sharedOrSkip } from './report.js';

const cast = await loadCast({
  character: sharedOrSkip('data/characters/urdf/music_stand/my_robot.urdf'),
  mapping: sharedOrSkip('reference/classic.mapping.yaml'),
});

function columnsOf(frames: Frame[], raw: boolean) {
  const pipeline = new Pipeline(cast, { kind: 'tracker', raw });
  const rows = frames.map((frame) => [...pipeline.process(frame)[0].pose.values]);
  const joints = cast.character.rig.joints.map(({ name }, index) => [name, rows.map((row) => row[index])]);
  return { time: frames.map(({ time }) => time), ...Object.fromEntries(joints) };
}

for (const bag of ['user1', 'user2']) {
  const frames: Frame[] = [];
  for await (const frame of (await openRecording(sharedOrSkip(`data/motion/rosbag/openni_gaurav_${bag}.bag`))).frames())
    frames.push(frame);
  const { ratio, lag } = smoothness(columnsOf(frames, true), columnsOf(frames, false));
  report(`${bag}, second difference cut`, ratio, '×', { atLeast: 3.5 });
  report(`${bag}, lag`, lag * 1000, 'ms', { atMost: 30 });
}
