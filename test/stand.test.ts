import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEGREE } from '../src/math/scalars.js';
import { createWorldPose, forwardKinematics } from '../src/rig/kinematics.js';
import type { Pose } from '../src/rig/pose.js';
import { loadCast } from '../src/stage/cast.js';
import { Pipeline } from '../src/pipeline/pipeline.js';
import { run } from './support/command.js';
import { needProgram, needShared, ROOT } from './support/needs.js';
import {
  bendingRightElbow,
  largestStep,
  framesOf,
  needBag,
  perform,
  person,
  readFrames,
  REAL_BAGS,
  turn,
} from './support/performing.js';

const FOOT_RADIUS = 0.032;
const cast = await loadCast();
const { rig } = cast.character;
const JOINTS = rig.joints.map(({ name }) => name);

function solesOf(pose: Pose) {
  const { positions } = forwardKinematics(createWorldPose(rig), rig, pose);
  return ['front', 'left', 'right'].map((leg) => {
    const [x, y, z] = positions[rig.names.indexOf(`${leg}_foot`)];
    return [x, y, z - FOOT_RADIUS];
  });
}

const soleHeights = (pose: Pose) => solesOf(pose).map(([, , z]) => z);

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

test('at ease it stands level on all three feet', () => {
  const { columns, pipeline } = perform(
    cast,
    framesOf(1, 30, () => [person()]),
    { kind: 'clip' },
  );
  for (const height of soleHeights(pipeline.performers[0].pose)) expect(height).toBeCloseTo(0, 2);
  for (const joint of JOINTS) expect(columns[joint].at(-1)).toBeCloseTo(0, 2);
});

test('it walks after the performer one foot at a time, without dragging its feet, and comes to rest on all three', () => {
  const frames = framesOf(6, 30, (time) => {
    const gone = Math.min(1, time / 3);
    return [person({ pelvis: turn([0, 0, 1], gone) }, '1', [2 * gone, -gone])];
  });
  const pipeline = new Pipeline(cast, { kind: 'clip' });
  const soles = frames.map((frame) => solesOf(pipeline.process(frame)[0].pose));
  let dragged = 0;
  for (const [at, feet] of soles.entries()) {
    expect(feet.filter(([, , z]) => z < 0.002).length).toBeGreaterThanOrEqual(2);
    for (const [foot, [x, y, z]] of feet.entries()) {
      const before = soles[Math.max(0, at - 1)][foot];
      if (Math.max(z, before[2]) < 0.002) dragged += Math.hypot(x - before[0], y - before[1]) / 3;
    }
  }
  // Its feet are balls, whose middles move a little as they roll.
  expect(dragged).toBeLessThan(0.15);
  for (const [, , z] of soles.at(-1)!) expect(z).toBeCloseTo(0, 2);
  const { x, y, heading } = perform(cast, frames, { kind: 'clip' }).columns;
  expect(x.at(-1)).toBeGreaterThan(0.6);
  expect([x.at(-1)! / y.at(-1)!, heading.at(-1)]).toEqual([expect.closeTo(-2, 0), expect.closeTo(1, 1)]);
});

test.for(REAL_BAGS)(
  'on %s it keeps a foot on the floor, and its ten joints are alive and independent',
  async (bag, context) => {
    const frames = await readFrames(needBag(context, bag));
    const pipeline = new Pipeline(cast, { kind: 'tracker' });
    for (const frame of frames) {
      const heights = soleHeights(pipeline.process(frame)[0].pose);
      expect(Math.min(...heights)).toBeCloseTo(0, 2);
      if (frame.time > 5 && frame.time < 8) expect(Math.max(...heights)).toBeLessThan(0.06);
    }
    const { columns } = perform(cast, frames);
    for (const joint of JOINTS) {
      expect(rangeOf(columns[joint]), joint).toBeGreaterThan(8);
      // A leg's hip and knee work together to keep its foot on the floor.
      for (const other of JOINTS.filter((name) => name > joint && name !== joint.replace('hip', 'knee')))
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

test('once the right hand is raised, the front knee bends with the elbow over its whole range', () => {
  const frames = framesOf(4, 30, (time) => [bendingRightElbow(Math.min(2.4, time))]);
  const { front_knee: knee } = perform(cast, frames, { kind: 'clip' }).columns;
  expect(knee.at(-1)).toBeCloseTo(Math.PI / 12 - 2.4, 2);
  expect(largestStep(knee)).toBeLessThan(0.27);
});
