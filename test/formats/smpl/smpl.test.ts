import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Body } from '../../../src/body/body.js';
import { JOINT, type JointName } from '../../../src/body/joints.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { SMPL_JOINTS } from '../../../src/formats/smpl/skeleton.js';
import { DEGREE, median } from '../../../src/math/scalars.js';
import { minus } from '../../../src/math/new-vectors.js';
import { angleBetween } from '../../../src/math/vectors.js';
import { scratchFolder } from '../../support/command.js';
import { needShared } from '../../support/needs.js';
import { withNumpy } from '../../support/numpy.js';

async function bodiesOf(path: string, options = {}) {
  const bodies: Body[] = [];
  for await (const frame of (await openRecording(path, options)).frames()) bodies.push(...frame.bodies);
  return bodies;
}
const at = ({ joints }: Body, name: JointName) => joints[JOINT[name]].position;
const bone = (body: Body, from: JointName, to: JointName) => minus(at(body, to), at(body, from));

/** Five frames of someone who walks along +x with z up, the left elbow bent forward and the right index curled. */
const MOTION = `from scipy.spatial.transform import Rotation as R
poses = np.zeros((5, 52, 3)); poses[:, 0] = R.from_quat([0.5] * 4).as_rotvec(); poses[:, 18, 1] = -np.pi / 2; poses[:, 37, 2] = np.pi / 2
trans = np.outer(np.arange(5), [0.1, 0, 0]) + [0, 0, 0.96]
flat, hands = poses.reshape(5, -1), poses[:, 22:].reshape(5, 90)
`;

test('the variants of SMPL files give the same motion', async (context) => {
  const folder = scratchFolder();
  await withNumpy(
    context,
    folder,
    `${MOTION}np.savez('h.npz', poses=flat, trans=trans, mocap_framerate=60, labels=np.array([{}]))
np.savez_compressed('x.npz', poses=np.hstack([flat[:, :66], np.zeros((5, 9)), hands]).astype('f4'), trans=trans, mocap_frame_rate=60.0)
np.savez('split.npz', root_orient=flat[:, :3], pose_body=flat[:, 3:66], pose_hand=hands, trans=trans, fps=[60])
m = R.from_rotvec(poses.reshape(-1, 3)).as_matrix().reshape(1, 5, 52, 3, 3)
np.savez('matrices.npz', global_orient=m[:, :, :1], body_pose=m[:, :, 1:22], left_hand_pose=m[:, :, 22:37], right_hand_pose=m[:, :, 37:], transl=trans[None], fps=60)
y_up = poses.copy(); y_up[:, 0] = 0
np.savez('y-up.npz', poses=y_up, trans=trans[:, [1, 2, 0]], fps=60)
np.savez('pinned.npz', poses=flat[:, :72] * (np.arange(72) < 66))
lying = poses.copy(); lying[:, 0] = 0
np.savez('lying.npz', poses=lying, trans=trans * [0, 0, 0.12], mocap_framerate=60)
np.savez('short.npz', poses=flat, trans=trans[:4]); np.savez('wide.npz', poses=np.zeros((5, 70)), trans=trans)
np.savez('shape.npz', betas=np.zeros(16), gender='male')`,
  );
  const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 3));
  for (const name of ['h', 'x', 'split', 'matrices', 'y-up']) {
    const path = join(folder, `${name}.npz`);
    expect(await openRecording(path), name).toMatchObject({ frameCount: 5, duration: 4 / 60, warnings: [] });
    const [first, , , , last] = await bodiesOf(path);
    expect(bone(first, 'left_elbow', 'left_wrist'), name).toEqual(near(0.25, 0, 0));
    expect(bone(first, 'right_index_1', 'right_index_2'), name).toEqual(near(0, 0, -0.03));
    expect([...minus(at(last, 'pelvis'), at(first, 'pelvis')), at(first, 'left_ankle')[2]], name).toEqual(
      near(0.4, 0, 0, 0.08),
    );
  }
  const pinned = join(folder, 'pinned.npz');
  expect((await openRecording(pinned)).warnings.join()).toMatch(/no frame rate.*no translation/);
  expect((await bodiesOf(pinned))[0].joints[JOINT.left_index_1].confidence).toBe(0);
  expect(at((await bodiesOf(join(folder, 'lying.npz')))[0], 'head')[2]).toBeLessThan(0.3);
  await expect(bodiesOf(join(folder, 'short.npz'))).rejects.toThrow(/"trans" has the shape \(4, 3\).*\(5, 3\)/);
  await expect(bodiesOf(join(folder, 'wide.npz'))).rejects.toThrow(/\(5, 70\).*72, 156 or 165/);
  await expect(bodiesOf(join(folder, 'shape.npz'))).rejects.toThrow(/shape, and no motion/);
});

test("a user's body model gives the limbs of the clip's betas, by its gender", async (context) => {
  const folder = scratchFolder();
  // A model of our own, with two vertices around each joint. Its first beta lengthens the body by a tenth.
  await withNumpy(
    context,
    folder,
    `${MOTION}import os
joints = []
for joint in json.loads('${JSON.stringify(SMPL_JOINTS)}'): joints.append(np.add(joint['offset'], joints[joint['parent']] if joints else [0, -0.2, 0]))
vertices = np.vstack([np.array(joints) + 0.01, np.array(joints) - 0.01])
os.makedirs('smplh/female')
np.savez('smplh/female/model.npz', v_template=vertices, shapedirs=np.stack([vertices * 0.1, vertices * 0], -1), J_regressor=np.hstack([np.eye(52)] * 2) / 2)
for gender in 'female', 'male': np.savez(gender, poses=flat, trans=trans, fps=60, betas=[2, 1, 5], gender=gender)`,
  );
  const [body] = await bodiesOf(join(folder, 'female.npz'), { bodyModel: folder });
  expect(vec3.length(bone(body, 'left_elbow', 'left_wrist'))).toBeCloseTo(0.25 * 1.2, 6);
  await expect(bodiesOf(join(folder, 'male.npz'), { bodyModel: folder })).rejects.toThrow(/no SMPLH_MALE.npz/);
  const notAModel = { bodyModel: join(folder, 'male.npz') };
  await expect(bodiesOf(join(folder, 'male.npz'), notAModel)).rejects.toThrow(/not a SMPL body model/);
});

test.for(['asap_walk_level1_filter', 'asap_squat_level1_filter', 'smplx_tpose'])(
  '%s is upright, on the floor, and along its own limbs',
  async (name, context) => {
    const path = needShared(context, `samples/smpl/${name}.npz`);
    // The left thigh, shin, upper arm and forearm: where each joint's rotation takes the axis that it has in a T-pose.
    const limbs: number[][][] = await withNumpy(
      context,
      scratchFolder(),
      `from scipy.spatial.transform import Rotation as R
poses = np.load(${JSON.stringify(path)})['poses']
def along(chain, axis):
    for joint in chain[::-1]: axis = R.from_rotvec(poses[:, joint * 3:joint * 3 + 3]).apply(axis)
    return axis.tolist()
arm = [0, 3, 6, 9, 13, 16]
print([along([0, 1], [0, -1, 0]), along([0, 1, 4], [0, -1, 0]), along(arm, [1, 0, 0]), along(arm + [18], [1, 0, 0])])`,
    );
    const bodies = await bodiesOf(path);
    const ends = [
      ['hip', 'knee'],
      ['knee', 'ankle'],
      ['shoulder', 'elbow'],
      ['elbow', 'wrist'],
    ] as const;
    const worstAt = (quarters: number) =>
      Math.max(
        ...bodies.flatMap((body, frame) =>
          ends.map(([from, to], limb) => {
            const turned = vec3.rotateZ([0, 0, 0], limbs[limb][frame], [0, 0, 0], (quarters * Math.PI) / 2);
            return angleBetween(bone(body, `left_${from}`, `left_${to}`), turned);
          }),
        ),
      );
    expect(Math.min(...[0, 1, 2, 3].map(worstAt))).toBeLessThan(8 * DEGREE);
    expect(angleBetween(bone(bodies[0], 'pelvis', 'neck'), [0, 0, 1])).toBeLessThan(20 * DEGREE);
    const lowest = median(bodies.map((body) => Math.min(at(body, 'left_ankle')[2], at(body, 'right_ankle')[2])));
    expect(Math.abs(lowest - 0.08)).toBeLessThan(0.045);
  },
);
