import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LimitedMotion } from '../../src/math/limited-motion.js';
import { ratesOf, type Sample } from '../support/rates.js';

const LIMITS = { lower: -1, upper: 2, velocity: 1, acceleration: 4 };

test('a move takes the time of its trapezoid, however it is sampled', () => {
  // A quarter of a second each to rise and to brake, which cover 0.125 each, and 0.75 s between.
  for (const steps of [[1.125], [0.1, 0.9, 0.125], Array<number>(9).fill(0.125)]) {
    const motion = new LimitedMotion();
    for (const step of steps) motion.follow(1, step, LIMITS);
    expect(motion.value).toBeCloseTo(1 - (4 * 0.125 ** 2) / 2, 12);
    expect([motion.follow(1, 0.126, LIMITS), motion.speed]).toEqual([1, 0]);
  }
});

test('it brakes in the least distance, also when it is out of its range', () => {
  for (const start of [0, 5]) {
    const motion = new LimitedMotion(start);
    const before = motion.follow(-1, 0.5, LIMITS);
    expect([before - motion.brake(1, LIMITS), motion.speed]).toEqual([0.125, 0]);
  }
});

test('no goals, steps or lowered limits break the limits', () => {
  const number = (min: number, max: number) =>
    fc.integer({ min: 0, max: 1000 }).map((at) => min + ((max - min) * at) / 1000);
  const move = fc.tuple(fc.option(number(-3, 3)), fc.oneof(number(1e-4, 1e-3), number(0.01, 0.6)), number(0.05, 1));
  fc.assert(
    fc.property(fc.array(move, { minLength: 40, maxLength: 80 }), (moves) => {
      const motion = new LimitedMotion();
      let time = 0;
      const samples = moves.map(([goal, step, scale]): Sample => {
        const limits = { ...LIMITS, velocity: scale, acceleration: 4 * scale };
        return [(time += step), goal === null ? motion.brake(step, limits) : motion.follow(goal, step, limits)];
      });
      const { speed, acceleration } = ratesOf(samples);
      expect(samples.filter(([, value]) => !(value >= -1 && value <= 2))).toEqual([]);
      expect(speed).toBeLessThan(1 + 1e-6);
      expect(acceleration).toBeLessThan(4 + 1e-3);
    }),
    { numRuns: 300 },
  );
});
