import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { quat, vec3 } from 'gl-matrix';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AT_EASE, poseFigure } from '../../../src/body/figure.js';
import { JOINT } from '../../../src/body/joints.js';
import { connectVmc } from '../../../src/links/vmc/link.js';
import { findVmcPeer } from '../../../src/links/vmc/protocol.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { loadCast } from '../../../src/stage/cast.js';
import { Stage } from '../../../src/live/stage.js';
import { largestGap, loadInThree } from '../../support/gltf.js';
import { needShared } from '../../support/needs.js';
import { unbundle } from './osc.js';

async function openPort() {
  const socket = createSocket('udp4');
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const datagrams = [];
  socket.on('message', (datagram) => datagrams.push(datagram));
  return { socket, datagrams, address: `vmc://127.0.0.1:${socket.address().port}` };
}

async function receiver() {
  const { socket, datagrams, address } = await openPort();
  onTestFinished(() => void socket.close());
  const frame = async () => {
    await vi.waitFor(() => expect(datagrams.flatMap(unbundle).at(-1)).toEqual(['Blend/Apply']), 20_000);
    expect(Math.max(...datagrams.map(({ length }) => length))).toBeLessThanOrEqual(1400);
    return datagrams.splice(0).flatMap(unbundle);
  };
  return { address, frame };
}

async function linkedStage(character, { source = 'demo', publish = [], performers = 1 }) {
  const stage = new Stage(await loadCast({ character }), { kind: 'clip', raw: true, performers });
  onTestFinished(() => stage.close());
  const link = await connectVmc(stage, {
    read: source !== 'demo',
    source,
    publish,
    host: '127.0.0.1',
    rosArguments: [],
  });
  onTestFinished(() => link.close());
  return stage;
}

/** The right arm points forward, and the left hangs. */
const pointing = () =>
  poseFigure({ ...AT_EASE, right_shoulder: quat.setAxisAngle([], [0, 0, 1], Math.PI / 2), right_elbow: [0, 0, 0, 1] });

/** The direction of a chain's last bone from the one before, in Unity's axes. */
function directionOf(messages, chain) {
  const bones = new Map(
    messages.filter(([address]) => address === 'Bone/Pos').map(([, name, ...values]) => [name, values]),
  );
  const turn = chain
    .slice(0, -1)
    .reduce((above, name) => quat.multiply([], above, bones.get(name).slice(3)), [0, 0, 0, 1]);
  return vec3.normalize([], vec3.transformQuat([], bones.get(chain.at(-1)), turn));
}
const armOf = (side) => [
  'Hips',
  'Spine',
  'Chest',
  'UpperChest',
  ...['Shoulder', 'UpperArm', 'LowerArm'].map((bone) => side + bone),
];

test.for(['mannequin', 'stand'])(
  'a performance on the %s goes out as human bones in Unity’s axes',
  async (character) => {
    const { address, frame } = await receiver();
    const stage = await linkedStage(character, { publish: [address] });
    const body = pointing();
    body.expressions.set('happy', 0.5).set('TongueOut', 1);
    stage.accept({ time: 0, bodies: [body] });
    const messages = await frame();
    expect(messages.slice(0, 2)).toEqual([
      ['OK', 1n],
      ['T', 0],
    ]);
    expect(messages[2].slice(0, 2)).toEqual(['Root/Pos', 'root']);
    expect(largestGap(directionOf(messages, armOf('Right')), [0, 0, 1])).toBeLessThan(0.02);
    expect(largestGap(directionOf(messages, armOf('Left')), [-0.208, -0.978, 0])).toBeLessThan(0.02);
    expect(messages.find(([, name]) => name === 'Hips')[3]).toBeCloseTo(0.97, 1);
    expect(messages.map(([, name]) => name)).toContain('LeftThumbIntermediate');
    expect(messages.slice(-3, -1)).toEqual([
      ['Blend/Val', 'Joy', 0.5],
      ['Blend/Val', 'TongueOut', 1],
    ]);

    await stage.recast(await loadCast({ character: character === 'stand' ? 'mannequin' : 'stand' }));
    await frame();
    stage.accept({ time: 0.1, bodies: [pointing()] });
    const later = await frame();
    expect(largestGap(directionOf(later, armOf('Right')), [0, 0, 1])).toBeLessThan(0.02);
    expect(later).toContainEqual(['Blend/Val', 'Joy', 0]);
  },
);

test('two performers go to two targets', async () => {
  const targets = [await receiver(), await receiver()];
  const stage = await linkedStage('mannequin', { publish: targets.map(({ address }) => address), performers: 2 });
  stage.accept({ time: 0, bodies: [pointing(), { ...poseFigure({}, [0, 2, 0.94]), id: '2' }] });
  expect(directionOf(await targets[0].frame(), armOf('Right'))[2]).toBeCloseTo(1);
  expect(directionOf(await targets[1].frame(), armOf('Right'))[0]).toBeCloseTo(1);
});

test('what one stage publishes, another performs', async () => {
  const { socket, address } = await openPort();
  await once(socket.close(), 'close');
  const listening = await linkedStage('mannequin', { source: address });
  const sending = await linkedStage('mannequin', { publish: [address] });
  const heard = [];
  listening.on('frame', ({ performances }) => heard.push(performances[0]));
  const body = pointing();
  body.expressions.set('blinkLeft', 0.75);
  const sent = once(sending, 'frame');
  sending.accept({ time: 0, bodies: [body] });
  await vi.waitFor(() => expect(heard.at(-1)?.pose.expressions.get('blinkLeft')).toBe(0.75), 20_000);
  const { rig } = sending.cast.character;
  const placesOf = ({ pose }) => forwardKinematics(createWorldPose(rig), rig, pose).positions.flat();
  expect(largestGap(placesOf(heard.at(-1)), placesOf((await sent)[0].performances[0]))).toBeLessThan(0.01);
  expect(heard.at(-1).body.joints[JOINT.left_index_2].confidence).toBe(1);
});

const TURNED_AT_REST = 'data/characters/vrm/human_male.vrm';
const placesIn = ({ cast }, { pose }) =>
  forwardKinematics(createWorldPose(cast.character.rig), cast.character.rig, pose).positions;

test('a VRM 1.0 goes out as its own bones, which pose the file in three.js, or on request as normalised ones', async (context) => {
  const [original, normalised] = [await receiver(), await receiver()];
  const stage = await linkedStage(needShared(context, TURNED_AT_REST), {
    publish: [original.address, `${normalised.address}/normalised`],
  });
  const sent = once(stage, 'frame');
  stage.accept({ time: 0, bodies: [pointing()] });
  const { declaredBones, looks } = stage.cast.character;
  const { gltf, nodes, placeOf } = await loadInThree(looks.glb);
  for (const [address, name, x, y, z, qx, qy, qz, qw] of await original.frame()) {
    if (address !== 'Bone/Pos') continue;
    // Unity reads a VRM 1.0 by reversing x.
    const node = nodes[looks.gltfNodes[declaredBones[name[0].toLowerCase() + name.slice(1)]]];
    node.position.set(-x, y, z);
    node.quaternion.set(qx, -qy, -qz, qw);
  }
  gltf.scene.updateMatrixWorld(true);
  const ours = placesIn(stage, (await sent)[0].performances[0]);
  const bones = Object.values(declaredBones);
  const inGltfAxes = bones.flatMap((node) => [ours[node][1], ours[node][2], ours[node][0]]);
  expect(
    largestGap(
      bones.flatMap((node) => placeOf(looks.gltfNodes[node])),
      inGltfAxes,
    ),
  ).toBeLessThan(0.01);
  const hips = (await normalised.frame()).find(([, name]) => name === 'Hips');
  expect(Math.abs(hips.at(-1))).toBeCloseTo(1);
});

test.for(['', '/normalised'])(
  'a VRM 1.0 with turned bones comes in as it went out, at vmc://HOST:PORT%s',
  async (ending, context) => {
    const { socket, address } = await openPort();
    await once(socket.close(), 'close');
    const listening = await linkedStage(needShared(context, TURNED_AT_REST), { source: address + ending });
    const sending = await linkedStage(needShared(context, TURNED_AT_REST), { publish: [address + ending] });
    const [sent, heard] = [once(sending, 'frame'), once(listening, 'frame')];
    sending.accept({ time: 0, bodies: [pointing()] });
    const [before, after] = (await Promise.all([sent, heard])).map(([{ performances }]) => performances[0]);
    const { head, rightHand, leftFoot } = sending.cast.character.declaredBones;
    const joints = [JOINT.head, JOINT.right_wrist, JOINT.left_ankle].flatMap(
      (joint) => after.body.joints[joint].position,
    );
    expect(
      largestGap(
        joints,
        [head, rightHand, leftFoot].flatMap((node) => placesIn(sending, before)[node]),
      ),
    ).toBeLessThan(0.01);
  },
);

test('a port that is taken, and a link that would hear itself, are refused', async () => {
  const { address } = await receiver();
  await expect(linkedStage('stand', { source: address })).rejects.toThrow(/in use/);
  await expect(linkedStage('stand', { source: address, publish: [address] })).rejects.toThrow(/its own output/);
});

test('an address is this machine and the usual port, unless it says otherwise', async () => {
  const names = ['vmc', 'vmc://:4000/normalised', 'vmc://127.0.0.2', 'vmc://[::1]:4000/'];
  expect(await Promise.all(names.map(findVmcPeer))).toMatchObject([
    { address: '127.0.0.1', port: 39539, normalised: false },
    { address: '127.0.0.1', port: 4000, normalised: true },
    { address: '127.0.0.2', port: 39539 },
    { address: '::1', port: 4000 },
  ]);
  for (const text of ['vmc://:0', 'vmc://:70000', 'vmc://:b', 'vmc://39539', 'vmc://:4000/other'])
    await expect(findVmcPeer(text)).rejects.toThrow(/not a valid VMC address/);
});
