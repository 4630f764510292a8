import { join } from 'node:path';
import { describe, expect, test, type TestContext } from 'vitest';
import { openCharacter } from '../../../src/formats/open-character.js';
import type { RobotLooks } from '../../../src/rig/character.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { createPose } from '../../../src/rig/pose.js';
import { loadCast } from '../../../src/stage/cast.js';
import { run } from '../../support/command.js';
import { needProgram, needShared } from '../../support/needs.js';
import { chainUrdf, writeScratch } from '../../support/performing.js';
import { A, folderOf, joint, open, robot } from '../../support/urdf.js';

const fault = (context: TestContext, name: string) => openCharacter(needShared(context, `faults/urdf/${name}`));
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 6));
const placesOf = ({ rig }) => forwardKinematics(createWorldPose(rig), rig, createPose(rig)).positions;

describe('the small faulty files', () => {
  test('quat_xyzw turns an origin', async (context) => {
    expect(placesOf(await fault(context, 'quat.urdf'))[2]).toEqual(near([1, 0, 0.5]));
  });

  test('a limit in another letter case holds, with a warning', async (context) => {
    const { rig, warnings } = await fault(context, 'velocity-typo.urdf');
    expect(rig.joints).toEqual((await fault(context, 'arm.urdf')).rig.joints);
    expect(warnings).toEqual([expect.stringMatching(/line 7: "Velocity" in <limit> is not understood.*1 more/)]);
  });

  test('a velocity of -1 is no limit', async (context) => {
    const { rig } = await fault(context, 'velocity-minus-one.urdf');
    expect(new Set(rig.joints.map(({ velocity }) => velocity))).toEqual(new Set([Infinity]));
  });

  test.for(['inf-limits.urdf', 'lower-above-upper.urdf'])('%s says how its joint was taken', async (name, context) => {
    const { rig, warnings } = await fault(context, name);
    expect(rig.joints.find((one) => one.name === 'l_hand_j')).toMatchObject({ lower: -Infinity, upper: Infinity });
    expect(warnings).toEqual([expect.stringMatching(/joint "l_\w+" has .* It is taken to turn without limit/)]);
  });

  test('a .urdf that is whole without its stray macro loads', async (context) => {
    const { rig, warnings } = await fault(context, 'stray-macro.urdf');
    expect(rig).toEqual((await fault(context, 'arm.urdf')).rig);
    expect(warnings).toEqual([expect.stringMatching(/line 3: macro "wrist_camera" is not defined.*without/)]);
  });

  test('ranges of zero are named', async (context) => {
    const character = needShared(context, 'faults/urdf/zero-ranges.urdf');
    await expect(loadCast({ character })).rejects.toThrow(/range of zero/);
  });

  test('"off" in YAML is false', async (context) => {
    expect((await fault(context, 'flags.xacro')).rig.joints[0].upper).toBe(0.1);
  });

  test('a xacro that works and works is refused', async (context) => {
    await expect(fault(context, 'slow.xacro')).rejects.toThrow(/limit of 16 MiB/);
  });
});

test.for([
  ['<limit lower="2" upper="-1"/>', { lower: -1, upper: 2 }, /other way round/],
  ['', { lower: -Infinity, upper: Infinity }, /no <limit>/],
  ['<limit lower="0" upper="Infinity"/>', { lower: 0, upper: 10_000 }, /left open/],
  ['<limit upper="1" speed="2"/>', { velocity: Infinity }, /"speed" in <limit> is not understood. It is ignored/],
  ['<limit upper="1"/><axis xzy="0 0 1"/>', {}, /"xzy" in <axis>/],
  ['<limit upper="1"/><origin ryp="0 0 1"/>', {}, /"ryp" in <origin>/],
  ['<limit upper="1" acceleration="5" deceleration="4" jerk="9"/>', { acceleration: 4 }, /^$/],
  [
    '<limit lower="-2" upper="2"/><safety_controller soft_lower_limit="-1" soft_upper_limit="3"/>',
    { lower: -1, upper: 2 },
    /^$/,
  ],
  [
    '<limit lower="-2" upper="2"/><safety_controller soft_lower_limit="0" soft_upper_limit="0"/>',
    { lower: -2, upper: 2 },
    /^$/,
  ],
  ['<limit lower="-2" upper="2"/><safety_controller k_velocity="1"/>', { lower: -2, upper: 2 }, /^$/],
] as const)('a revolute joint with %s', async ([inside, limits, warning]) => {
  const { rig, warnings } = await open(chainUrdf(['j', 'revolute', inside]));
  expect(rig.joints[0]).toMatchObject(limits);
  expect(warnings.join()).toMatch(warning);
});

test("PR2's joints keep to their soft limits", async (context) => {
  const { rig } = await openCharacter(needShared(context, 'data/characters/urdf/pr2/pr2.urdf'));
  expect(rig.joints.find(({ name }) => name === 'r_elbow_flex_joint')).toMatchObject({ lower: -2.1213, upper: -0.15 });
});

test("Bullet's humanoid, with ball joints, capsules and a last NUL, is a biped and a URDF that ROS reads", async (context) => {
  const { character, plan } = await loadCast({
    character: needShared(context, 'samples/characters/bullet_humanoid_yup.urdf'),
  });
  expect(character.rig.joints.slice(0, 3).map(({ name }) => name)).toEqual(['chest_z', 'chest_x', 'chest_y']);
  expect(plan.solver?.chains.filter(({ style }) => style === 'copy')).toHaveLength(5);
  const file = writeScratch('strict.urdf', (character.looks as RobotLooks).xml);
  expect(await run(needProgram(context, 'check_urdf'), [file])).toMatchObject({ code: 0, stderr: '' });
});

test('an include with wildcards takes its files in order, and YAML keeps the key y', async () => {
  const part = (name: string) => robot(`<link name="${name}"/>`, joint(name, 'a', name));
  const top = folderOf({
    'bot/robot.xacro': robot(
      `<link name="\${load_yaml('p.yaml')['y']}"/>`,
      '<xacro:include filename="$(find bot)/parts/*[0-9].xacr?"/><xacro:include filename="none/*.xacro"/>',
    ),
    'bot/p.yaml': 'y: a',
    'bot/parts/leg2.xacro': part('second'),
    'bot/parts/leg1.xacro': part('first'),
    'bot/parts/legs.xacro': robot(A),
  });
  expect((await openCharacter(join(top, 'bot/robot.xacro'))).rig.names).toEqual(['a', 'first', 'second']);
});
