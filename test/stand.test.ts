import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEGREE } from '../src/math/scalars.js';
import { createWorldPose, forwardKinematics } from '../src/rig/kinematics.js';
import type { Pose } from '../src/rig/pose.js';
import { loadCast } from '../src/stage/cast.js';
import { Pipeline } from '../src/pipeline/pipeline.js';
import { run } from './support/command.js';
import { needProgram, needShared, ROOT } from './support/needs.js';
import { framesOf, needBag, perform, person, readFrames, REAL_BAGS, turn } from './support/performing.js';

const FOOT_RADIUS = 0.032;
const cast = await loadCast();
const { rig } = cast.character;
const JOINTS = rig.joints.map(({ name }) => name);

function soleHeights(pose: Pose) {
  const { positions } = forwardKinematics(createWorldPose(rig), rig, pose);
  return ['front', 'left', 'right'].map((leg) => positions[rig.names.indexOf(`${leg}_foot`)][2] - FOOT_RADIUS);
}

function correlation(a: number[], b: number[]) {
  const centred = (values: number[]) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return values.map((value) => value - mean);
  };
  const [x, y] = [centred(a), centred(b)];
  return x.reduce((sum, value, index) => sum + value * y[index], 0) / Math.hypot(...x) / Math.hypot(...y);
}

const rangeOf = (values: number[]) => (Math.max(...values) - Math.min(...values)) / DEGREE;

test('check_urdf accepts the stand', async (context) => {
  const { code, stdout } = await run(needProgram(context, 'check_urdf'), [join(ROOT, 'urdf/music_stand.urdf')]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('root Link: hub has 4 child(ren)')]);
});

test('the stand has ten hinges with limits, of which three meet in one point', () => {
  expect(rig.joints.filter(({ lower, upper }) => Number.isFinite(upper - lower))).toHaveLength(10);
  const { positions } = forwardKinematics(
    createWorldPose(rig),
    rig,
    new Pipeline(cast, { kind: 'clip' }).performers[0].pose,
  );
  expect(new Set(rig.joints.slice(0, 3).map(({ node }) => [...positions[node]].join())).size).toBe(1);
});

test('at ease it stands level on all three feet, and it travels and turns with the performer', () => {
  const frames = framesOf(1, 30, (time) => [person({ pelvis: turn([0, 0, 1], time) }, '1', [2 * time, -time])]);
  const { columns, pipeline } = perform(cast, frames, { kind: 'clip' });
  for (const height of soleHeights(pipeline.performers[0].pose)) expect(height).toBeCloseTo(0, 2);
  for (const joint of JOINTS) expect(columns[joint].at(-1)).toBeCloseTo(0, 2);
  expect([columns.x, columns.y, columns.heading].map((values) => values.at(-1))).toEqual(
    [2, -1, 1].map((value) => expect.closeTo(value, 6)),
  );
});

test.for(REAL_BAGS)(
  'on %s it keeps a foot on the floor, and its ten joints are alive and independent',
  async (bag, context) => {
    const frames = await readFrames(needBag(context, bag));
    const pipeline = new Pipeline(cast, { kind: 'tracker' });
    for (const frame of frames) {
      const heights = soleHeights(pipeline.process(frame)[0].pose);
      expect(Math.min(...heights)).toBeCloseTo(0, 6);
      if (frame.time > 5 && frame.time < 8) expect(Math.max(...heights)).toBeLessThan(0.06);
    }
    const { columns } = perform(cast, frames);
    for (const joint of JOINTS) {
      expect(rangeOf(columns[joint]), joint).toBeGreaterThan(8);
      for (const other of JOINTS.filter((name) => name > joint))
        expect(Math.abs(correlation(columns[joint], columns[other])), `${joint}, ${other}`).toBeLessThan(0.9);
    }
  },
);

test.for(['demo', 'data/motion/bvh/cmu_mb_05_20_dance.bvh'])(
  'on %s each joint moves through at least 15°',
  async (source, context) => {
    const { columns } = perform(cast, await readFrames(source === 'demo' ? source : needShared(context, source)), {
      kind: 'clip',
    });
    for (const joint of JOINTS) expect(rangeOf(columns[joint].slice(30)), joint).toBeGreaterThan(15);
  },
);
