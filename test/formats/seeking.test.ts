import { expect, it } from 'vitest';
import { KINECT_V2 } from '../../src/body/layouts.js';
import { framesOf, lines, performance, readJson, readTable, tracked } from '../support/tracker-files.js';

const poses = tracked(performance(7), KINECT_V2);
// The clock is set back on the way, so a frame's time depends on those before it.
const frames = Array.from({ length: 950 }, (_, index) => ({ time: (index % 700) / 25, joints: poses[index % 7] }));
const ntuBody = (joints: number[][]) => `1\n7 0 1 1 1 1 0 0.1 0.1 2\n25\n${lines(joints, ' ')}`;

it.each([
  ['a frame a row', readTable, () => lines(frames.map(({ time, joints }) => [time, ...joints.flat()]))],
  ['a joint a row', readTable, () => `x,y,z\n${lines(frames.flatMap(({ joints }) => joints))}`],
  ['NTU skeletons', readTable, () => `${frames.length}\n${frames.map(({ joints }) => ntuBody(joints)).join('')}`],
  ['JSON on one line', readJson, () => JSON.stringify({ fps: 25, frames })],
  ['JSON Lines', readJson, () => frames.map((frame) => JSON.stringify(frame)).join('\n')],
])('a long file of %s gives the same frames after a seek', async (_, read, text) => {
  const recording = await read(text());
  for (const index of [899, 900]) {
    const summaries = [await framesOf(recording, recording.all[index].time), recording.all.slice(index)].map((some) =>
      some.map(({ time, bodies }) => [time, ...bodies[0].joints[0].position]),
    );
    expect(summaries[0]).toEqual(summaries[1]);
  }
});
