import { quat, vec3 } from 'gl-matrix';
import { expect, it } from 'vitest';
import { AT_EASE, poseFigure } from '../../src/body/figure.js';
import { JOINT, type JointName } from '../../src/body/joints.js';
import { bodyFromLandmarks } from '../../src/body/mediapipe.js';
import { angleBetweenRotations, newQuat } from '../../src/math/rotations.js';
import { expectPoses, inPicture, performance, worldLandmarks, type Point } from '../support/tracker-files.js';

const standing = poseFigure(AT_EASE);

it("gives the performer's pose, on their own sides", () => {
  const bodies = performance();
  expectPoses(
    bodies.map((body) => bodyFromLandmarks(worldLandmarks(body))),
    bodies,
    1e-9,
  );
});

it('turns the head as the face does, and puts the hand between the knuckles', () => {
  const head = quat.fromEuler(newQuat(), 10, 20, 40);
  const body = poseFigure({ ...AT_EASE, head });
  const { joints } = bodyFromLandmarks(worldLandmarks(body));
  expect(angleBetweenRotations(joints[JOINT.head].rotation, head)).toBeLessThan(1e-6);
  expect(vec3.distance(joints[JOINT.left_hand].position, joints[JOINT.left_wrist].position)).toBeCloseTo(0.09, 6);
});

it.each<[Point]>([[[0, 0.6, 0]], [[1, 0, 0]], [[0, 0, 0.3]]])('follows a move by %j in the picture', (shift) => {
  const hipAt = (moved?: Point) =>
    bodyFromLandmarks(worldLandmarks(standing), { image: inPicture(standing, 4 / 3, moved), aspect: 4 / 3 }).joints[
      JOINT.left_hip
    ].position;
  expect(vec3.distance(vec3.subtract([0, 0, 0], hipAt(shift), hipAt()), shift)).toBeLessThan(0.05);
});

it("leaves a seated performer's legs unseen, but keeps a leg that the other hides", () => {
  const seen = (hidden: (index: number) => boolean, ...names: JointName[]) => {
    const { joints } = bodyFromLandmarks(
      worldLandmarks(standing).map((landmark, index) => ({ ...landmark, visibility: hidden(index) ? 0.3 : 1 })),
    );
    return names.map((name) => joints[JOINT[name]].confidence);
  };
  expect(seen((index) => index >= 25, 'left_hip', 'left_knee', 'right_ankle', 'right_toe', 'left_wrist')).toEqual([
    1, 0, 0, 0, 1,
  ]);
  expect(seen((index) => index >= 25 && index % 2 === 1, 'left_knee', 'right_knee')).toEqual([0.3, 1]);
});

it('sees no joint in an empty result', () => {
  expect(bodyFromLandmarks([], { image: [] }).joints.filter(({ confidence }) => confidence !== 0)).toEqual([]);
});
