import { join } from 'node:path';
import { quat, vec3 } from 'gl-matrix';
import { describe, expect, test, type TestContext } from 'vitest';
import { openCharacter } from '../../../src/formats/open-character.js';
import { describeForViewers } from '../../../src/formats/ros/description.js';
import { pointsIn } from '../../../src/math/flat.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { createPose } from '../../../src/rig/pose.js';
import { loadCast } from '../../../src/stage/cast.js';
import { run } from '../../support/command.js';
import { needProgram, needShared, needSharedFiles, needTool, ROOT } from '../../support/needs.js';
import { writeScratch } from '../../support/performing.js';
import { folderOf } from '../../support/urdf.js';

const model = (bodies: string, more = '') => `<mujoco>${more}<worldbody>${bodies}</worldbody></mujoco>`;
const open = (text: string) => openCharacter(writeScratch('robot.xml', text));
const BALL = '<geom size=".1"/>';

const OTHER_VALUES = '0 1 0 0 0 0 0 1 0 0 1 0 0 0';
const FILES = {
  'bot/scene.xml': `<mujoco model="cell"><include file="parts/arm.xml"/>
    <worldbody><geom type="plane" size="1 1 .1"/><body name="cup" pos="1 0 0"><freejoint/>${BALL}</body></worldbody>
    <keyframe><key name="fallen" qpos="1 0 ${OTHER_VALUES}"/><key name="home" qpos=".3 .2 ${OTHER_VALUES}"/></keyframe></mujoco>`,
  'bot/parts/arm.xml': `<mujoco><compiler eulerseq="ZYX" meshdir="meshes"/>
    <default><joint axis="0 1 0" range="-90 45"/><default class="wrist"><joint axis="1 1 0"/><mesh scale="2 1 3"/></default></default>
    <asset><mesh class="wrist" file="wedge.obj" refpos=".1 0 0"/></asset>
    <worldbody><body name="base" pos="0 .2 .5" euler="10 20 30">${BALL}
      <body name="upper" pos="0 0 .1" euler="0 90 0">${BALL}
        <joint name="pan" pos=".01 .02 0" ref="20"/><joint name="reach" type="slide" range="0 .4" ref=".1"/>
        <joint name="tilt" pos="0 0 .05" axis="1 0 0"/>
        <frame pos="0 0 .1" zaxis="0 1 1"><body name="fore" pos="0 0 .3" childclass="wrist">
          <joint name="socket" type="ball" pos="0 .01 -.03" range="0 60"/>
          <geom type="mesh" mesh="wedge" pos=".1 0 0" euler="5 6 7" group="1" contype="0" conaffinity="0"/>
          <body name="hand" pos="0 0 .2"><joint name="twist"/><geom size=".02 .1" type="capsule" group="3"/>
            <body name="finger"><joint name="grip"/><geom type="ellipsoid" size=".03 .01 .01"/></body></body>
        </body></frame></body></body></worldbody>
    <equality><joint joint1="grip" joint2="twist" polycoef=".1 -2 0 0 0"/></equality></mujoco>`,
  'bot/meshes/wedge.obj': 'v 0 0 0\nv .1 0 0\nv 0 .2 0\nv .02 .01 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4',
};

/** Returns each character with MuJoCo's account of it, having checked every body's place and turn. */
async function compareWithMujoco(context: TestContext, files: string[], leftOut: string[] = []) {
  const { stdout, stderr } = await run(needTool(context, 'python'), [
    join(ROOT, 'test/support/mujoco_poses.py'),
    ...files,
  ]);
  expect(stderr).toBe('');
  const results = [];
  for (const [index, truth] of JSON.parse(stdout).entries()) {
    const character = await openCharacter(files[index]);
    const { rig } = character;
    expect(rig.joints.map(({ name }) => name)).toEqual(Object.keys(truth.values));
    const pose = createPose(rig);
    pose.values.set(Object.values<number>(truth.values));
    const world = forwardKinematics(createWorldPose(rig), rig, pose);
    const bodies = Object.keys(truth.bodies).filter((name) => !leftOut.includes(name));
    expect(rig.names.filter((_name, node) => !rig.addedNodes?.includes(node))).toEqual(bodies);
    for (const name of bodies) {
      const {
        at,
        turn: [w, ...xyz],
      } = truth.bodies[name];
      const node = rig.names.indexOf(name);
      expect(vec3.distance(world.positions[node], at), name).toBeLessThan(1e-9);
      expect(Math.abs(quat.dot(world.rotations[node], [...xyz, w])), name).toBeCloseTo(1, 12);
    }
    results.push({ character, world, truth });
  }
  return results;
}

test("real models have MuJoCo's kinematics, order and masses", async (context) => {
  for (const { character, truth } of await compareWithMujoco(
    context,
    needSharedFiles(context, 'samples/mjcf', /\.xml$/),
  )) {
    expect(character.masses.length).toBeGreaterThan(10);
    for (const { node, mass } of character.masses)
      expect(mass).toBeCloseTo(truth.bodies[character.rig.names[node]].mass, 6);
  }
});

test('a robot in a scene, with includes, defaults, Euler angles, offset joints, a ball and a mesh', async (context) => {
  const file = join(folderOf(FILES), 'bot/scene.xml');
  const [{ character, world, truth }] = await compareWithMujoco(context, [file], ['cup']);
  const { rig, surface, collision, masses, warnings } = character;
  const node = rig.names.indexOf('fore');
  const placed = pointsIn(surface.find((patch) => patch.node === node)!.hull).map((point) =>
    vec3.add(point, vec3.transformQuat(point, point, world.rotations[node]), world.positions[node]),
  );
  for (const corner of truth.corners.fore)
    expect(Math.min(...placed.map((point) => vec3.distance(point, corner)))).toBeLessThan(1e-6);
  expect(masses.find((mass) => mass.node === node)!.mass / truth.bodies.fore.mass).toBeCloseTo(1, 1);
  expect(surface.map(({ mesh }) => mesh)).toEqual(['base', 'upper', 'fore', 'finger']);
  expect(collision.map(({ mesh }) => mesh)).toEqual(['base', 'upper', 'hand', 'finger']);
  expect(rig.joints[0]).toMatchObject({ lower: expect.closeTo(-Math.PI / 2), upper: expect.closeTo(Math.PI / 4) });
  expect(rig.joints.at(-1)?.mimic).toEqual({ leader: 6, multiplier: -2, offset: 0.1 });
  expect(warnings).toEqual([expect.stringMatching(/the robot is taken to be "base"/)]);

  const { linkage, rest } = (await loadCast({ character: file })).plan.solver!.anatomy;
  expect([0, 1].map((joint) => rest[linkage.axes.findIndex((axis) => axis.joint === joint)])).toEqual([0.3, 0.2]);
  const forRos = writeScratch('robot.urdf', describeForViewers(character)!);
  expect(await run(needProgram(context, 'check_urdf'), [forRos])).toMatchObject({ code: 0, stderr: '' });
});

test('G1 without its meshes is mapped as its URDF is', async (context) => {
  const [mjcf, urdf] = await Promise.all(
    ['samples/mjcf/mjlab_g1.xml', 'data/characters/urdf/unitree/g1_29dof_rev_1_0.urdf'].map((file) =>
      loadCast({ character: needShared(context, file) }),
    ),
  );
  expect(mjcf.plan.mapping).toEqual(urdf.plan.mapping);
  expect(mjcf.character.warnings).toEqual([expect.stringMatching(/\d+ meshes are missing/)]);
});

test('two fixed arms are one robot, and an attached model brings its joints', async () => {
  const arm = (side: string) => `<body name="${side}"><attach model="arm" body="link" prefix="${side}_"/></body>`;
  const top = folderOf({
    'pair.xml': model(arm('left') + arm('right'), '<asset><model name="arm" file="arm.xml"/></asset>'),
    'arm.xml': model(`<body name="link"><joint name="hinge"/>${BALL}</body>`),
  });
  const { rig } = await openCharacter(join(top, 'pair.xml'));
  expect(rig.joints.map(({ name }) => name)).toEqual(['left_hinge', 'right_hinge']);
});

describe('a bad model', () => {
  const nested = (depth: number) => '<replicate count="1000">'.repeat(depth) + BALL + '</replicate>'.repeat(depth);
  test.for([
    ['no body', model(BALL), /no <body>/],
    ['an unknown attribute', model('<body><geom sise="1"/></body>'), /MuJoCo cannot compile it: .*'sise'.*geom/],
    ['a missing include', model('', '<include file="gone.xml"/>'), /line 1: the file "gone.xml" was not found/],
    ['itself as an include', model('', '<include file="robot.xml"/>'), /limit of 1000/],
    ['a billion copies', model(`<body>${nested(3)}</body>`), /limit of 10000/],
  ] as const)('with %s is refused', async ([, text, message]) => {
    await expect(open(text)).rejects.toThrow(message);
  });

  test("reads nothing outside the character's folders", async () => {
    const top = folderOf({
      'bot/robot.xml': model('', '<include file="../private/a.xml"/>'),
      'private/a.xml': model(''),
    });
    await expect(openCharacter(join(top, 'bot/robot.xml'))).rejects.toThrow(/outside the character's folders/);
  });
});
