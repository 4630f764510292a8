import { expect, test } from 'vitest';
import { openCharacter } from '../../../src/formats/open-character.js';
import { explainSolver } from '../../../src/mapping/solver/explain.js';
import { legsOf, understand } from '../../../src/recognise/creature/anatomy.js';
import { loadCast } from '../../../src/stage/cast.js';
import { scratchFolder, standin } from '../../support/command.js';
import { judge } from '../../support/judge.js';
import { needShared } from '../../support/needs.js';
import { writeScratch } from '../../support/performing.js';

test('a quadruped with y up, whose feet rest behind its hips, has four legs', async (context) => {
  const { character, plan } = await loadCast({
    character: needShared(context, 'samples/characters/bullet_laikago.urdf'),
  });
  expect(explainSolver(character, plan.solver!)[0]).toMatch(/faces \+z with \+y up, and walks on 4 legs/);
  expect(plan.solver!.chains.map(({ id, label }) => `${id.slice(0, 2)} ${label}`)).toEqual([
    'FR front right leg',
    'FL front left leg',
    'RR hind right leg',
    'RL hind left leg',
  ]);
});

test('four legs that are spread out level do not make a biped on its side', async () => {
  const leg = (x: number, y: number) =>
    `<body pos="${0.2 * x} ${0.2 * y} 0"><joint axis="0 0 1" range="-40 40"/><geom size=".05" type="capsule" fromto="0 0 0 ${0.2 * x} ${0.2 * y} 0"/>
    <body pos="${0.2 * x} ${0.2 * y} 0"><joint axis="${-y} ${x} 0" range="-70 70"/><geom size=".05" type="capsule" fromto="0 0 0 ${0.4 * x} ${0.4 * y} 0"/></body></body>`;
  const legs = [1, -1].flatMap((x) => [leg(x, 1), leg(x, -1)]).join('');
  const insect = `<mujoco><worldbody><body><freejoint/><geom size=".25"/>${legs}</body></worldbody></mujoco>`;
  expect(legsOf(understand(await openCharacter(writeScratch('insect.xml', insect))))).toHaveLength(4);
});

test('of three hinges at an elbow or a knee, the one that folds it is found', async (context) => {
  const character = await openCharacter(needShared(context, 'samples/mjcf/amp_humanoid.xml'));
  const { limbs, linkage } = understand(character);
  const hinges = limbs.flatMap(({ elbow }) => (elbow ? character.rig.joints[linkage.axes[elbow.axis].joint].name : []));
  expect(hinges).toEqual(['right_elbow_y', 'left_elbow_y', 'right_knee_y', 'left_knee_y']);
});

test('a humanoid avatar that is given to the solver copies the limbs', async (context) => {
  const walk = needShared(context, 'data/motion/bvh/cmu_mb_12_01_walk.bvh');
  const avatar = needShared(context, 'data/characters/gltf/ue-human-male.glb');
  const [mapping, output] = [writeScratch('solver.yaml', 'version: 1\nsolver: {}\n'), `${scratchFolder()}/out.glb`];
  await standin('map', walk, '--character', avatar, '--mapping', mapping, '-o', output);
  expect((await judge(context, walk, output)).limb_mean_deg).toBeLessThan(10);
});
