import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { MARKERS_TYPE, type JointState, type TfMessage } from '../../../src/recognise/ros/messages.js';
import { scratchFolder } from '../../support/command.js';
import { forgetRos2, need, needProgram, needShared } from '../../support/needs.js';
import { openniEntries, writeRos1Bag, type Entry } from '../../support/ros-bags.js';
import { expectSameAsMap, expectSameKinematics, isolatedNetwork, mappedColumns } from '../../support/ros-network.js';
import { azure, performer } from '../../support/ros-trackers.js';

forgetRos2();

const STATE_PUBLISHER = '/usr/lib/robot_state_publisher/robot_state_publisher';
const PLAYER = '/usr/lib/rosbag/play';
const PYTHON = '/usr/bin/python3';

async function ros1(context: TestContext) {
  const rosmaster = needProgram(context, 'rosmaster');
  need(context, existsSync(STATE_PUBLISHER) && existsSync(PLAYER), 'ros-robot-state-publisher and python3-rosbag');
  const network = await isolatedNetwork(context);
  /** Runs Python with `master` at hand, and returns what it printed. */
  async function python(script: string) {
    const start =
      "from xmlrpc.client import ServerProxy\nimport json, time\nmaster = ServerProxy('http://localhost:11311')\n";
    const program = network.start([PYTHON, '-c', start + script]);
    expect(await program.ended, program.errors).toBe(0);
    return program.lines.join('\n');
  }
  return {
    ...network,
    python,
    async startMaster() {
      const master = network.start([rosmaster, '--core']);
      await python("for _ in range(600):\n  try: master.getPid('/'); break\n  except OSError: time.sleep(0.05)");
      return master;
    },
    /** Waits until a node has a connection for a topic. */
    connected: (node: RegExp, topic: string, count = 1) =>
      python(`
import re
def connections():
    nodes = {node for part in master.getSystemState('/')[2] for _, nodes in part for node in nodes if re.search(r'${node.source}', node)}
    return sum(row[4] == '${topic}' for node in nodes for row in ServerProxy(master.lookupNode('/', node)[2]).getBusInfo('/')[2])
end = time.time() + 60
while connections() < ${count}: assert time.time() < end; time.sleep(0.05)`),
    listen: (...topics: string[]) => network.listen([PYTHON, join(import.meta.dirname, 'listen.py'), ...topics]),
  };
}

function bagOf(entries: Entry[]) {
  const path = join(scratchFolder(), 'take.bag');
  writeFileSync(path, writeRos1Bag(entries));
  return path;
}

test('rosbag play gives the joint states of map, and robot_state_publisher the transforms of our kinematics', async (context) => {
  const bag = needShared(context, 'data/motion/rosbag/openni_gaurav_user2.bag');
  const [ros, columns] = await Promise.all([ros1(context), mappedColumns(bag)]);
  await ros.startMaster();
  const service = await ros.serve(['ros1', '--publish', 'ros1', '--raw']);
  ros.start([STATE_PUBLISHER, '_publish_frequency:=100000', '/tf:=/links']);
  const listener = ros.listen('/joint_states', '/tf', '/links', '/tf_static');
  await ros.connected(/robot_state_publisher/, '/joint_states');
  for (const topic of ['/joint_states', '/tf', '/links']) await ros.connected(/listener/, topic);
  expect(await ros.start([PLAYER, '-q', '-r', '4', '-d', '1.5', '--queue', '10000', bag]).ended).toBe(0);

  const count = columns.time.length;
  const transformsOn = (topic: string) => listener.on<TfMessage>(topic).flatMap(({ transforms }) => transforms);
  const roots = () => transformsOn('/tf').filter(({ header }) => header.frame_id === 'world');
  await listener.until(() => listener.on('/joint_states').length >= count && roots().length >= count);
  const states = listener.on<JointState>('/joint_states');
  expectSameAsMap(states, columns);
  const heights = roots().map(({ transform }) => transform.translation.z);
  expect(heights.slice(0, count)).toEqual(columns['root.z'].map((height) => expect.closeTo(height, 4)));
  // robot_state_publisher's queue holds one message, so it skips some at this speed.
  const moving = [...roots(), ...transformsOn('/links')];
  expect(await expectSameKinematics(states, moving, transformsOn('/tf_static'))).toBeGreaterThan(20);

  service.child.kill('SIGINT');
  expect(await service.ended).toBe(0);
  expect(await ros.python("print(master.getSystemState('/'))")).not.toContain('/standin');
  expect(service.errors).toBe('');
});

test('the node waits for a master, and finds its way back when the master restarts', async (context) => {
  const ros = await ros1(context);
  const service = await ros.serve(['ros1', '--publish', 'ros1', '--raw'], { ROS_IP: undefined });
  expect(service.errors).toContain('Waiting for the ROS 1 master at http://localhost:11311/');
  const markers = [0, 0.1, 0.2].map((time) => ({
    topic: '/body_tracking_data',
    type: MARKERS_TYPE,
    time: 9 + time,
    message: azure([performer(time)], 9 + time),
  }));
  for (const [entries, count] of [
    [openniEntries(10), 10],
    [markers, 3],
  ] as const) {
    const master = await ros.startMaster();
    const listener = ros.listen('/joint_states', '/robot_description');
    await ros.connected(/listener/, '/joint_states');
    expect(await ros.start([PLAYER, '-q', '-d', '1', '--wait-for-subscribers', bagOf([...entries])]).ended).toBe(0);
    await listener.until(
      () => listener.on('/joint_states').length >= count && listener.on('/robot_description').length === 1,
    );
    expect(await ros.python("print(master.getParam('/', '/robot_description')[2])")).toContain('<robot');
    for (const program of [master, listener]) program.child.kill('SIGKILL');
    await Promise.all([master.ended, listener.ended]);
  }
  const sockets = ros.start(['ss', '-Hltn']);
  await sockets.ended;
  expect(sockets.lines.map((line) => line.split(/\s+/)[3].split(':')[0])).toEqual([
    '127.0.0.1',
    '127.0.0.1',
    '127.0.0.1',
  ]);
});

test("names, parameters, simulated time and the service follow ROS's habits", async (context) => {
  const ros = await ros1(context);
  await ros.startMaster();
  await ros.python(
    "master.setParam('/', '/use_sim_time', True); master.setParam('/', '/show/robot_description', 'mine')",
  );
  await ros.serve([
    'demo',
    '--publish',
    'ros1',
    '__ns:=show',
    '__name:=puppet',
    'joint_states:=/moves',
    '_world_frame:=floor',
  ]);
  const listener = ros.listen('/moves', '/tf');
  ros.start([PLAYER, '-q', '--clock', '-l', bagOf(openniEntries(10).map((entry) => ({ ...entry, topic: '/other' })))]);
  await listener.until(() => listener.on<JointState>('/moves').at(-1)?.header.stamp.sec === 1_700_000_000);
  const parents = () => listener.on<TfMessage>('/tf').map(({ transforms }) => transforms[0].header.frame_id);
  await listener.until(() => parents().includes('floor'));

  const answers = await ros.python(`
import genpy.dynamic, rospy
def message(name, text): return genpy.dynamic.generate_dynamic(name, text)[name]
class Trigger:
    _type, _md5sum = 'std_srvs/Trigger', __import__('hashlib').md5(b'bool success\\nstring message').hexdigest()
    _request_class, _response_class = message('a/Request', ''), message('a/Response', 'bool success\\nstring message')
print(rospy.ServiceProxy('/show/puppet/recalibrate', Trigger)().success, master.getParam('/', '/show/robot_description')[2])
master.setParam('/', '/show/puppet/world_frame', 'stage')

import urllib.request, urllib.error, xmlrpc.client
node = master.lookupNode('/', '/show/puppet')[2]
from_a_page = urllib.request.Request(node, xmlrpc.client.dumps(('/', 'bye'), 'shutdown').encode(), {'Origin': 'http://localhost'})
for request in [from_a_page, urllib.request.Request(node, b'not XML')]:
    try: urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as error: print(error.code)`);
  expect(answers).toBe('True mine\n400\n400');
  await listener.until(() => parents().includes('stage'));
});
