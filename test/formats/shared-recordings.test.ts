import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { describe, expect, it } from 'vitest';
import type { Body } from '../../src/body/body.js';
import { JOINT, SIDES, type JointName } from '../../src/body/joints.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { median } from '../../src/math/scalars.js';
import { loadCast } from '../../src/stage/cast.js';
import { mapRecording } from '../../src/batch/map-recording.js';
import { readColumns, scratchFolder } from '../support/command.js';
import { needShared, needSharedFiles } from '../support/needs.js';
import { framesOf } from '../support/tracker-files.js';

const between = (body: Body, from: JointName, to: JointName) =>
  vec3.subtract([0, 0, 0], body.joints[JOINT[to]].position, body.joints[JOINT[from]].position);

function measure(body: Body) {
  const up = vec3.add(
    [0, 0, 0],
    between(body, 'left_hip', 'left_shoulder'),
    between(body, 'right_hip', 'right_shoulder'),
  );
  const front = vec3.cross([0, 0, 0], between(body, 'right_shoulder', 'left_shoulder'), up);
  vec3.normalize(front, front);
  const ahead = SIDES.map((side) => {
    const hipsFront = vec3.normalize(
      [0, 0, 0],
      vec3.cross([0, 0, 0], between(body, 'right_hip', 'left_hip'), between(body, `${side}_ankle`, `${side}_hip`)),
    );
    const toe =
      body.joints[JOINT[`${side}_toe`]].confidence > 0
        ? vec3.dot(between(body, `${side}_ankle`, `${side}_toe`), hipsFront)
        : 0;
    return toe + vec3.dot(between(body, `${side}_hip`, `${side}_knee`), hipsFront);
  });
  return {
    upright: up[2] / vec3.length(up),
    facing: front[0],
    ahead: ahead[0] + ahead[1],
    arm: vec3.length(between(body, 'left_shoulder', 'left_elbow')),
  };
}

describe('each skeleton file in ../shared', () => {
  it.for([
    ['bvh', /\.bvh$/],
    ['kinect', /./],
    ['rosbag', /^openni/],
    ['gestures/precog', /./],
    // Each action by each subject, once.
    ['gestures/msr_action3d', /_e01/],
  ] as const)(
    'under %s opens with no options, upright, in metres and with the right sides',
    { timeout: 120_000 },
    async ([folder, pattern], context) => {
      const files = needSharedFiles(context, `data/motion/${folder}`, pattern);
      expect(files.length).toBeGreaterThan(1);
      const backwards: string[] = [];
      for (const file of files) {
        const recording = await openRecording(file);
        const frames = await framesOf(recording);
        const measures = frames.flatMap(({ bodies }) => bodies.slice(0, 1)).map(measure);
        const usual = (key: 'facing' | 'ahead' | 'arm') => median(measures.map((each) => each[key]));
        expect
          .soft([frames.length, frames.at(-1)!.time], file)
          .toEqual([recording.frameCount, expect.closeTo(recording.duration, 6)]);
        // A performer may bend, lie down or turn a cartwheel, but is never upside down for long.
        expect.soft(Math.max(...measures.map(({ upright }) => upright)), file).toBeGreaterThan(0.55);
        expect.soft(median(measures.map(({ upright }) => upright)), file).toBeGreaterThan(-0.1);
        expect.soft(usual('arm'), file).toBeGreaterThan(0.15);
        expect.soft(usual('arm'), file).toBeLessThan(0.45);
        // With the sides exchanged, a tracked performer would face away, and a clip's knees and toes point backwards.
        if (!(usual(recording.kind === 'tracker' ? 'facing' : 'ahead') > 0)) backwards.push(file);
      }
      // In two of MSR Action3D's files the tracker itself has turned the performer round.
      expect(backwards.filter((file) => !/a01_s02_e02|a13_s01_e03/.test(file))).toEqual([]);
    },
  );

  it('that holds only zeros says so', async (context) => {
    const file = needShared(context, 'data/motion/gestures/msr_action3d/a13_s09_e02_skeleton3D.txt');
    await expect(openRecording(file)).rejects.toThrow('nobody is tracked');
  });
});

const groups = <Item>(items: Item[], size: number) =>
  Array.from({ length: Math.floor(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));
const rowsOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/[,; ]/).map(Number));

/** Each file's points by frame, and the indices of its left arm, right arm, left leg and right leg. */
const SDK_LIMBS = [
  [4, 5, 6],
  [8, 9, 10],
  [12, 13, 14],
  [16, 17, 18],
];
const MSR_LIMBS = [
  [0, 7, 9],
  [1, 8, 10],
  [4, 13, 15],
  [5, 14, 16],
];
const DIRECT: [string, (text: string) => number[][][], number[][]][] = [
  ['kinect/v2_msr_laban_joints.csv', (text) => rowsOf(text).map((row) => groups(row.slice(1), 4)), SDK_LIMBS],
  [
    'kinect/v2_msr_laban_Ges06_chickenwing.csv',
    (text) => rowsOf(text).map((row) => groups(row.slice(1), 4)),
    SDK_LIMBS,
  ],
  [
    'gestures/precog/Seq3_2.csv',
    (text) =>
      rowsOf(text)
        .slice(1)
        .map((row) => groups(row, 3)),
    SDK_LIMBS,
  ],
  ['gestures/msr_action3d/a14_s01_e01_skeleton3D.txt', (text) => groups(rowsOf(text), 20), MSR_LIMBS],
  ['gestures/msr_action3d/a20_s02_e01_skeleton3D.txt', (text) => groups(rowsOf(text), 20), MSR_LIMBS],
  [
    'kinect/v2_kinectron_recorded_skeleton.json',
    (text) =>
      JSON.parse(text).map((body: { joints: Record<string, number>[] }) =>
        body.joints.map((joint) => [joint.cameraX, joint.cameraY, joint.cameraZ]),
      ),
    SDK_LIMBS,
  ],
  [
    'kinect/blazepose_world_squats.json',
    JSON.parse,
    [
      [11, 13, 15],
      [12, 14, 16],
      [23, 25, 27],
      [24, 26, 28],
    ],
  ],
];

it.for(DIRECT)(
  'with --raw, the elbows and knees of %s bend as in the file, frame for frame',
  async ([name, parse, limbs], context) => {
    const file = needShared(context, `data/motion/${name}`);
    const [character, mapping, output] = ['hinges.urdf', 'hinges.yaml', 'out.csv'].map((each) =>
      join(scratchFolder(), each),
    );
    const chains = [
      ['shoulder', 'elbow', 'wrist'],
      ['hip', 'knee', 'ankle'],
    ].flatMap((chain) => SIDES.map((side) => chain.map((joint) => `${side}_${joint}`)));
    const hinges = chains.map(
      ([, joint]) =>
        `<link name="${joint}_link"/><joint name="${joint}" type="continuous"><parent link="base"/><child link="${joint}_link"/></joint>`,
    );
    writeFileSync(character, `<robot name="hinges"><link name="base"/>${hinges.join('')}</robot>`);
    writeFileSync(mapping, JSON.stringify({ version: 1, rules: chains.map((angle) => ({ joint: angle[1], angle })) }));
    await mapRecording(await openRecording(file), await loadCast({ character, mapping }), output, { raw: true });

    const columns = readColumns(output);
    const frames = parse(readFileSync(file, 'utf8'));
    expect(columns.time).toHaveLength(frames.length);
    const errors = limbs.flatMap((limb, index) =>
      frames.flatMap((points, frame) => {
        const [a, b, c] = limb.map((joint) => points[joint].slice(0, 3) as [number, number, number]);
        if (!a.some(Boolean)) return [];
        return Math.abs(
          columns[chains[index][1]][frame] - vec3.angle(vec3.subtract([0, 0, 0], b, a), vec3.subtract([0, 0, 0], c, b)),
        );
      }),
    );
    expect(errors.length).toBeGreaterThan(frames.length);
    expect(Math.max(...errors)).toBeLessThan(2e-6);
  },
);
