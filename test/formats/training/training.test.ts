import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runJob, type MapJob } from '../../../src/batch/job.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { namesIn, readOrder } from '../../../src/formats/training/order.js';
import { toSkeletonMessage } from '../../../src/protocol/skeleton.js';
import { loadCast } from '../../../src/stage/cast.js';
import { readColumns, scratchFolder, standin } from '../../support/command.js';
import { needShared } from '../../support/needs.js';
import { withNumpy } from '../../support/numpy.js';
import { bendingRightElbow, chainUrdf, writeScratch } from '../../support/performing.js';

const stand = await loadCast();
const jointNames = stand.character.rig.joints.map(({ name }) => name);
const demo = { input: 'demo', resample: 30, mapOptions: { start: 2, end: 3 } };

async function map(folder: string, name: string, job: Omit<MapJob, 'output'>, cast = stand) {
  await runJob({ ...job, output: join(folder, name) }, cast);
  return join(folder, name);
}

function expectSameColumns(path: string, expected: string, digits = 4) {
  const near = (values: number[]) => values.map((value) => expect.closeTo(value, digits));
  expect(Object.entries(readColumns(path))).toEqual(
    Object.entries(readColumns(expected)).map(([name, values]) => [name, near(values)]),
  );
}

test('G1 replays in MuJoCo from the .npz, and Python loads the same motion from the .pkl and the CSV', async (context) => {
  const [folder, robot] = [scratchFolder(), needShared(context, 'samples/g1/g1.urdf')];
  const cast = await loadCast({ character: robot });
  const job = { input: needShared(context, 'samples/smpl/asap_walk_level1_filter.npz'), resample: 50 };
  for (const name of ['a.npz', 'a.pkl', 'a.csv']) await map(folder, name, { ...job, bare: name === 'a.csv' }, cast);
  const { contacts, ...errors } = await withNumpy(
    context,
    folder,
    `import mujoco, pathlib, pickle, sys
sys.dont_write_bytecode = True
sys.path.append(${JSON.stringify(needShared(context, 'judge'))})
from physics import load_robot
model = load_robot(pathlib.Path(${JSON.stringify(robot)}))
data, z, pkl, csv = mujoco.MjData(model), dict(np.load('a.npz')), pickle.load(open('a.pkl', 'rb')), np.loadtxt('a.csv', delimiter=',')
joints, bodies = [model.joint(name).qposadr[0] for name in z['joint_names']], [model.body(name).id for name in z['body_names']]
def place(root, values):
    data.qpos[:7], data.qpos[joints] = root, values
    mujoco.mj_kinematics(model, data)
    return data.xpos[bodies].copy(), data.xquat[bodies].copy()
at, turn = map(np.array, zip(*[place([*p[0], *q[0]], v) for p, q, v in zip(z['body_pos_w'], z['body_quat_w'], z['joint_pos'])]))
local = [place([0, 0, 0, 1, 0, 0, 0], v)[0] for v in pkl['dof_pos']]
from scipy.spatial.transform import Rotation
spin = (Rotation.from_quat(turn[2:].reshape(-1, 4), scalar_first=True) * Rotation.from_quat(turn[:-2].reshape(-1, 4), scalar_first=True).inv()).as_rotvec() * 25
gap = lambda a, b: float(np.abs(np.subtract(a, b)).max())
assert z['fps'].tolist() == [50] and pkl['fps'] == 50 and pkl['link_body_list'] == z['body_names'].tolist() and pkl['root_pos'].flags.writeable
print(json.dumps(dict(
    positions=gap(at, z['body_pos_w']), rotations=gap(np.abs((turn * z['body_quat_w']).sum(-1)), 1),
    joint_vel=gap(np.gradient(z['joint_pos'], 0.02, axis=0), z['joint_vel']), lin_vel=gap(np.gradient(at, 0.02, axis=0), z['body_lin_vel_w']),
    ang_vel=gap(spin, z['body_ang_vel_w'][1:-1].reshape(-1, 3)), local=gap(local, pkl['local_body_pos']),
    pkl=gap(np.hstack([pkl['root_pos'], pkl['dof_pos']]), np.hstack([at[:, 0], z['joint_pos']])),
    root=gap(np.abs((pkl['root_rot'][:, [3, 0, 1, 2]] * turn[:, 0]).sum(-1)), 1),
    csv=gap(csv, np.hstack([pkl['root_pos'], pkl['root_rot'], pkl['dof_pos']])),
    contacts=dict(zip(z['foot_names'].tolist(), z['foot_contacts'].mean(0).tolist())))))`,
  );
  for (const [name, error] of Object.entries(errors)) expect(error, name).toBeLessThan(1e-4);
  // In a walk, each foot is down for more than half of the time, and not for all of it.
  expect(Object.keys(contacts)).toEqual(['left_ankle_roll_link', 'right_ankle_roll_link']);
  for (const share of Object.values<number>(contacts)) expect([share > 0.5, share < 0.95]).toEqual([true, true]);
});

test.for(['a.npz', 'a.pkl', 'a.csv'])('%s plays again on its robot, and on no other', async (name) => {
  const folder = scratchFolder();
  const input = await map(folder, name, { ...demo, bare: name === 'a.csv' });
  expectSameColumns(await map(folder, 'again.csv', { input }), await map(folder, 'first.csv', demo));
  expect(readColumns(await map(folder, 'slow.csv', { input, resample: 2 })).time).toEqual([0, 0.5, 1]);
  const other = await loadCast({ character: writeScratch('arm.urdf', chainUrdf(['a'])) });
  await expect(map(folder, 'b.csv', { input }, other)).rejects.toThrow(/robot's own joints.*--character/);
});

test('a bare CSV opens as a spreadsheet saves it, and a bad cell is named by its line', async () => {
  const folder = scratchFolder();
  const text = readFileSync(await map(folder, 'a.csv', { ...demo, bare: true }), 'utf8');
  const saved = `\uFEFF${text.replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n;;\r\n')}`;
  expectSameColumns(
    await map(folder, 'b.csv', { input: writeScratch('a.csv', saved) }),
    await map(folder, 'c.csv', demo),
  );
  await expect(openRecording(writeScratch('a.csv', text.replace(/,[^,]*\n/, ',nan\n')))).rejects.toThrow(
    /line 1: it is not 17 numbers/,
  );
});

test('an MJCF body with several joints is one body of the .npz, where MuJoCo has it', async (context) => {
  const [folder, robot] = [scratchFolder(), needShared(context, 'samples/mjcf/amp_humanoid.xml')];
  await map(folder, 'a.npz', demo, await loadCast({ character: robot }));
  const code = `import mujoco
spec = mujoco.MjSpec.from_file(${JSON.stringify(robot)})
if not spec.bodies[1].joints: spec.bodies[1].add_freejoint()
model, z, errors = spec.compile(), np.load('a.npz'), []
data = mujoco.MjData(model)
for at, turn, values in zip(z['body_pos_w'], z['body_quat_w'], z['joint_pos']):
    data.qpos = [*at[0], *turn[0], *values]
    mujoco.mj_kinematics(model, data)
    errors.append(np.abs(data.xpos[1:] - at).max())
print(max(errors))`;
  expect(await withNumpy(context, folder, code)).toBeLessThan(1e-4);
});

test("Holosoma's .npz plays on G1 with its own joints and root", async (context) => {
  const [folder, input] = [scratchFolder(), needShared(context, 'samples/training/holosoma_g1.npz')];
  const cast = await loadCast({ character: needShared(context, 'samples/g1/g1.urdf') });
  await map(folder, 'a.npz', { input, mapOptions: { raw: true } }, cast);
  const code = `a, b = np.load('a.npz'), np.load(${JSON.stringify(input)})
print(max(np.abs(a['body_pos_w'][:, list(a['body_names']).index(name)] - b['body_pos_w'][:, list(b['body_names']).index(name)]).max() for name in ['pelvis', 'left_knee_link', 'right_elbow_link']))`;
  expect(await withNumpy(context, folder, code)).toBeLessThan(0.02);
});

test("Python's own pickles of GMR's dictionary open, and none is ever run", async (context) => {
  const folder = scratchFolder();
  await map(folder, 'a.pkl', demo);
  await withNumpy(
    context,
    folder,
    `import os, pickle
d = pickle.load(open('a.pkl', 'rb'))
d |= dict(root_rot=np.asfortranarray(d['root_rot']), dof_pos=np.asfortranarray(d['dof_pos'], np.float32), local_body_pos=None)
for protocol, fps in [(3, 30), (4, np.float64(30)), (5, 30.0)]: pickle.dump(d | dict(fps=fps), open(f'{protocol}.pkl', 'wb'), protocol)
class Trap:
    def __reduce__(self): return os.mkdir, (os.path.abspath('ran'),)
pickle.dump(dict(poses=Trap()), open('smpl.pkl', 'wb'))`,
  );
  const first = await map(folder, 'first.csv', demo);
  for (const protocol of [3, 4, 5])
    expectSameColumns(await map(folder, 'again.csv', { input: join(folder, `${protocol}.pkl`) }), first);
  await expect(openRecording(join(folder, 'smpl.pkl'))).rejects.toThrow(/pickle.*\n.*joblib[^]*numpy.savez/);
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test("a tracker's uneven frames are written at an even rate", async (context) => {
  const folder = scratchFolder();
  const frames = [0, 0.05, 0.28, 0.3].map((time) => toSkeletonMessage({ time, bodies: [bendingRightElbow(1 + time)] }));
  const input = writeScratch('take.jsonl', frames.map((frame) => JSON.stringify(frame)).join('\n'));
  await map(folder, 'a.npz', { input, mapOptions: { raw: true } });
  const column = jointNames.indexOf('front_knee');
  const code = `z = np.load('a.npz'); print([z['fps'].item(), *z['joint_vel'][:, ${column}].tolist()])`;
  expect(await withNumpy(context, folder, code)).toEqual([10, ...Array(4).fill(expect.closeTo(-1, 2))]);
});

test('the order comes from a list as people paste it, or from another model', async () => {
  const { character } = await loadCast({ character: writeScratch('arm.urdf', chainUrdf(['a'], ['b'])) });
  const [base, , tip] = character.rig.names;
  const orderOf = async (name: string, text: string) =>
    namesIn(character, await readOrder(writeScratch(name, text), character, () => {}));
  for (const text of [
    `\uFEFFb\r\na # the shoulder\r\n${tip}\r\n${base}`,
    `joint_names = ['b', 'a']\nbody_names = ['${tip}', '${base}']`,
    JSON.stringify({ joints: ['b', 'a'], bodies: [tip, base] }),
    `joints:\n  - b\n  - a\nbodies: [${tip}, ${base}]`,
  ])
    expect(await orderOf('order.txt', text)).toEqual({ joints: ['b', 'a'], bodies: [tip, base] });
  expect((await orderOf('other.urdf', chainUrdf(['b'], ['a']))).joints).toEqual(['b', 'a']);
  await expect(orderOf('order.txt', 'a\nbb')).rejects.toThrow(/no joint or body "bb". Did you mean "b"/);
  await expect(orderOf('order.txt', 'a, a')).rejects.toThrow(/"a" twice/);
});

test('a bare CSV is at 30 frames a second, in the order asked for, which is printed', async () => {
  const [folder, order] = [scratchFolder(), writeScratch('order.txt', jointNames.toReversed().join('\n'))];
  const output = join(folder, 'a.csv');
  const { stderr } = await standin(
    'map',
    'demo',
    '-o',
    output,
    '--bare',
    '--order',
    order,
    '--start',
    '2',
    '--end',
    '3',
  );
  expect(stderr).toContain(`order: ${jointNames.toReversed().join(', ')}\n`);
  const rows = readFileSync(output, 'utf8').trim().split('\n');
  const first = await map(folder, 'first.csv', demo);
  expect(rows.map((row) => Number(row.split(',').at(-1)))).toEqual(readColumns(first)[jointNames[0]]);
  const again = { input: output, order: await readOrder(order, stand.character, () => {}) };
  expectSameColumns(await map(folder, 'again.csv', again), first);
});
