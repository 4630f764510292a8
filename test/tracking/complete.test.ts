import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { cloneBody, createBody } from '../../src/body/body.js';
import { BodyCompleter } from '../../src/tracking/complete.js';
import { demoBody } from '../../src/body/demo.js';
import { poseFigure } from '../../src/body/figure.js';
import { JOINT, MAIN_JOINT_COUNT } from '../../src/body/joints.js';
import { angleBetweenRotations, IDENTITY } from '../../src/math/rotations.js';
import { person, turn, withoutRotations } from '../support/performing.js';

function completed(body: ReturnType<typeof createBody>, completer = new BodyCompleter()) {
  completer.complete(body, 1 / 30);
  return body.joints.slice(0, MAIN_JOINT_COUNT);
}

test('a T-pose of positions alone gets identity rotations', () => {
  for (const { rotation } of completed(withoutRotations(poseFigure())))
    expect(angleBetweenRotations(rotation, IDENTITY)).toBeLessThan(1e-9);
});

test('bent limbs get the rotations that posed them', () => {
  const truth = demoBody(8.1);
  const joints = completed(withoutRotations(cloneBody(truth)));
  for (const index of [JOINT.left_shoulder, JOINT.right_elbow, JOINT.left_hip, JOINT.left_knee]) {
    expect(angleBetweenRotations(joints[index].rotation, truth.joints[index].rotation)).toBeLessThan(1e-6);
  }
});

test('a straight, noisy arm does not spin', () => {
  const completer = new BodyCompleter();
  for (let frame = 0; frame < 60; frame++) {
    const body = withoutRotations(poseFigure());
    const { position } = body.joints[JOINT.left_wrist];
    vec3.add(position, position, [0.02 * Math.cos(frame * 2.4), 0, 0.02 * Math.sin(frame * 2.4)]);
    expect(angleBetweenRotations(completed(body, completer)[JOINT.left_shoulder].rotation, IDENTITY)).toBeLessThan(
      1e-6,
    );
  }
});

test('someone seated, with no hips or legs in view, gets legs that stand under them', () => {
  const body = withoutRotations(person({ left_hip: turn([0, 1, 0], -1.5) }));
  for (const [name, index] of Object.entries(JOINT))
    if (/pelvis|torso|chest|hip|knee|ankle|toe/.test(name)) body.joints[index].confidence = 0;
  const ankle = completed(body)[JOINT.left_ankle];
  expect(vec3.distance(ankle.position, [0, 0.1, 0.08])).toBeLessThan(1e-6);
  expect(ankle.confidence).toBe(0);
});

test('a body with one joint, or with all in one point, comes out finite', () => {
  const [one, heap] = [createBody(), createBody()];
  one.joints[JOINT.left_elbow].confidence = 1;
  for (const joint of heap.joints) joint.confidence = 1;
  for (const { position, rotation } of [...completed(one), ...completed(heap)]) {
    expect([...position].every(Number.isFinite)).toBe(true);
    expect(Math.hypot(...rotation)).toBeCloseTo(1, 9);
  }
});
