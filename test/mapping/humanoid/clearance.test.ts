import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { poseFigure } from '../../../src/body/figure.js';
import { JOINT } from '../../../src/body/joints.js';
import type { Character } from '../../../src/rig/character.js';
import type { Rig } from '../../../src/rig/rig.js';
import { degreesBetween, perform, walk } from '../../support/retargeting.js';
import { characterOf, plainRig, turn } from '../../support/rigs.js';

const ball = (radius: number, z = 0) =>
  [0, 1, 2].flatMap((axis) =>
    [-radius, radius].flatMap((reach) => [0, 0, z].map((at, i) => at + (i === axis ? reach : 0))),
  );

/** An avatar whose meshes reach to the given points, by bone. */
function avatar(rig: Rig, points: Record<string, number[]>): Character {
  const surface = Object.entries(points).map(([mesh, hull]) => ({ mesh, node: rig.names.indexOf(mesh), hull }));
  return { ...characterOf(rig), surface };
}

/** A joint of a hand is its flesh's thickness above the floor. */
function expectOnFloor([, , height]: vec3) {
  expect(height).toBeGreaterThan(0);
  expect(height).toBeLessThan(0.055);
}

const lying = poseFigure({ pelvis: turn('y', -90) }, [0, 0, 0.1]);
/** The wrists are 6 cm above the floor. */
const handstand = poseFigure(
  { pelvis: turn('y', 180), left_shoulder: turn('x', 90), right_shoulder: turn('x', -90) },
  [0, 0, 1.08],
);

test.each([false, true])('a big head lies on the floor, and not in it (tracked: %s)', (tracked) => {
  const [{ at }] = perform(avatar(plainRig(), { Head: ball(0.4) }), [lying], { tracked });
  expect(at('head')[2]).toBeCloseTo(0.4, 6);
});

test('in a handstand, a head that reaches beyond the arms bears the character', () => {
  const [{ at }] = perform(avatar(plainRig(), { Head: ball(0.4, 0.3) }), [handstand]);
  expect(at('head')[2]).toBeCloseTo(0.7, 6);
});

test.each([0.5, 1.5])('in a handstand, a character with legs %f times as long has its hands on the floor', (times) => {
  const [{ at }] = perform(characterOf(plainRig({ thigh: 0.44 * times, shin: 0.42 * times })), [handstand]);
  // The hand lies down, though the performer's points at the floor.
  for (const bone of ['leftHand', 'LeftHandMiddle3']) expectOnFloor(at(bone));
});

test('a finger that is curled into the floor straightens', () => {
  const body = structuredClone(handstand);
  for (const bone of [1, 2, 3] as const) {
    const finger = body.joints[JOINT[`left_middle_${bone}`]];
    Object.assign(finger, { confidence: 1, rotation: turn('x', -60 - 20 * bone) });
  }
  body.joints[JOINT.left_wrist].rotation.splice(0, 4, 0, 0, 0, 1);
  const [{ at }] = perform(characterOf(plainRig()), [body]);
  expectOnFloor(at('LeftHandMiddle3'));
});

test('a hand that comes down on its fingertips folds over several frames, and unfolds again', () => {
  const raised = structuredClone(handstand);
  for (const { position } of raised.joints) position[2] += 0.5;
  const bodies = [raised, handstand, raised].flatMap((body) => Array.from({ length: 8 }, () => body));
  const hands = perform(characterOf(plainRig()), bodies).map(({ rotation }) => rotation('leftHand'));
  const steps = hands.slice(1).map((hand, frame) => degreesBetween(hand, hands[frame]));
  expect(Math.max(...steps)).toBeLessThan(20);
  expect(degreesBetween(hands[0], hands[15])).toBeGreaterThan(60);
  expect(degreesBetween(hands[0], hands[23])).toBeLessThan(10);
});

test('long toes bend as the heel rises', () => {
  const tiptoe = poseFigure({ left_ankle: turn('y', 40) }, [0, 0, 1]);
  const [{ at, rotation }] = perform(avatar(plainRig(), { LeftToeBase: [0.1, 0, 0] }), [tiptoe]);
  const tip = vec3.transformQuat([0, 0, 0], [0.1, 0, 0], rotation('leftToes'));
  expect(at('leftToes')[2] + tip[2]).toBeGreaterThan(0);
  expect(degreesBetween(rotation('leftToes'), turn('y', 0))).toBeLessThan(10);
  expect(degreesBetween(rotation('leftFoot'), turn('y', 40))).toBeLessThan(15);
});

test('a walk is the same with a big head and a gown that trails on the floor', () => {
  const bodies = walk(60).map(({ body }) => body);
  const dressed = perform(avatar(plainRig(), { Head: ball(0.4), Hips: ball(0.2, -0.9) }), bodies);
  const plain = perform(characterOf(plainRig()), bodies);
  expect(dressed.map(({ at }) => at('hips'))).toEqual(plain.map(({ at }) => at('hips')));
});

test('a character that lies back over feet that stay put comes to rest on its big head, and does not jump', () => {
  const bodies = Array.from({ length: 121 }, (_, frame) => {
    const angle = Math.min(90, frame);
    return poseFigure({ pelvis: turn('y', -angle) }, [0, 0, 0.09 + 0.85 * Math.cos((angle * Math.PI) / 180)]);
  });
  const heights = perform(avatar(plainRig(), { Head: ball(0.4) }), bodies).map(({ at }) => at('head')[2]);
  expect(Math.max(...heights.slice(1).map((height, frame) => Math.abs(height - heights[frame])))).toBeLessThan(0.035);
  expect(Math.min(...heights)).toBeGreaterThan(0.25);
  expect(heights.at(-1)).toBeCloseTo(0.4, 2);
});
