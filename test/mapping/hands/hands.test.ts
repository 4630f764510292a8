import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Body } from '../../../src/body/body.js';
import { poseFigure } from '../../../src/body/figure.js';
import { Pipeline } from '../../../src/pipeline/pipeline.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { loadCast } from '../../../src/stage/cast.js';
import { needShared } from '../../support/needs.js';
import { writeScratch } from '../../support/performing.js';
import { showingHand } from './performer.js';

/** A character that gives, for each Body, its joints' values and its links' places by name. */
async function robotOf(character: string) {
  const cast = await loadCast({ character });
  const { rig } = cast.character;
  const pipeline = new Pipeline(cast, { raw: true, kind: 'clip' });
  let time = 0;
  return (body: Body) => {
    const [{ pose }] = pipeline.process({ time: (time += 0.1), bodies: [body] });
    const { positions } = forwardKinematics(createWorldPose(rig), rig, pose);
    const joints = Object.fromEntries(rig.joints.map(({ name }, joint) => [name, pose.values[joint]]));
    return { joints, at: (link: string) => positions[rig.names.indexOf(link)], root: [...pose.rootPosition] };
  };
}

/** A hand with no telling names. Its fingers point up and curl toward +x, so `y` = 1 makes it a right one. */
function handUrdf(y: number) {
  const digit = (name: string, root: string, joints: [axis: string, lower: number, upper: number, next: string][]) =>
    [...joints, undefined].map((joint, at) => {
      const [child, parent] = [`${name}${joint ? at : '_end'}`, at === 0 ? 'base' : `${name}${at - 1}`];
      const limits = joint
        ? `<axis xyz="${joint[0]}"/><limit lower="${joint[1]}" upper="${joint[2]}" velocity="9" effort="1"/>`
        : '';
      return `<link name="${child}"/><joint name="${child}" type="${joint ? 'revolute' : 'fixed'}"><parent link="${parent}"/>
        <child link="${child}"/><origin xyz="${joints[at - 1]?.[3] ?? root}"/>${limits}</joint>`;
    });
  const finger = (name: string, across: number) =>
    digit(name, `0 ${across * y} 0.1`, [
      ['1 0 0', -0.3, 0.3, '0 0 0'],
      ['0 1 0', 0, 1.6, '0 0 0.05'],
      ['0 1 0', 0, 1.6, '0 0 0.045'],
    ]);
  const thumb = digit('d', `0.01 ${0.04 * y} 0.04`, [
    [`0 0 ${-y}`, 0, 2.2, '0 0 0'],
    [`${y} 0 0`, 0, 1.2, `0 ${0.06 * y} 0`],
    [`${y} 0 0`, 0, 1.5, `0 ${0.05 * y} 0`],
  ]);
  return `<robot name="x"><link name="base"/>${[finger('a', -0.03), thumb, finger('b', 0.03), finger('c', 0)].flat().join('')}</robot>`;
}

test.for([
  ['right', 1],
  ['left', -1],
] as const)('a file that is only a %s hand follows that hand by its tips', async ([side, y]) => {
  const robot = await robotOf(writeScratch('x.urdf', handUrdf(y)));
  const pointing = robot(showingHand(side, [0, 1.4, 1.4, 1.4]));
  expect(['b_end', 'c_end', 'a_end'].map((tip) => pointing.at(tip)[2] > 0.18)).toEqual([true, false, false]);
  expect([pointing.at('c_end')[2] < 0.1, pointing.root]).toEqual([true, [0, 0, 0]]);
  expect(vec3.distance(pointing.at('d_end'), pointing.at('b_end'))).toBeGreaterThan(0.08);
  for (const [tip, bends, finger] of [
    ['b_end', [0.7, 0, 0, 0], 1],
    ['c_end', [0, 0.75, 0, 0], 2],
  ] as const) {
    const { at } = robot(showingHand(side, [...bends], finger));
    expect(vec3.distance(at('d_end'), at(tip))).toBeLessThan(0.01);
  }
});

test.for([
  ['panda/panda.urdf', 'panda_finger_joint1', 0, 0.04],
  ['pr2/pr2.urdf', 'r_gripper_l_finger_joint', 0, 0.548],
  ['talos/talos_full_v2.urdf', 'gripper_right_joint', -0.93, 0],
] as const)(
  'the gripper of %s shuts with a pinch, and holds while fingers are not seen',
  async ([file, joint, shut, open], context) => {
    const robot = await robotOf(needShared(context, `data/characters/urdf/${file}`));
    const bodies = [
      showingHand('right', [0, 0, 0, 0]),
      poseFigure(),
      showingHand('right', [0.7, 0, 0, 0], 1),
      poseFigure(),
    ];
    const shares = bodies.map((body) => (robot(body).joints[joint] - shut) / (open - shut));
    expect(shares).toEqual([1, 1, 0, 0].map((share) => expect.closeTo(share, 1)));
  },
);

test("a humanoid's hands each follow their own side", async (context) => {
  const robot = await robotOf(needShared(context, 'data/characters/urdf/unitree/h1_2.urdf'));
  const { joints } = robot(showingHand('left', [0, 1.4, 1.4, 1.4]));
  const isCurled = (finger: string) => joints[`${finger}_proximal_joint`] > 0.8;
  expect(['L_index', 'L_middle', 'L_pinky', 'R_middle'].map(isCurled)).toEqual([false, true, true, false]);
});
