import { expect, test } from 'vitest';
import { timeCodesOf } from '../../../src/formats/usd/time-codes.js';

const frames = Array.from({ length: 500 }, (_, frame) => frame);

test.each([
  [0.0083333, 120],
  [1001 / 30000, 29.97],
  [0.016667, 59.999],
])('frames that are %f s apart have whole time codes, at %f a second', (step, rate) => {
  expect(timeCodesOf(frames.map((frame) => frame * step))).toEqual({ rate, codes: frames });
});

test("a tracker's frames keep their times, at its mean rate without the gaps", () => {
  const times = frames.map((frame) => frame / 30 - (frame % 3) * 0.002 + (frame > 99 ? 5 : 0));
  expect(timeCodesOf(times)).toEqual({ rate: 30, codes: times.map((time) => 30 * time) });
});

test('a single frame has the default rate', () => {
  expect(timeCodesOf([0])).toEqual({ rate: 30, codes: [0] });
});
