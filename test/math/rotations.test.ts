import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import {
  fromRotationVector,
  newQuat,
  rotationBetween,
  rotationFromUpAndLeft,
  toRotationVector,
  twistAngle,
} from '../../src/math/rotations.js';
import { angleBetween, FORWARD, newVec3, UP } from '../../src/math/vectors.js';
import { turn } from '../support/performing.js';

test.for([0, 1e-7, 1e-3, 1, Math.PI - 1e-5, Math.PI])(
  'the rotation between vectors %f rad apart takes one to the other',
  (angle) => {
    const to = newVec3(Math.cos(angle), Math.sin(angle), 0);
    const carried = vec3.transformQuat(newVec3(), FORWARD, rotationBetween(newQuat(), FORWARD, to));
    expect(vec3.distance(carried, to)).toBeLessThan(1e-9);
    expect(angleBetween(FORWARD, to)).toBeCloseTo(angle, 12);
  },
);

test('a frame is found even when up and left are parallel or zero', () => {
  const rotation = rotationFromUpAndLeft(newQuat(), [2, 0, 0], [1, 0, 0]);
  expect(vec3.distance(vec3.transformQuat(newVec3(), UP, rotation), FORWARD)).toBeLessThan(1e-12);
  expect(rotationFromUpAndLeft(newQuat(), [0, 0, 0], [0, 0, 0])).toEqual([0, 0, 0, 1]);
});

test('a turn past half way is measured the short way round', () => {
  expect(twistAngle(turn([0, 0, 1], 4), UP)).toBeCloseTo(4 - 2 * Math.PI, 12);
  expect(toRotationVector(newVec3(), fromRotationVector(newQuat(), [0, 4, 0]))[1]).toBeCloseTo(4 - 2 * Math.PI, 12);
});
