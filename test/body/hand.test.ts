import { quat, vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { poseOfHand } from '../../src/body/hand-pose.js';
import { HolisticTracker } from '../../src/body/holistic.js';
import { JOINT, SIDES } from '../../src/body/joints.js';
import { bodyFromLandmarks } from '../../src/body/mediapipe.js';
import { angleBetweenRotations, IDENTITY } from '../../src/math/rotations.js';
import { largestGap } from '../support/gltf.js';
import { handPoints, landmarksOf, sightingOf, turned } from '../support/webcam-landmarks.js';

const FIST = [[0.3, 0.5, 0.6], ...Array.from({ length: 4 }, () => [1.4, 1.7, 1.1])];
const bendsOf = ({ fingers }) => fingers.map(({ rotation }) => angleBetweenRotations(rotation, IDENTITY));
const bendAt = ({ joints }, name) =>
  angleBetweenRotations(joints[JOINT[name]].rotation, joints[JOINT[name] - 1].rotation);

test.for(SIDES)('a %s hand gives its wrist’s rotation and each joint’s bend, however it is held', (side) => {
  const bends = [
    [0.3, 0.5, 0.6],
    [0, 0, 0],
    [0.5, 1, 0.6],
    [1.4, 1.7, 1.1],
    [-0.2, 0.4, 0.3],
  ];
  for (const angles of [
    [0, 0, 0],
    [90, 0, 90],
    [180, 0, 0],
    [-40, 130, 20],
  ]) {
    const rotation = quat.fromEuler([], ...angles);
    const pose = poseOfHand(turned(handPoints(side, bends), rotation), side);
    expect(angleBetweenRotations(pose.rotation, rotation)).toBeLessThan(1e-6);
    expect(largestGap(bendsOf(pose), bends.flat().map(Math.abs))).toBeLessThan(1e-6);
    // The ring finger's middle bone bends toward the palm, which faces down.
    const along = [0, side === 'left' ? 1 : -1, 0];
    expect(vec3.transformQuat([], along, pose.fingers[10].rotation)[2]).toBeCloseTo(-Math.sin(1.7));
  }
});

test('fingers do not bend backwards', () => {
  const bends = bendsOf(
    poseOfHand(
      handPoints(
        'left',
        FIST.map(() => [0, -0.6, -0.4]),
      ),
      'left',
    ),
  );
  expect(Math.max(...bends.slice(3))).toBeLessThan(1e-6);
});

test('a hand whose points all coincide gives finite numbers', () => {
  const { rotation, fingers } = poseOfHand(
    handPoints('left').map(() => [1, 1, 1]),
    'left',
  );
  expect(
    [...rotation, ...fingers.flatMap((joint) => [...joint.offset, ...joint.rotation])].every(Number.isFinite),
  ).toBe(true);
});

/** Flat to the camera, so that its depth is exact. */
const raised = (bends?) => landmarksOf(handPoints('left', bends), quat.fromEuler([], 0, -90, 0));
const armsHidden = (index) => (index >= 13 ? 0.05 : 1);

test('a seated performer’s hand brings its arm along, though the elbow is out of the picture', () => {
  const { joints } = new HolisticTracker().frameOf(sightingOf({ hands: { left: raised() } }, armsHidden), 0).bodies[0];
  const seen = (name) => joints[JOINT[name]].confidence > 0.5;
  expect(['left_elbow', 'left_wrist', 'left_little_3', 'right_elbow', 'right_thumb_1'].map(seen)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
  const wrist = joints[JOINT.left_wrist];
  expect(wrist.hasRotation).toBe(true);
  expect(angleBetweenRotations(wrist.rotation, quat.fromEuler([], 0, -90, 0))).toBeLessThan(1e-6);
  expect(
    largestGap(vec3.subtract([], joints[JOINT.left_middle_3].position, wrist.position), [0, 0.15, 0]),
  ).toBeLessThan(1e-6);
});

test('a hand that is lost is held, opens, and is then let go', () => {
  const tracker = new HolisticTracker();
  const at = (time, hands = {}) => tracker.frameOf(sightingOf({ hands }, armsHidden), time).bodies[0];
  const closed = bendAt(at(0, { left: raised(FIST) }), 'left_ring_2');
  expect(closed).toBeGreaterThan(1.4);
  expect(bendAt(at(0.2), 'left_ring_2')).toBeCloseTo(closed);
  expect(bendAt(at(0.55), 'left_ring_2')).toBeCloseTo(closed / 2);
  expect(at(1).joints[JOINT.left_ring_2].confidence).toBe(0);
});

test('one hand that is found twice goes to the wrist that is in view', () => {
  const sighting = sightingOf({ hands: { left: raised(), right: raised() } }, (index) => (index === 16 ? 0.3 : 1));
  const { joints } = new HolisticTracker().frameOf(sighting, 0).bodies[0];
  expect([joints[JOINT.left_index_1].confidence, joints[JOINT.right_index_1].confidence]).toEqual([1, 0]);
});

test('without a face or hands the Body is the body model’s, and without a sighting there is none', () => {
  const [tracker, sighting] = [new HolisticTracker(), sightingOf()];
  expect(tracker.frameOf(sighting, 0).bodies).toEqual([bodyFromLandmarks(sighting.world, sighting)]);
  expect(tracker.frameOf(undefined, 1)).toEqual({ time: 1, bodies: [], tracker: 'mediapipe' });
});
