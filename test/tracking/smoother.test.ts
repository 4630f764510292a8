import { expect, test } from 'vitest';
import { JOINT } from '../../src/body/joints.js';
import { loadCast } from '../../src/stage/cast.js';
import {
  bendingRightElbow,
  elbowsCast,
  framesOf,
  largestStep,
  needBag,
  needClassic,
  perform,
  readFrames,
  REAL_BAGS,
  withoutRotations,
} from '../support/performing.js';
import { smoothness } from '../support/smoothness.js';

const RATES = [15, 30, 60];

test.for(REAL_BAGS)('on %s roughness falls 3.5 times, with at most 30 ms of lag', async (bag, context) => {
  const [cast, frames] = [await loadCast(needClassic(context)), await readFrames(needBag(context, bag))];
  const { ratio, lag } = smoothness(perform(cast, frames, { raw: true }).columns, perform(cast, frames).columns);
  expect(ratio).toBeGreaterThanOrEqual(3.5);
  expect(lag).toBeLessThanOrEqual(0.03);
});

test.for(REAL_BAGS)('on %s smoothing makes no step larger than the largest without it', async (bag, context) => {
  const [cast, frames] = [await loadCast(needClassic(context)), await readFrames(needBag(context, bag))];
  const [raw, smooth] = [true, false].map((raw) => {
    const { columns } = perform(cast, frames, { raw });
    // The first bag opens with a straight arm, whose twist is undefined.
    return Math.max(...cast.character.rig.joints.map(({ name }) => largestStep(columns[name].slice(30))));
  });
  expect(smooth).toBeLessThanOrEqual(raw);
});

async function lagOnRamp(rate: number, speed: number) {
  const seconds = Math.ceil((2 / speed) * 15) / 15;
  const { right } = perform(
    await elbowsCast(),
    framesOf(seconds, rate, (time) => [bendingRightElbow(speed * time)]),
  ).columns;
  return seconds - right.at(-1)! / speed;
}

test('the lag is the same at 15, 30 and 60 Hz, and shorter the faster the motion', async () => {
  const lags = await Promise.all(RATES.map((rate) => lagOnRamp(rate, 1)));
  expect(Math.max(...lags) - Math.min(...lags)).toBeLessThan(0.002);
  expect(await lagOnRamp(30, 6)).toBeLessThan(0.5 * lags[1]);
});

test('a tremor is damped alike at 15, 30 and 60 Hz', async () => {
  const cast = await elbowsCast();
  const left = RATES.map((rate) => {
    const { right } = perform(
      cast,
      framesOf(4, rate, (time) => [bendingRightElbow(1 + 0.01 * Math.sin(2 * Math.PI * 3 * time))]),
    ).columns;
    const settled = right.slice(rate, -1);
    return Math.sqrt((2 * settled.reduce((sum, value) => sum + (value - 1) ** 2, 0)) / settled.length) / 0.01;
  });
  expect(Math.max(...left)).toBeLessThan(0.6);
  expect(Math.max(...left) / Math.min(...left)).toBeLessThan(1.2);
});

test.for(RATES)('at %i Hz a spike is rejected, and a jump that stays is followed', async (rate) => {
  const frames = framesOf(3, rate, (time) => [withoutRotations(bendingRightElbow(time < 2 ? 0.5 : 2.5))]);
  frames[rate].bodies[0].joints[JOINT.right_wrist].position[0] += 0.4;
  const { right } = perform(await elbowsCast(), frames).columns;
  for (const value of right.slice(0, 2 * rate)) expect(value).toBeCloseTo(0.5, 6);
  expect(right[Math.round(2.4 * rate)]).toBeCloseTo(2.5, 1);
});

test('a clip is not smoothed', async () => {
  const { right } = perform(
    await elbowsCast(),
    framesOf(0.1, 30, (time) => [bendingRightElbow(time > 0 ? 2 : 0)]),
    { kind: 'clip' },
  ).columns;
  expect(right[1]).toBeCloseTo(2, 9);
});
