// What users stored with a release opens whole in every later one. The files in v1 are never made again or edited.
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Body } from '../../src/body/body.js';
import { JOINT } from '../../src/body/joints.js';
import { fileSource } from '../../src/formats/bytes.js';
import { readGestureSet } from '../../src/formats/gestures/set-file.js';
import { angleBetween, directionBetween, newVec3 } from '../../src/math/vectors.js';
import { loadCast } from '../../src/stage/cast.js';
import { MOVES, namesIn, padded, perform as act } from '../support/gestures.js';
import { perform, readFrames } from '../support/performing.js';

const v1 = (name: string) => join(import.meta.dirname, 'v1', name);

function rightElbowOf({ joints }: Body) {
  const [shoulder, elbow, wrist] = [JOINT.right_shoulder, JOINT.right_elbow, JOINT.right_wrist].map(
    (at) => joints[at].position,
  );
  return angleBetween(directionBetween(newVec3(), shoulder, elbow), directionBetween(newVec3(), elbow, wrist));
}

test('a version 1 take gives back each frame, performer, rotation, confidence and expression', async () => {
  const frames = await readFrames(v1('take.mcap'));
  const described = frames.map(({ time, bodies }) => [
    time,
    bodies.map((body) => {
      const { confidence, hasRotation } = body.joints[JOINT.right_elbow];
      return [body.id, rightElbowOf(body), confidence, hasRotation, body.expressions.get('happy')];
    }),
  ]);
  const near = (value: number) => expect.closeTo(value, 6);
  expect(described).toEqual(
    [0, 0.1, 0.2, 0.3, 0.4, 0.5].map((time) => [
      near(time),
      [
        ['first', near(1 + time), 1, true, time],
        ...(time === 0.3 ? [] : [['second', near(2 - time), 0.75, false, undefined]]),
      ],
    ]),
  );
  const [first, second] = frames[0].bodies.map(({ joints }) => joints[JOINT.pelvis].position);
  expect(vec3.distance(first, second)).toBeCloseTo(1, 9);
});

test('a version 1 mapping of rules, on a version 1 path, moves the stand as it did', async () => {
  const cast = await loadCast({ mapping: v1('rules.mapping.yaml'), path: v1('path.yaml') });
  const { front_knee, x, y } = perform(cast, await readFrames(v1('take.mcap')), { raw: true }).columns;
  expect(front_knee).toEqual([1, 1.1, 1.2, 1.3, 1.4, 1.5].map((elbow) => expect.closeTo(Math.PI / 12 - elbow, 2)));
  expect([x.at(-1), y.at(-1)]).toEqual([expect.closeTo(1, 6), expect.closeTo(2, 6)]);
});

test("a version 1 mapping for the solver keeps each chain's driver", async () => {
  const { plan } = await loadCast({ mapping: v1('solver.mapping.yaml') });
  expect(plan.solver?.section.base).toBe('free');
  expect(plan.solver?.section.chains?.map(({ chain, follows, style }) => `${chain} ${follows} ${style}`)).toEqual([
    'front_hip_lift right_arm relative',
    'left_hip left_leg relative',
    'right_hip right_leg relative',
    'mast_lean trunk relative',
    'desk_tilt head relative',
  ]);
});

test('a version 1 mapping of a humanoid keeps its bones', async () => {
  const { plan, character } = await loadCast({ character: 'mannequin', mapping: v1('humanoid.mapping.yaml') });
  const bones = Object.entries(plan.humanoid?.bones ?? {}).map(([bone, node]) => [bone, character.rig.names[node]]);
  expect(bones).toHaveLength(52);
  expect(Object.fromEntries(bones)).toMatchObject({ upperChest: 'Spine2', rightLittleDistal: 'RightHandPinky3' });
});

test('a version 1 gesture set spots its gestures, and no other', async () => {
  const set = await readGestureSet(await fileSource(v1('gestures.json')));
  const performed = [MOVES.flap, MOVES.point, MOVES.swipe].flatMap(padded);
  expect(namesIn(set, act(performed, { size: 0.9, heading: 20 }))).toEqual(['flap', 'swipe']);
});
