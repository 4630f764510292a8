import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { JOINT } from '../../src/body/joints.js';
import { DEGREE } from '../../src/math/scalars.js';
import { angleBetween, UP } from '../../src/math/vectors.js';
import { loadCast } from '../../src/stage/cast.js';
import { needShared } from '../support/needs.js';
import { framesOf, largestStep, needBag, perform, person, readFrames } from '../support/performing.js';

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
