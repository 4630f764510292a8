import { quat } from 'gl-matrix';
import { expect, test } from 'vitest';
import { HolisticTracker } from '../../src/body/holistic.js';
import { JOINT } from '../../src/body/joints.js';
import { mirrorBody } from '../../src/body/sides.js';
import { angleBetweenRotations, IDENTITY } from '../../src/math/rotations.js';
import { DEGREE } from '../../src/math/scalars.js';
import { facePoints, landmarksOf, sightingOf } from '../support/webcam-landmarks.js';

/** A camera at 30 frames a second, which has watched `rest` for a second. Each call gives the last Body. */
function camera(rest = {}) {
  const tracker = new HolisticTracker();
  let frame = 0;
  const show = (face, { frames = 1, rotation = IDENTITY, x = 0.5 } = {}) => {
    const sighting = sightingOf({ face: face && landmarksOf(facePoints({ ...rest, ...face }), rotation, x) });
    return Array.from({ length: frames }, () => tracker.frameOf(sighting, frame++ / 30)).at(-1).bodies[0];
  };
  show({}, { frames: 30 });
  return Object.assign(show, { tracker });
}
const shown = ({ expressions }) =>
  [...expressions].flatMap(([name, weight]) => (weight > 0.3 ? name : [])).sort((a, b) => a.localeCompare(b));

test.for([
  [0, 0, 35],
  [0, -20, 0],
  [25, 15, -30],
])('the head turns with the face, by %j degrees, and that is no expression', (angles) => {
  const rotation = quat.fromEuler([], ...angles);
  const body = camera()({}, { rotation });
  expect(body.joints[JOINT.head].hasRotation).toBe(true);
  expect(angleBetweenRotations(body.joints[JOINT.head].rotation, rotation)).toBeLessThan(0.5 * DEGREE);
  expect(Math.max(...body.expressions.values())).toBe(0);
});

test('a face at the edge of the picture that looks into the lens is turned toward it', () => {
  const { rotation } = camera()({}, { x: 0.9 }).joints[JOINT.head];
  expect(angleBetweenRotations(rotation, quat.fromEuler([], 0, 0, -29))).toBeLessThan(4 * DEGREE);
});

test.for([
  ['a blink', { lids: [0.001, 0.001] }, 'blink eyeBlinkLeft eyeBlinkRight'],
  ['a wink', { lids: [0.001, 0.008] }, 'blinkLeft eyeBlinkLeft'],
  ['wide eyes', { lids: [0.013, 0.013] }, 'eyeWideLeft eyeWideRight'],
  ['a look to the left', { iris: [0.003, 0] }, 'eyeLookInRight eyeLookOutLeft lookLeft'],
  ['a look down', { iris: [0, -0.002] }, 'eyeLookDownLeft eyeLookDownRight lookDown'],
  ['raised brows', { brow: 0.025 }, 'browInnerUp browOuterUpLeft browOuterUpRight surprised'],
  ['lowered brows', { brow: 0.015 }, 'angry browDownLeft browDownRight'],
  ['an open mouth', { lips: 0.025, mouth: 0.021 }, 'aa jawOpen'],
  ['a pout', { mouth: 0.016 }, 'mouthPucker ou'],
  ['rounded lips', { mouth: 0.015, lips: 0.014 }, 'jawOpen mouthFunnel oh'],
  ['spread lips', { mouth: 0.028 }, 'ih mouthStretchLeft mouthStretchRight'],
  ['a smile', { mouth: 0.028, corners: 0.005 }, 'happy mouthSmileLeft mouthSmileRight'],
  ['a frown', { corners: -0.005 }, 'mouthFrownLeft mouthFrownRight'],
])('%s shows in its first frame, under both sets of names', ([, face, names]) => {
  expect(shown(camera()(face))).toEqual(names.split(' '));
});

test('the eyes turn with the gaze, and keep it through a blink', () => {
  const show = camera();
  show({ iris: [0.004, 0] });
  const { joints } = show({ lids: [0.001, 0.001], iris: [-0.002, -0.003] });
  for (const eye of [JOINT.left_eye, JOINT.right_eye])
    expect(angleBetweenRotations(joints[eye].rotation, quat.fromEuler([], 0, 0, 10))).toBeLessThan(0.5 * DEGREE);
});

test('a mirror exchanges the eyes and the gaze', () => {
  const body = camera()({ lids: [0.013, 0.01], iris: [0.003, 0] });
  mirrorBody(body);
  expect(shown(body)).toEqual(['eyeLookInLeft', 'eyeLookOutRight', 'eyeWideRight', 'lookRight']);
});

test('narrow eyes, high brows and a wide mouth are one performer’s rest, from which they blink fully', () => {
  const show = camera({ lids: [0.006, 0.006], brow: 0.03, mouth: 0.026, corners: 0.002 });
  expect(Math.max(...show({}).expressions.values())).toBe(0);
  expect(show({ lids: [0.001, 0.001] }).expressions.get('blink')).toBe(1);
  expect(show({}).expressions.get('blink')).toBe(0);
});

test('eyes that are shut and a mouth that is open from the start are not taken for rest', () => {
  expect(shown(camera({ lids: [0.001, 0.001], lips: 0.025, mouth: 0.021 })({}))).toEqual([
    'aa',
    'blink',
    'eyeBlinkLeft',
    'eyeBlinkRight',
    'jawOpen',
  ]);
});

test('a held expression lasts, until the neutral face is learnt afresh', () => {
  const show = camera();
  show({}, { frames: 120 });
  expect(show({ brow: 0.025 }, { frames: 240 }).expressions.get('browInnerUp')).toBe(1);
  show.tracker.face.forgetNeutral();
  expect(show({ brow: 0.025 }).expressions.get('browInnerUp')).toBe(0);
});

test('a flutter in the lips is cut to under a third', () => {
  const show = camera();
  const gaps = [0.01, 0.012];
  const swing = ([a, b]) => Math.abs(a - b);
  const jaw = (lips, by = show) => by({ lips }).expressions.get('jawOpen');
  const fluttering = Array.from({ length: 20 }, (_, at) => jaw(gaps[at % 2])).slice(-2);
  expect(swing(fluttering)).toBeLessThan(swing(gaps.map((lips) => jaw(lips, camera()))) / 3);
});

test('a face that is hidden is held for a moment, and then relaxes', () => {
  const show = camera();
  const rotation = quat.fromEuler([], 0, 0, 30);
  const open = show({ lips: 0.025 }, { rotation }).expressions.get('jawOpen');
  const held = show(undefined, { frames: 5 });
  expect(held.expressions.get('jawOpen')).toBe(open);
  expect(angleBetweenRotations(held.joints[JOINT.head].rotation, rotation)).toBeLessThan(DEGREE);
  expect(show(undefined, { frames: 11 }).expressions.get('jawOpen')).toBeCloseTo(open / 2, 1);
  expect(show(undefined, { frames: 15 }).expressions.size).toBe(0);
});
