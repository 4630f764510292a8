// The small inputs that once went wrong, and real files of other trackers, each with its right result.
import { readFileSync } from 'node:fs';
import { vec3 } from 'gl-matrix';
import { describe, expect, test, type TestContext } from 'vitest';
import { learnFromList } from '../../src/batch/gesture-files.js';
import type { Body } from '../../src/body/body.js';
import { JOINT } from '../../src/body/joints.js';
import { fileSource } from '../../src/formats/bytes.js';
import { readClipList } from '../../src/formats/gestures/clip-list.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { loadCast } from '../../src/stage/cast.js';
import { Pipeline } from '../../src/pipeline/pipeline.js';
import { needShared } from '../support/needs.js';
import { expectPoses, framesOf } from '../support/tracker-files.js';

async function open(context: TestContext, path: string) {
  const recording = await openRecording(needShared(context, path));
  const all = await framesOf(recording);
  return { ...recording, all, bodies: all.flatMap(({ bodies }) => bodies) };
}
const at = ({ joints }: Body, name: keyof typeof JOINT) => joints[JOINT[name]].position;
const isUpright = (body: Body) => at(body, 'left_shoulder')[2] - at(body, 'left_hip')[2] > 0.3;
const facesForward = (body: Body) => at(body, 'left_shoulder')[1] > at(body, 'right_shoulder')[1];

describe('tables', () => {
  test.for([
    ['excel-serial', []],
    ['excel-mmss', [expect.stringMatching(/"time" are rounded to 0.1 s.*spaced evenly/)]],
  ] as const)('%s plays as its clean twin does', async ([name, warnings], context) => {
    const [twin, file] = [
      await open(context, 'faults/tables/good.csv'),
      await open(context, `faults/tables/${name}.csv`),
    ];
    expect([twin.frameCount, twin.duration]).toEqual([30, 0.967]);
    expectPoses(file.all, twin.bodies);
    expect(file.all.map(({ time }) => time)).toEqual(twin.all.map(({ time }) => expect.closeTo(time, 2.9)));
    expect(file.warnings).toEqual(warnings);
  });

  test('a total is no frame', async (context) => {
    const { all } = await open(context, 'faults/tables/total-row.csv');
    expectPoses(all, (await open(context, 'faults/tables/good.csv')).bodies);
  });

  test.for([
    ['tables/bone-names.csv', 'named joints', 30, 30],
    ['tables/coco18-no-header.csv', 'openpose-18', 105, 105],
    ['trackers/zed34.json', 'zed-34', 105, 104],
    ['trackers/azure26.json', 'azure-kinect-26', 105, 105],
  ] as const)('%s plays as %s', async ([path, layout, frames, tracked], context) => {
    const { all, bodies, assumed, warnings } = await open(context, `faults/${path}`);
    expect([assumed.layout.split(' (')[0], all.length, bodies.length, warnings]).toEqual([layout, frames, tracked, []]);
    expect(bodies.every(isUpright) && bodies.every(facesForward)).toBe(true);
    // In each, the left arm alone rises.
    const highest = (name: 'left_wrist' | 'right_wrist') =>
      Math.max(...bodies.filter(({ joints }) => joints[JOINT[name]].confidence > 0).map((body) => at(body, name)[2]));
    expect(highest('left_wrist')).toBeGreaterThan(highest('right_wrist') + 0.2);
  });
});

describe('lists of gestures', () => {
  test('may name the unit of their times', async (context) => {
    const source = await fileSource(needShared(context, 'faults/gestures/clips-units.csv'));
    expect(await readClipList(source, { labelled: true })).toMatchObject([
      { start: 0.1, end: 0.5 },
      { start: 0.5, end: 0.95 },
    ]);
  });

  test('have one label in any letter case', async (context) => {
    const warnings: string[] = [];
    const { examples } = await learnFromList(needShared(context, 'faults/gestures/clips-case.csv'), {
      onWarning: (text) => warnings.push(text),
    });
    expect(examples.map(({ name }) => name)).toEqual(['wave', 'wave', 'none']);
    expect(warnings).toContainEqual(expect.stringContaining('line 3: "Wave" is taken as "wave"'));
  });
});

describe('bags', () => {
  test.for(['lz4-one-bit-changed', 'huge-array-count'])('%s is refused as damaged', async (name, context) => {
    expect((await open(context, 'faults/bags/lz4.bag')).warnings).toEqual([]);
    await expect(open(context, `faults/bags/${name}.bag`)).rejects.toThrow(/damaged.*Copy it again/);
  });

  test('parts that have their counter first are one bag', async (context) => {
    expect(await open(context, 'faults/bags/split-with-counter-first')).toMatchObject({
      frameCount: 119,
      warnings: [],
    });
  });

  test('a ROS4HRI body at the camera itself is upright', async (context) => {
    const { all, bodies } = await open(context, 'faults/bags/ros4hri-at-camera-origin.mcap');
    expect(bodies.every(isUpright)).toBe(true);
    expectPoses(all, (await open(context, 'faults/bags/ros4hri.mcap')).bodies);
  });
});

describe('real trackers', () => {
  const rowsOf = (path: string, header: number, first: number) =>
    readFileSync(path, 'utf8')
      .split('\n')
      .filter((line) => line.trim())
      .slice(header)
      .map((line) => line.split(',').slice(first).join(' ').trim().split(/ +/).map(Number));
  const json = (path: string) => JSON.parse(readFileSync(path, 'utf8').trim().replaceAll('NaN', '"NaN"'));
  const npy = (path: string) => {
    const numbers = new Float64Array(Uint8Array.from(readFileSync(path).subarray(128)).buffer);
    return Array.from({ length: 900 }, (_, frame) => [...numbers.subarray(51 * frame, 51 * (frame + 1))]);
  };
  const bend = ([a, b, c]: vec3[]) => vec3.angle(vec3.subtract([0, 0, 0], b, a), vec3.subtract([0, 0, 0], c, b));
  const AZURE = [5, 6, 7, 22, 23, 24];

  // The joints are the file's left shoulder, elbow and wrist, and its right hip, knee and ankle.
  test.for<[string, number, (path: string) => number[][], number[]]>([
    [
      'azure_gesture.json',
      52 / 15,
      (path) => json(path).samples[0].frames.map(({ values }: { values: number[] }) => values),
      AZURE,
    ],
    ['azure_gym_squat.csv', 325 / 30, (path) => rowsOf(path, 1, 0), AZURE],
    ['h36m_3d_pose.npy', 899 / 30, npy, [11, 12, 13, 1, 2, 3]],
    ['mp_climb.txt', 1987 / 30, (path) => rowsOf(path, 0, 0), [11, 13, 15, 24, 26, 28]],
    ['nuitrack_ferrari.csv', 37.01, (path) => rowsOf(path, 2, 4), [5, 6, 7, 17, 18, 19]],
    [
      'zed_empmp_bodies.json',
      8.57,
      (path) =>
        Object.values<{ body_list: { keypoint: number[][] }[] }>(json(path)).map(({ body_list }) =>
          body_list[0].keypoint.flat(),
        ),
      [5, 6, 7, 8, 9, 10],
    ],
  ])(
    '%s plays for its length, raw with its own elbow and knee angles',
    async ([name, seconds, read, joints], context) => {
      const { all, duration } = await open(context, `samples/trackers/${name}`);
      const rows = read(needShared(context, `samples/trackers/${name}`));
      expect([all.length, duration]).toEqual([rows.length, expect.closeTo(seconds, 2)]);
      const pipeline = new Pipeline(await loadCast(), { kind: 'tracker', raw: true });
      const errors = all.flatMap((frame, index) => {
        const [{ body }] = pipeline.process(frame);
        const theirs = joints.map((joint) => rows[index].slice(3 * joint, 3 * joint + 3) as vec3);
        const ours = (
          ['left_shoulder', 'left_elbow', 'left_wrist', 'right_hip', 'right_knee', 'right_ankle'] as const
        ).map((joint) => at(body, joint));
        return [0, 3].map((first) => Math.abs(bend(ours.slice(first)) - bend(theirs.slice(first))));
      });
      expect(errors.filter((error) => error > 1e-4)).toEqual([]);
    },
  );

  test.for([
    ['opensim_walk.trc', /markers on the skin, such as R.ASIS/],
    ['uiprmd_positions.txt', /offset from its parent/],
  ] as const)('%s is refused for what it is', async ([name, reason], context) => {
    await expect(open(context, `samples/trackers/${name}`)).rejects.toThrow(reason);
  });
});
