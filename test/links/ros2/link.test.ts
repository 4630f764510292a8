// These tests need ROS 2 and rclnodejs, which Debian does not have, so they skip where ROS 2 is not sourced.
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { expect, test, type TestContext } from 'vitest';
import { parse } from 'yaml';
import { fileSource } from '../../../src/formats/bytes.js';
import { decoderFor } from '../../../src/formats/ros/decoders.js';
import { secondsOf, TF_TYPE, type JointState, type TfMessage } from '../../../src/recognise/ros/messages.js';
import { BagLog } from '../../../src/formats/rosbag/bag-log.js';
import { loadCast } from '../../../src/stage/cast.js';
import { restingPose } from '../../../src/pipeline/animator.js';
import { scratchFolder, STANDIN } from '../../support/command.js';
import { findProgram, needShared, ROOT } from '../../support/needs.js';
import { writeScratch } from '../../support/performing.js';
import { ratesOf } from '../../support/rates.js';
import { openniEntries, writeRos1Bag } from '../../support/ros-bags.js';
import { expectSameAsMap, expectSameKinematics, isolatedNetwork, mappedColumns } from '../../support/ros-network.js';
import { azure, performer } from '../../support/ros-trackers.js';

const [TF, JOINTS, TEXT] = ['tf2_msgs/msg/TFMessage', 'sensor_msgs/msg/JointState', 'std_msgs/msg/String'];

async function ros2(context: TestContext) {
  if (!process.env.AMENT_PREFIX_PATH)
    context.skip('needs ROS 2: source its setup.bash, and install again for rclnodejs');
  const network = await isolatedNetwork(context);
  function startPeer(topics: Record<string, string>) {
    const named = Object.entries(topics).map((pair) => pair.join('='));
    const peer = network.listen([process.execPath, join(import.meta.dirname, 'peer.mjs'), ...named]);
    const order = (...words: unknown[]) => peer.child.stdin.write(`${JSON.stringify(words)}\n`);
    return Object.assign(peer, {
      async play(topic: string, type: string, messages: [number, unknown][], subscribers = 1) {
        const file = join(scratchFolder(), 'messages.json');
        writeFileSync(file, JSON.stringify(messages).replaceAll(/"nsec":\d+,"nanosec"|"nsec"/g, '"nanosec"'));
        order('play', topic, type, file, subscribers);
        await peer.until(() => peer.on('played').includes(topic));
      },
      async call(service: string, type: string, request = {}) {
        order('call', service, type, request);
        await peer.until(() => peer.on(service).length > 0);
        return peer.on(service).pop();
      },
      transformsOn: (topic: string) => peer.on<TfMessage>(topic).flatMap(({ transforms }) => transforms),
    });
  }
  function launch(...args: string[]) {
    const prefixes = process.env.AMENT_PREFIX_PATH!.split(delimiter);
    if (!prefixes.some((prefix) => existsSync(join(prefix, 'share/robot_state_publisher'))))
      context.skip("needs ROS 2's robot_state_publisher");
    const file = join(ROOT, 'launch/standin.launch.py');
    return network.start(['ros2', 'launch', file, 'use_rviz:=0', 'port:=0', ...args], { PYTHONDONTWRITEBYTECODE: '1' });
  }
  return { ...network, startPeer, launch };
}

/** A ROS 1 bag's /tf, at twice its speed. */
async function messagesIn(bag: string) {
  const messages: [number, TfMessage][] = [];
  for await (const block of new BagLog(await fileSource(bag)).blocks())
    for (const { arrival, data } of block.messages)
      messages.push([secondsOf(arrival), decoderFor('ros1', TF_TYPE)(data)]);
  return messages.map(([time, message]): [number, TfMessage] => [(time - messages[0][0]) / 2, message]);
}

test('a real bag played over DDS gives the joint states of map, with no skeleton lost', async (context) => {
  const ros = await ros2(context);
  const bag = needShared(context, 'data/motion/rosbag/openni_gaurav_user1.bag');
  const service = await ros.serve(['ros2', '--publish', 'ros2', '--raw']);
  const peer = ros.startPeer({ '/joint_states': JOINTS, '/robot_description': TEXT });
  const columns = await mappedColumns(bag);
  await peer.play('/tf', TF, await messagesIn(bag));
  await peer.until(() => peer.on('/joint_states').length >= columns.time.length);
  const worst = expectSameAsMap(peer.on('/joint_states'), columns);
  await context.annotate(`${columns.time.length} joint states, the worst ${worst.toExponential(1)} rad from map's`);
  expect(peer.on('/robot_description')).toEqual([{ data: expect.stringContaining('<robot') }]);
  service.child.kill('SIGINT');
  expect(await service.ended).toBe(0);
  expect(service.errors).not.toMatch(/warn|error/i);
});

test("the launch file's robot_state_publisher gives the transforms of our kinematics", async (context) => {
  const ros = await ros2(context);
  const bag = needShared(context, 'data/motion/rosbag/openni_gaurav_user2.bag');
  const launcher = ros.launch('gui:=0', 'self_joint_publisher:=1');
  const peer = ros.startPeer({ '/joint_states': JOINTS, '/tf': TF, '/tf_static': TF });
  // Before anyone is in view, the links are placed already.
  await launcher.until(() => peer.transformsOn('/tf').some(({ header }) => header.frame_id !== 'world'));
  await peer.until(() => peer.on('/joint_states').length > 0);
  const resting = [...restingPose(await loadCast()).values];
  expect(peer.on<JointState>('/joint_states')[0].position).toEqual(resting);
  const parameters = [{ name: 'publish_idle', value: { type: 1, bool_value: false } }];
  await peer.call('/standin/set_parameters', 'rcl_interfaces/srv/SetParameters', { parameters });

  await peer.play('/tf', TF, await messagesIn(bag), 2);
  const states = peer.on<JointState>('/joint_states').slice();
  // The peer hears its own playing on /tf too, and so is behind on that topic.
  const { stamp } = states.at(-1)!.header;
  await peer.until(() => peer.transformsOn('/tf').some(({ header }) => isDeepStrictEqual(header.stamp, stamp)));
  const compared = await expectSameKinematics(states, peer.transformsOn('/tf'), peer.transformsOn('/tf_static'));
  await context.annotate(
    `every link agrees in the ${compared} of ${states.length} frames that robot_state_publisher sent`,
  );
  expect(compared).toBeGreaterThan(100);
  // Ctrl-C goes to the whole group.
  process.kill(-launcher.child.pid!, 'SIGINT');
  await launcher.ended;
});

test("names, parameters, simulated time, markers and the service follow ROS's habits", async (context) => {
  const ros = await ros2(context);
  const remap = ['-r', '__ns:=/show', '-r', '__node:=puppet', '-r', 'joint_states:=/moves'];
  await ros.serve([
    'ros2',
    '--publish',
    'ros2',
    '--ros-args',
    ...remap,
    '-p',
    'use_sim_time:=true',
    '-p',
    'mirror:=1',
    '-p',
    'world_frame:=floor',
  ]);
  const peer = ros.startPeer({ '/moves': JOINTS, '/tf': TF });
  await peer.play(
    '/clock',
    'rosgraph_msgs/msg/Clock',
    [0, 0.1, 0.2].map((time) => [time, { clock: { sec: 77, nanosec: 0 } }]),
  );
  await peer.play('/show/body_tracking_data', 'visualization_msgs/msg/MarkerArray', [[0, azure([performer(4)], 4)]]);
  await peer.until(() => peer.on('/moves').length > 0 && peer.on('/tf').length > 0);
  expect(peer.on<JointState>('/moves')[0].header.stamp).toEqual({ sec: 77, nanosec: 0 });
  expect(peer.transformsOn('/tf')[0].header.frame_id).toBe('floor');
  expect(await peer.call('/show/puppet/recalibrate', 'std_srvs/srv/Trigger')).toMatchObject({ success: true });

  const parameters = [{ name: 'world_frame', value: { type: 4, string_value: 'stage' } }];
  const reply = await peer.call('/show/puppet/set_parameters', 'rcl_interfaces/srv/SetParameters', { parameters });
  expect(reply).toMatchObject({ results: [{ successful: true }] });
  await peer.play(
    '/tf',
    TF,
    openniEntries(2).map(({ time, message }) => [time, message]),
    2,
  );
  await peer.until(() => peer.transformsOn('/tf').some(({ header }) => header.frame_id === 'stage'));
});

test('what ros2 param dump writes starts the node as it was', async (context) => {
  const ros = await ros2(context);
  const dump = async (...words: string[]) => {
    const service = await ros.serve(['ros2', '--publish', 'ros2', '--ros-args', '-r', '__ns:=/show', ...words]);
    const command = ros.start(['ros2', 'param', 'dump', '--no-daemon', '--spin-time', '3', '/show/standin']);
    expect(await command.ended, command.errors).toBe(0);
    service.child.kill('SIGINT');
    await service.ended;
    return command.lines.join('\n');
  };
  const first = await dump('-p', 'world_frame:=""', '-p', 'mirror:=true', '-p', 'use_sim_time:=true');
  expect(parse(first)['/show/standin'].ros__parameters).toMatchObject({
    world_frame: '',
    mirror: true,
    use_sim_time: true,
  });
  expect(await dump('--params-file', writeScratch('parameters.yaml', first))).toBe(first);
});

test('skeletons from ROS 1 come out as joint states on ROS 2', async (context) => {
  const ros = await ros2(context);
  const rosmaster = findProgram('rosmaster') ?? context.skip('needs ROS 1 as well');
  // Both versions have libraries and Python packages of the same names.
  const only1 = { LD_LIBRARY_PATH: undefined, PYTHONPATH: undefined };
  ros.start([rosmaster, '--core'], only1);
  await ros.serve(['ros1', '--publish', 'ros2', '--raw']);
  const peer = ros.startPeer({ '/joint_states': JOINTS, '/robot_description': TEXT });
  await peer.until(() => peer.on('/robot_description').length > 0);
  const bag = join(scratchFolder(), 'take.bag');
  writeFileSync(bag, writeRos1Bag(openniEntries(30)));
  ros.start(['/usr/lib/rosbag/play', '-q', '-d', '1', '--wait-for-subscribers', bag], only1);
  await peer.until(() => peer.on('/joint_states').length >= 30);
  const columns = await mappedColumns(bag);
  const { name, position } = peer.on<JointState>('/joint_states')[29];
  expect(position).toEqual(name.map((joint) => expect.closeTo(columns[joint][29], 4)));
});

test('bad ROS arguments get one message', async (context) => {
  const ros = await ros2(context);
  for (const [words, message] of [
    [['-p', 'mirror:=maybe'], /"mirror" cannot be 'maybe'/],
    [['-r', 'a b'], /ROS 2 node did not start/],
  ] as const) {
    const service = ros.start([process.execPath, STANDIN, 'serve', 'ros2', '--port', '0', '--ros-args', ...words]);
    expect(await service.ended).toBe(1);
    expect(service.errors).toMatch(message);
    expect(service.errors).not.toContain('    at ');
  }
});

test('a controller that lags sees a start from its own state, no step, and a hold on each fault', async (context) => {
  const ros = await ros2(context);
  const character = needShared(context, 'faults/urdf/arm.urdf');
  const control = ['--control', '/arm/joint_trajectory=shoulder', '--control', '/elbow/commands=elbow'];
  const mapping = writeScratch(
    'arm.yaml',
    `version: 1
rules:
  - { joint: shoulder, angle: [right_hip, right_shoulder, right_elbow], offset: -1.4 }
  - { joint: elbow, angle: [right_shoulder, right_elbow, right_wrist] }`,
  );
  const service = await ros.serve([
    'demo',
    '--character',
    character,
    '--mapping',
    mapping,
    '--publish',
    'ros2',
    ...control,
  ]);
  const peer = ros.startPeer({});
  const call = (name: string) => peer.call(`/standin/${name}`, 'std_srvs/srv/Trigger');
  const command = async (body: object) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const script = `await fetch('${service.lines[0]}/api/command', ${JSON.stringify(options)})`;
    expect(await ros.start([process.execPath, '--input-type=module', '-e', script]).ended).toBe(0);
  };
  expect(await call('enable')).toEqual({ success: false, message: expect.stringContaining('reports no state') });

  const robot = ros.listen([process.execPath, join(import.meta.dirname, 'controller.mjs')]);
  const commands = (joint = 'shoulder') => robot.on<[time: number, command: number, position: number]>(joint);
  const setHealth = (health: string) => void robot.child.stdin.write(`${health}\n`);
  await sleep(3000);
  expect(commands()).toEqual([]);
  const faults: Record<string, () => unknown> = {
    disabled: () => call('disable'),
    'state stale': () => setHealth('silent'),
    'far behind': () => setHealth('stuck'),
    'tracking lost': () => command({ type: 'source', name: 'ws' }),
    SIGINT: () => service.child.kill('SIGINT'),
  };
  for (const [fault, cause] of Object.entries(faults)) {
    await command({ type: 'source', name: 'demo' });
    const from = commands().length;
    await peer.until(async () => ((await call('enable')) as { success: boolean }).success);
    const speed = () => Math.abs(commands().at(-1)![1] - commands().at(-2)![1]) / 0.02;
    await robot.until(() => commands().length > from + 160 && speed() > 0.8);
    const faulted = commands().length;
    await cause();
    // It has come to rest once a second brings no other command.
    for (let last; last !== commands().at(-1)![1]; await sleep(1000)) last = commands().at(-1)![1];
    if (fault === 'tracking lost') await call('disable');

    const [shoulder, elbow] = ['shoulder', 'elbow'].map((joint) => commands(joint).slice(from));
    // Each trajectory says how long its step is to take.
    let time = 0;
    const times = robot
      .on<number>('seconds')
      .slice(from)
      .map((seconds) => (time += seconds));
    const [fast, slow] = [shoulder, elbow].map((sent) =>
      ratesOf(sent.slice(0, times.length).map(([, value], at) => [times[at], value])),
    );
    const start = Math.max(...[shoulder, elbow].map(([[, value, position]]) => Math.abs(value - position)));
    const stopping = shoulder.findLastIndex(([, value]) => value !== shoulder.at(-1)![1]) + 1;
    await context.annotate(
      `${fault}: first command ${start.toFixed(4)} rad from its state (${shoulder[0][2].toFixed(2)}, ${elbow[0][2].toFixed(2)}); ` +
        `largest step ${fast.step.toFixed(3)} and ${slow.step.toFixed(3)} rad; ${fast.speed.toFixed(2)} and ${slow.speed.toFixed(2)} rad/s; ` +
        `${Math.max(fast.acceleration, slow.acceleration).toFixed(1)} rad/s²; held ${(shoulder[stopping][0] - commands()[faulted - 1][0]).toFixed(2)} s after the fault`,
    );
    expect(start).toBeLessThan(0.005);
    expect(Math.max(fast.acceleration, slow.acceleration)).toBeLessThan(10.01);
    expect(Math.max(fast.speed / 2.5, slow.speed / 0.5)).toBeLessThan(1.001);
    expect(Math.abs(shoulder.at(-1)![1] - shoulder.at(-2)![1])).toBeLessThan(0.01);
    setHealth('well');
    await sleep(1000);
  }
  expect(service.errors).toMatch(/no longer reports[^]*from its command/);
  expect([await service.ended, robot.child.exitCode]).toEqual([0, null]);
});
