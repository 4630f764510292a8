import { expect, it } from 'vitest';
import { openRecording } from '../../src/formats/open-recording.js';
import { BUILT_IN_GESTURES } from '../../src/gesture/built-in.js';
import { EMPTY_SET } from '../../src/gesture/set.js';
import { spotInRecording } from '../../src/batch/gesture-files.js';
import { ARMS, clap, hold, namesIn, padded, perform, spot, wave, type Manner, type Step } from '../support/gestures.js';
import { needShared, needSharedFiles } from '../support/needs.js';

const fired = (steps: Step[], manner?: Manner) => namesIn(EMPTY_SET, perform(padded(steps), manner));

it.each<Manner>([
  {},
  { size: 0.6, heading: 135, place: [2, 1, 0] },
  { rate: 15, pitch: 12 },
  { rate: 120, noise: 0.002 },
  { rate: 60, noise: 0.015 },
  { noise: 0.02 },
  { unseen: /hip|knee|ankle/ },
])('fires each built-in gesture once, for %o', (manner) => {
  const all = [hold(ARMS.level, 3), hold(ARMS.forearmsUp, 3), hold(ARMS.overhead, 3), wave(6), clap(5)];
  expect(fired(all.flatMap(padded), manner)).toEqual(BUILT_IN_GESTURES);
});

it('fires again for a gesture that is made again', () => {
  const twice = [hold(ARMS.level, 1), wave(2), clap(1)].flatMap((steps) => [...padded(steps), ...padded(steps)]);
  expect(fired(twice)).toEqual(['t-pose', 't-pose', 'wave', 'wave', 'clap', 'clap']);
});

it('fires no pose that the arms only pass through', () => {
  expect(fired([[3, [178, 0, 0, 0], [178, 0, 0, 0]], [3]]).filter((name) => name === 't-pose')).toEqual([]);
});

it('fires nothing for one raised arm', () => {
  expect(fired([[0.5, ARMS.overhead], [2, ARMS.overhead], [0.5, ARMS.level], [2, ARMS.level], [0.5]])).toEqual([]);
});

it('takes clasped hands for no clap', () => {
  expect(fired([...clap(1).slice(0, 2), [2, [60, 88, 0, 35], [60, 88, 0, 35]], [0.5]])).toEqual([]);
});

it('fires a clap within 300 ms of the hands meeting', () => {
  const [{ firedAt }] = spot(EMPTY_SET, perform(padded(clap(1))));
  expect(firedAt - 1.68).toBeGreaterThan(0);
  expect(firedAt - 1.68).toBeLessThan(0.3);
});

it("finds the one wave in a Kinect v2's recording", async (context) => {
  const recording = await openRecording(needShared(context, 'data/motion/kinect/v2_msr_laban_Ges01_wavehand.csv'));
  expect(await spotInRecording(EMPTY_SET, recording, { builtIn: true })).toMatchObject([{ name: 'wave' }]);
});

it.for([
  ['wave', /^a(01|11)_s0[13579]/],
  ['clap', /^a10_s0[13579]/],
] as const)("fires once on most of MSR Action3D's clips of a %s", async ([name, pattern], context) => {
  const files = needSharedFiles(context, 'data/motion/gestures/msr_action3d', pattern);
  let hits = 0;
  for (const file of files) {
    const events = await spotInRecording(EMPTY_SET, await openRecording(file, { fps: 15 }), { builtIn: true });
    if (events.length === 1 && events[0].name === name) hits++;
  }
  expect(hits / files.length).toBeGreaterThan(0.8);
});
