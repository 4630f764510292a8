import fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { foldTo, spanOf, swingTo } from '../../src/ik/two-bone.js';
import { newQuat } from '../../src/math/rotations.js';
import { newVec3 } from '../../src/math/vectors.js';

const LEG = { upper: 0.4, lower: 0.3, along: [0, 0, -1], hinge: [0, 1, 0] };

/** The knee and the ankle of a leg that starts bent by `bend` and reaches for `target`. */
function reach(target: number[], bend = 0, limb = LEG) {
  const [upper, lower] = [newQuat(), quat.setAxisAngle(newQuat(), limb.hinge, bend)];
  foldTo(upper, lower, limb, vec3.length(target));
  swingTo(upper, lower, limb, target);
  const knee = vec3.scale(newVec3(), vec3.transformQuat(newVec3(), limb.along, upper), limb.upper);
  return { knee: [...knee], ankle: [...spanOf(newVec3(), limb, upper, lower)] };
}

const near = (place: number[]) => place.map((value) => expect.closeTo(value, 6));

test('it reaches any target within its range, from any bend', () => {
  const part = fc.integer({ min: -400, max: 400 }).map((value) => value / 1000);
  fc.assert(
    fc.property(fc.tuple(part, part, part), fc.integer({ min: 0, max: 25 }), (target, tenths) => {
      fc.pre(vec3.length(target) > 0.11);
      expect(reach(target, tenths / 10).ankle).toEqual(near(target));
    }),
  );
});

test('a straight leg folds with its knee forward, as a 3-4-5 triangle', () => {
  expect(reach([0, 0, -0.5]).knee).toEqual(near([0.24, 0, -0.32]));
});

test('a target out of reach gives a straight leg that points at it', () => {
  expect(reach([3, 0, -4], 1).ankle).toEqual(near([0.42, 0, -0.56]));
});

test('a target too near folds it shut', () => {
  expect(reach([0, 0, -0.01], 1).ankle).toEqual(near([0, 0, -0.1]));
});

test('a target at the root folds it shut, and does not swing it', () => {
  expect(reach([0, 0, 0], 1).knee).toEqual(near([0, 0, -0.4]));
});

test('a target straight behind it turns it right round', () => {
  expect(reach([0, 0, 0.7]).ankle).toEqual(near([0, 0, 0.7]));
});

test('a knee that is bent backward stays so at its own length, and comes forward when the leg shortens', () => {
  const length = Math.sqrt(0.25 + 0.24 * Math.cos(0.2));
  expect(reach([0, 0, -length], -0.2).knee[0]).toBeLessThan(-0.03);
  expect(reach([0, 0, -0.5], -0.2).knee[0]).toBeGreaterThan(0.15);
});

test('a bone of no length leaves a one-bone limb that points at the target', () => {
  expect(reach([1, 0, 0], 0, { ...LEG, lower: 0 }).ankle).toEqual(near([0.4, 0, 0]));
});
