import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { JOINT } from '../../src/body/joints.js';
import { DEGREE } from '../../src/math/scalars.js';
import { angleBetween, UP } from '../../src/math/vectors.js';
import { loadCast } from '../../src/stage/cast.js';
import { needShared } from '../support/needs.js';
import {
  framesOf,
  largestStep,
  needBag,
  perform,
  person,
  readFrames,
  turn,
  withoutRotations,
} from '../support/performing.js';

const stand = await loadCast();

test.for(['sensor-on-its-side', 'tilted-never-still'])(
  'in %s the performer stands upright on the floor',
  async (name, context) => {
    const frames = await readFrames(needShared(context, `faults/trackers/${name}.json`));
    const [{ joints }] = perform(stand, frames).pipeline.performers.map(({ body }) => body);
    const ankles = vec3.lerp([], joints[JOINT.left_ankle].position, joints[JOINT.right_ankle].position, 0.5);
    expect(angleBetween(vec3.subtract([], joints[JOINT.neck].position, ankles), UP)).toBeLessThan(4 * DEGREE);
    expect(ankles[2]).toBeCloseTo(0.08, 1);
  },
);

test('someone who faces away is not turned round by calibration', async (context) => {
  const character = needShared(context, 'data/characters/urdf/unitree/g1_29dof_rev_1_0.urdf');
  const frames = await readFrames(needShared(context, 'faults/trackers/facing-away.json'));
  const { columns, pipeline } = perform(await loadCast({ character }), frames);
  expect(pipeline.performers[0].calibration.state).toBe('done');
  expect(largestStep(columns.heading.map(Math.cos))).toBeLessThan(0.02);
  expect(Math.abs(columns.left_hip_yaw_joint.at(-1)! - columns.left_hip_yaw_joint[0])).toBeLessThan(2 * DEGREE);
});

test('calibration does not shorten arms that move', async (context) => {
  const [{ calibration }] = perform(stand, await readFrames(needBag(context))).pipeline.performers;
  // The mean of its moving arms is 0.37 m long.
  expect(calibration.state === 'done' && calibration.arm).toBeGreaterThan(0.52);
});

test('a stranger of another size is calibrated anew', () => {
  const child = () => {
    const body = person({}, '2');
    for (const { position } of body.joints) vec3.scale(position, position, 0.6);
    return body;
  };
  const frames = framesOf(9, 30, (time) => (time < 2 ? [person()] : time < 5 ? [] : [child()]));
  const [{ calibration }] = perform(stand, frames).pipeline.performers;
  expect(calibration).toMatchObject({ state: 'done', leg: expect.closeTo(0.6 * 0.86, 2) });
});

test('after a wild first frame every joint heads for the right pose, as fast as it may', async (context) => {
  const cast = await loadCast({ character: needShared(context, 'faults/urdf/biped.urdf') });
  const frames = await readFrames(needShared(context, 'faults/trackers/wild-first-frame.json'));
  const [wild, clean] = [frames, frames.slice(1)].map((own) => perform(cast, own).columns);
  for (const { name, velocity } of cast.character.rig.joints) {
    const gapAt = (frame: number) => Math.abs(wild[name][frame] - clean[name][Math.max(0, frame - 1)]);
    for (const frame of [1, 5, 10, 20])
      expect(gapAt(frame), name).toBeLessThan(Math.max(0, gapAt(0) - (velocity * frame) / 30) + 3 * DEGREE);
    expect(largestStep(wild[name]), name).toBeLessThan((velocity / 30) * 1.001);
  }
});

test('legs that are only inferred stand under the hips, however the trunk leans and the tracker guesses', () => {
  const guessed = (time: number) => {
    const body = person(time < 2 ? {} : { pelvis: turn([1, 0, 0], 0.3), left_hip: turn([1, 0, 0], 1.4) });
    for (const knee of time < 1.3 ? [] : [JOINT.left_knee, JOINT.right_knee])
      for (const joint of body.joints.slice(knee, knee + 3)) joint.confidence = 0.5;
    return [withoutRotations(body)];
  };
  const [{ body }] = perform(stand, framesOf(4, 30, guessed)).pipeline.performers;
  for (const hip of [JOINT.left_hip, JOINT.right_hip])
    expect(angleBetween(vec3.subtract([], body.joints[hip].position, body.joints[hip + 2].position), UP)).toBeLessThan(
      4 * DEGREE,
    );
});
