import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { cloneBody } from '../../../src/body/body.js';
import { AT_EASE, poseFigure } from '../../../src/body/figure.js';
import { LIMITS } from '../../../src/limits.js';
import { demo, largestGap, limitBreakers, perform, plan, sample, spread, turn } from './perform.js';
import * as robots from './robots.js';

const { load, X, Y, Z } = robots;
const humanoid = await load(robots.humanoid());
const standing = poseFigure(AT_EASE);

test.for(['humanoid', 'manipulator', 'hexapod'] as const)(
  'a target out of reach for 1,000 frames leaves a %s finite, within its limits and still',
  async (kind) => {
    const character = await load(robots[kind]());
    const contorted = poseFigure({
      right_shoulder: turn(Z, -2.4),
      left_shoulder: turn(X, 2.7),
      left_hip: turn(Y, 2.2),
      left_knee: turn(Y, -1),
      chest: turn(X, 0.9),
    });
    const chains = plan(character).chains.flatMap(({ id, follows, style }) =>
      style === 'relative' ? { chain: id, follows, gain: 6 } : [],
    );
    const { poses } = perform(character, [standing, ...Array(1000).fill(contorted)], { chains });
    expect(limitBreakers(character, poses)).toEqual([]);
    expect(Math.max(...poses.slice(200).map((pose, frame) => largestGap(pose, poses[frame + 199])))).toBeLessThan(1e-3);
    expect(vec3.distance(poses[500].rootPosition, poses[1000].rootPosition)).toBeLessThan(1e-3);
  },
);

test('a target that steps 1 rad is followed at the limit of 1 rad/s, and at once when raw', async () => {
  const slow = await load(robots.humanoid({ speed: 1 }));
  const bodies = sample(2, (time) => poseFigure({ ...AT_EASE, left_elbow: turn(Z, time > 0 ? -1.5 : -0.5) }));
  const [limited, raw] = [false, true].map((isRaw) => perform(slow, bodies, {}, isRaw));
  const elbow = limited.values('left_elbow_joint');
  expect(limitBreakers(slow, limited.poses)).toEqual([]);
  expect(elbow[0] - elbow[15]).toBeCloseTo(0.5, 3);
  expect(elbow.at(-1)).toBeCloseTo(-1.5, 1);
  expect(raw.values('left_elbow_joint')[1]).toBeCloseTo(-1.5, 1);
});

test('B mimics A as 0.1 − A, is no free variable, and keeps its own limits', async () => {
  const character = await load(robots.lever({ follower: true }));
  const { values, poses } = perform(character, demo(0, 14));
  const [a, b] = [values('a_joint'), values('b_joint')];
  expect(plan(character).chains.flatMap(({ joints }) => joints)).toEqual(['a_joint']);
  expect(spread(a)).toBeGreaterThan(0.2);
  b.forEach((value, frame) => expect(value).toBeCloseTo(0.1 - a[frame], 12));
  expect(Math.max(...b)).toBeLessThanOrEqual(0.5 + 1e-12);
  expect(limitBreakers(character, poses)).toEqual([]);
});

test('a body shrunk to a point, or absurdly far away, is passed over', () => {
  const everywhere = (place: number) => {
    const body = cloneBody(standing);
    for (const joint of body.joints) vec3.set(joint.position, place, place, place);
    return body;
  };
  // Anything further is dropped before it is measured.
  for (const odd of [everywhere(0), everywhere(LIMITS.coordinate)]) {
    const { poses, places } = perform(humanoid, [odd, standing, odd, ...sample(0.2, () => standing)]);
    expect(limitBreakers(humanoid, poses)).toEqual([]);
    expect(vec3.distance(places('left_sole').at(-1)!, [0, 0.1, 0])).toBeLessThan(0.1);
  }
});
