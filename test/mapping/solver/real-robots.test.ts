import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { openCharacter } from '../../../src/formats/open-character.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { loadCast } from '../../../src/stage/cast.js';
import { mapRecording } from '../../../src/batch/map-recording.js';
import { readColumns, scratchFolder } from '../../support/command.js';
import { judge } from '../../support/judge.js';
import { needShared } from '../../support/needs.js';
import { demo, driversOf, perform, plan, spread } from './perform.js';
import { load, renamed, turned } from './robots.js';

const URDF = 'data/characters/urdf';
const [WALK, DANCE] = ['cmu_mb_12_01_walk', 'cmu_mb_05_20_dance'].map((name) => `data/motion/bvh/${name}.bvh`);
/** With the least limb errors that each can have on the walk and on the dance. */
const JUDGED = [
  ['unitree/g1_29dof_rev_1_0.urdf', 0.1, 0.8],
  ['unitree/h1_2.urdf', 0.2, 0.8],
  ['atlas/atlas_v4_with_multisense.urdf', 1, 1.3],
  ['nao/nao.urdf', 1.1, 4.3],
  ['talos/talos_full_v2.urdf', 0.7, 4.5],
] as const;
const UNLIKE = ['unitree/go2.urdf', 'example-robot-data/robots/solo_description/robots/solo.urdf', 'panda/panda.urdf'];

describe.for(JUDGED)('%s', ([file, leastOnWalk, leastOnDance]) => {
  test('is judged within 3° of the best possible, with smooth hips, little slide and no limit broken', async (context) => {
    const urdf = needShared(context, `${URDF}/${file}`);
    const cast = await loadCast({ character: urdf });
    const output = join(scratchFolder(), 'out.csv');
    for (const [clip, least, slide, jolt] of [
      [WALK, leastOnWalk, 6, 2],
      [DANCE, leastOnDance, 11, 2.7],
    ] as const) {
      await mapRecording(await openRecording(needShared(context, clip)), cast, output);
      const score = await judge(context, needShared(context, clip), output, '--urdf', urdf);
      expect(score.limb_mean_deg).toBeLessThanOrEqual(least + 3);
      expect(score.trunk_mean_deg).toBeLessThanOrEqual(10);
      expect(score.added_slide_cm_per_s).toBeLessThanOrEqual(slide);
      expect(score.hip_jolt_ratio).toBeLessThanOrEqual(jolt);
      expect(score).toMatchObject({ outside_limits: 0, over_velocity: 0 });
    }
  });
});

test.for([
  ...JUDGED.map(([file]) => file),
  'unitree/h1.urdf',
  'poppy/robots/Poppy_Humanoid.URDF',
  'human/humanSubject01_48dof.urdf',
  'unitree/go2.urdf',
])('%s gets the same assignment renamed, and turned any way', async (file, context) => {
  const xml = readFileSync(needShared(context, `${URDF}/${file}`), 'utf8');
  const original = await load(xml);
  const expected = driversOf(original);
  const lying = file.includes('h1.') ? [] : ['1.5708 0 0', '0.4 -2 1'];
  for (const rpy of ['0 0 0', '0 0 3.1416', '0 0 1.5708', ...lying]) {
    const { xml: changed, names } = renamed(turned(xml, original.rig.names[0], rpy));
    const drivers = Object.entries(driversOf(await load(changed)));
    expect(Object.fromEntries(drivers.map(([id, part]) => [names.get(id), part])), rpy).toEqual(expected);
  }
});

test.for(UNLIKE)('most joints of %s take part in the dance and in a Kinect take', async (file, context) => {
  const cast = await loadCast({ character: needShared(context, `${URDF}/${file}`) });
  const output = join(scratchFolder(), 'out.csv');
  for (const motion of [DANCE, 'data/motion/rosbag/openni_gaurav_user1.bag']) {
    await mapRecording(await openRecording(needShared(context, motion)), cast, output);
    const columns = readColumns(output);
    const { joints } = cast.character.rig;
    expect(joints.filter(({ name }) => spread(columns[name]) > 0.15).length).toBeGreaterThan(0.6 * joints.length);
  }
});

test.for([
  ['pr2/pr2.urdf', 'wheeled'],
  ['urdf_tutorial/urdf/06-flexible.urdf', 'wheeled'],
  ['panda/panda.urdf', 'fixed'],
  ['music_stand/my_robot.urdf', 'free'],
  ['op3_description/urdf/robotis_op3.urdf.xacro', 'free'],
])('%s has a %s base', async ([file, base], context) => {
  expect(plan(await openCharacter(needShared(context, `${URDF}/${file}`))).section.base).toBe(base);
});

test('the fox keeps its own posture at ease, and moves its legs, head and tail', async (context) => {
  const { character, plan: whole } = await loadCast({
    character: needShared(context, 'data/characters/gltf/Fox-reexport.glb'),
  });
  expect(Object.fromEntries(whole.solver!.chains.map(({ label, follows }) => [label, follows]))).toEqual({
    trunk: 'trunk',
    head: 'head',
    tail: 'trunk',
    'front left leg': 'left_arm',
    'front right leg': 'right_arm',
    'hind left leg': 'left_leg',
    'hind right leg': 'right_leg',
  });
  const { poses } = perform(character, demo(0, 12));
  const turnOf = (frame: number, node: number) =>
    vec3.distance(poses[frame].rotations.subarray(node * 4), character.rig.restRotations.subarray(node * 4));
  for (const node of whole.channels.rotations) {
    expect(turnOf(0, node)).toBeLessThan(0.1);
    expect(spread(poses.map((_, frame) => turnOf(frame, node)))).toBeGreaterThan(0.01);
  }
});

test("a robot whose knees fold less than a person's crouches less deeply, and is not wrung", async (context) => {
  const urdf = needShared(context, `${URDF}/unitree/h1_2.urdf`);
  const [clip, output] = [
    needShared(context, 'data/motion/bvh/accad_Male1_A8_CrouchToLie.bvh'),
    join(scratchFolder(), 'out.csv'),
  ];
  await mapRecording(await openRecording(clip), await loadCast({ character: urdf }), output);
  const score = await judge(context, clip, output, '--urdf', urdf);
  expect(score.trunk_mean_deg).toBeLessThan(10);
  expect(score.hip_jolt_ratio).toBeLessThan(2.3);
});
