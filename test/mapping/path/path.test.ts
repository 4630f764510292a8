import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { memorySource } from '../../../src/formats/bytes.js';
import { readSettings } from '../../../src/formats/settings-file.js';
import { createPath } from '../../../src/mapping/finish/path.js';
import { pathSchema } from '../../../src/mapping/finish/path-schema.js';
import { angleBetween } from '../../../src/math/vectors.js';
import { createPose } from '../../../src/rig/pose.js';
import { createRig } from '../../../src/rig/rig.js';

/** Each key is a time and then a position. */
function pathThrough(keys: number[][], loop = false) {
  const path = createPath({ version: 1, loop, keys: keys.map(([time, ...position]) => ({ time, position })) });
  return (time: number, root = [0, 0, 0]) => {
    const pose = createPose(createRig([]));
    vec3.copy(pose.rootPosition, root);
    path.carry(pose, time);
    return { position: pose.rootPosition, forward: vec3.transformQuat([0, 0, 0], [1, 0, 0], pose.rootRotation) };
  };
}

const expectNear = (a, b, distance = 1e-6) => expect(vec3.distance(a, b)).toBeLessThan(distance);
const velocity = (at, from, to) =>
  vec3.scale([0, 0, 0], vec3.subtract([0, 0, 0], at(to).position, at(from).position), 1 / (to - from));

test('any path passes through its keys with no jump in velocity, facing where it goes', () => {
  const step = fc.tuple(
    fc.integer({ min: 1, max: 5 }),
    fc.integer({ min: -5, max: 5 }),
    fc.integer({ min: -5, max: 5 }),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 2, maxLength: 6 }), (steps) => {
      let time = 0;
      const keys = steps.map(([wait, x, y]) => [(time += wait), x, y]);
      const at = pathThrough(keys);
      for (const [time, x, y] of keys) expectNear(at(time).position, [x, y, 0]);
      for (const [time] of keys.slice(1, -1))
        expectNear(velocity(at, time - 1e-6, time), velocity(at, time, time + 1e-6), 1e-3);
      for (const [time] of keys.slice(1)) {
        const going = velocity(at, time - 0.4001, time - 0.3999);
        if (vec3.length(going) > 0.1) expect(angleBetween(going, at(time - 0.4).forward)).toBeLessThan(0.001);
      }
    }),
  );
});

test('before the first key and after the last, the character stays there', () => {
  const at = pathThrough([
    [1, 0, 0],
    [2, 0, 3, 1],
  ]);
  expectNear(at(0).position, [0, 0, 0]);
  expectNear(at(9).position, [0, 3, 1]);
  expectNear(at(9).forward, [0, 1, 0]);
});

test('two keys in one place are a stop, during which the character turns to its new way', () => {
  const at = pathThrough([
    [0, 0, 0],
    [1, 2, 0],
    [3, 2, 0],
    [4, 2, 2],
  ]);
  for (const time of [1, 1.5, 2.9]) expectNear(at(time).position, [2, 0, 0]);
  expectNear(at(1).forward, [1, 0, 0]);
  expectNear(at(2).forward, [Math.SQRT1_2, Math.SQRT1_2, 0]);
  expectNear(at(3).forward, [0, 1, 0]);
});

test('a loop repeats, and is smooth where it joins', () => {
  const at = pathThrough(
    [
      [0, 0, 0],
      [2, 2, 0],
      [3, 2, 2],
      [6, 0, 0],
    ],
    true,
  );
  expectNear(at(13).position, at(1).position);
  expectNear(velocity(at, 6 - 1e-6, 6), velocity(at, 6, 6 + 1e-6), 1e-3);
});

test("the Pose's own root is kept, in the frame of the path", () => {
  expectNear(
    pathThrough([
      [0, 0, 0],
      [1, 0, 2],
    ])(0.5, [1, 0, 0.7]).position,
    [0, 2, 0.7],
  );
});

test.each([
  ['  - { time: 0, position: [1, 1] }', /line 4: "time" cannot be 0. Give each key a later time/],
  ['  - { time: 1, position: [1] }', /line 4: "position" cannot be \[1\]/],
  ['  - { time: 1, position: [1, 1] }\nloop: true', /line 4: .* End a path that loops where it starts/],
])('a faulty path file is refused at its line', async (ending, message) => {
  const text = `version: 1\nkeys:\n  - { time: 0, position: [0, 0] }\n${ending}\n`;
  await expect(readSettings(memorySource('path.yaml', text), pathSchema, 'a path')).rejects.toThrow(message);
});
