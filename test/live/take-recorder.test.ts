import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import zstd from '@foxglove/wasm-zstd';
import { McapIndexedReader, McapStreamReader, TempBuffer } from '@mcap/core';
import { vec3 } from 'gl-matrix';
import { expect, test, type TestContext } from 'vitest';
import { demoRecording } from '../../src/body/demo.js';
import { JOINT } from '../../src/body/joints.js';
import type { TransformStamped } from '../../src/recognise/ros/messages.js';
import { createWorldPose, forwardKinematics } from '../../src/rig/kinematics.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { McapEncoder } from '../../src/formats/ros2bag/mcap-encoder.js';
import { loadCast } from '../../src/stage/cast.js';
import { mapRecording } from '../../src/batch/map-recording.js';
import { Pipeline } from '../../src/pipeline/pipeline.js';
import { Stage } from '../../src/live/stage.js';
import { startTake } from '../../src/live/take-recorder.js';
import { run, scratchFolder } from '../support/command.js';
import { needTool, ROOT } from '../support/needs.js';
import { allFrames, performer, START } from '../support/ros-trackers.js';
import { folderOf, joint, robot } from '../support/urdf.js';

const decompressHandlers = { zstd: (bytes: Uint8Array, size: bigint) => zstd.decompress(bytes, Number(size)) };

/** Each topic's messages, as rosbags reads them with the types of ROS 2 Humble. */
async function readWithRosbags(context: TestContext, path: string) {
  const script = `
import dataclasses, json, sys
from pathlib import Path
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore
humble, topics = get_typestore(Stores.ROS2_HUMBLE), {}
with AnyReader([Path(sys.argv[1])]) as reader:
    for topic in reader.connections:
        assert reader.typestore.hash_rihs01(topic.msgtype) == humble.hash_rihs01(topic.msgtype)
    for topic, time, data in reader.messages():
        topics.setdefault(topic.topic, []).append(dataclasses.asdict(humble.deserialize_cdr(data, topic.msgtype)))
print(json.dumps(topics, default=list))`;
  const { stdout, stderr } = await run(needTool(context, 'python'), ['-c', script, path]);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

/** Where each frame of one /tf message is. As in a viewer, each needs one parent, and a way to the world. */
function placesInWorld(transforms: TransformStamped[]) {
  const byChild = new Map(transforms.map((one) => [one.child_frame_id, one]));
  expect(byChild.size).toBe(transforms.length);
  const inWorld = (frame: string, point: vec3): vec3 => {
    if (frame === 'world') return point;
    const { header, transform } = byChild.get(frame)!;
    const [{ x, y, z, w }, shift] = [transform.rotation, transform.translation];
    const turned = vec3.transformQuat([], point, [x, y, z, w]);
    return inWorld(header.frame_id, vec3.add([], turned, [shift.x, shift.y, shift.z]));
  };
  return Object.fromEntries([...byChild.keys()].map((frame) => [frame, inWorld(frame, [0, 0, 0])]));
}

async function record() {
  const path = join(scratchFolder(), 'show.mcap');
  const stage = new Stage(await loadCast(), { kind: 'tracker' });
  const take = await startTake(stage, path);
  const played: number[][] = [];
  stage.on('frame', ({ performances: [{ pose }] }) =>
    played.push([...pose.values, ...pose.rootPosition, ...pose.rootRotation]),
  );
  for (let frame = 0; frame < 90; frame++) {
    const bodies = frame % 40 === 39 ? [] : [performer(frame / 30), performer(frame / 20, { id: 'b', aside: 1 })];
    bodies[0]?.expressions.set('happy', frame / 90);
    stage.accept({ time: START + frame / 30, bodies, tracker: 'nite' });
  }
  stage.emit('gesture', { name: 'wave', slot: 0, performer: '1', start: 1, end: 2, stamp: Date.now() / 1000 });
  // The stage goes on by itself while the take closes.
  const [{ pose, body }] = stage.latest.performances;
  const last = structuredClone({ pose, body });
  await take.stop();
  return { path, stage, played, last };
}

test('a take replays to the very numbers that the show had', async () => {
  const { path, stage, played } = await record();
  const recording = await openRecording(path);
  expect(recording).toMatchObject({ format: 'Standin take, version 1', kind: 'tracker', frameCount: 90, warnings: [] });
  const frames = await allFrames(recording.frames());
  expect([frames[9].tracker, frames[9].bodies[0].expressions.get('happy'), frames[39].bodies]).toEqual([
    'nite',
    0.1,
    [],
  ]);
  const pipeline = new Pipeline(stage.cast, { kind: recording.kind });
  frames.forEach((frame, at) => {
    const [{ pose }] = pipeline.process(frame);
    expect([...pose.values, ...pose.rootPosition, ...pose.rootRotation]).toEqual(
      played[at].map((value) => expect.closeTo(value, 10)),
    );
  });
  expect(stage.listenerCount('gesture')).toBe(0);
});

test("another program reads a take's standard messages, with stamps that rise", async (context) => {
  const { path, stage, played, last } = await record();
  const topics = await readWithRosbags(context, path);
  const { rig } = stage.cast.character;
  const states: { name: string[]; position: number[]; header: { stamp: { sec: number; nanosec: number } } }[] =
    topics['/joint_states'];
  expect(states.slice(0, 90).map(({ position }) => position)).toEqual(
    played.slice(0, 90).map((row) => row.slice(0, rig.joints.length)),
  );
  expect(states[0].name).toEqual(rig.joints.map(({ name }) => name));
  const stamps = states.map(({ header: { stamp } }) => BigInt(stamp.sec) * 10n ** 9n + BigInt(stamp.nanosec));
  expect(stamps.every((stamp, at) => at === 0 || stamp > stamps[at - 1])).toBe(true);
  const places = placesInWorld(topics['/tf'][89].transforms);
  const { positions } = forwardKinematics(createWorldPose(rig), rig, last.pose);
  rig.names.forEach((link, node) => expect(vec3.distance(places[link], positions[node]), link).toBeLessThan(1e-9));
  // The raw skeleton stands where the performer does on the stage, though the tracker sees them metres away.
  const { id, joints } = last.body;
  expect(vec3.distance(places[`skeleton_${id}/head`], joints[JOINT.head].position)).toBeLessThan(0.1);
  expect(topics['/robot_description']).toMatchObject([{ data: expect.stringContaining('<robot') }]);
  expect(JSON.parse(topics['/gestures'][0].data)).toMatchObject({ name: 'wave' });
});

test("a take's index leads MCAP's own reader to every message, and to the version", async () => {
  const readable = new TempBuffer(readFileSync((await record()).path));
  const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers });
  let count = 0;
  for await (const _ of reader.readMessages({ topics: ['/standin/skeletons'], validateCrcs: true })) count++;
  expect(count).toBe(90);
  expect((await reader.readMetadata().next()).value).toMatchObject({
    name: 'standin',
    metadata: new Map([['version', '1']]),
  });
});

test('a take never overwrites a file, and names a missing folder', async () => {
  const path = join(scratchFolder(), 'show.mcap');
  writeFileSync(path, 'precious');
  const stage = new Stage(await loadCast(), { kind: 'tracker' });
  await expect(startTake(stage, path)).rejects.toThrow(/show.mcap: it exists/);
  await expect(startTake(stage, join(scratchFolder(), 'no', 'show.mcap'))).rejects.toThrow(/folder does not exist/);
  expect(readFileSync(path, 'utf8')).toBe('precious');
});

test('a take is not written under the extension of another format', async () => {
  const stage = new Stage(await loadCast(), { kind: 'tracker' });
  await expect(startTake(stage, join(scratchFolder(), 'show.csv'))).rejects.toThrow(/show.csv: .*only as MCAP/);
});

test("map writes a take with a clip's times, which stays a clip", async (context) => {
  const path = join(scratchFolder(), 'demo.mcap');
  const demo = demoRecording();
  const frames = (await allFrames(demo.frames(demo.duration - 1))).map((frame, at) => ({ ...frame, time: at / 8 }));
  await mapRecording(
    {
      ...demo,
      frames: async function* () {
        yield* frames;
      },
    },
    await loadCast(),
    path,
  );
  const take = await openRecording(path);
  expect([take.kind, take.frameCount, take.duration]).toEqual(['clip', frames.length, frames.at(-1)!.time]);
  expect((await readWithRosbags(context, path))['/joint_states'][9].header.stamp).toMatchObject({
    sec: 1,
    nanosec: 125_000_000,
  });
});

test('a take has one tree and mesh names that are URLs, also for links called world and sensor', async (context) => {
  const visuals = ['m/a&amp;b.stl', 'm/gone.stl'].map(
    (file) => `<visual><geometry><mesh filename="${file}"/></geometry></visual>`,
  );
  const links = ['<link name="world"/>', `<link name="sensor">${visuals.join('')}</link>`];
  const folder = folderOf({
    'r.urdf': robot(...links, joint('j', 'world', 'sensor')),
    'm/a&b.stl': 'solid',
    'm.yaml': 'version: 1\nrules: []',
  });
  const cast = await loadCast({ character: join(folder, 'r.urdf'), mapping: join(folder, 'm.yaml') });
  await mapRecording(demoRecording(), cast, join(folder, 'a.mcap'), { end: 0 });
  const topics = await readWithRosbags(context, join(folder, 'a.mcap'));
  expect(Object.keys(placesInWorld(topics['/tf'][0].transforms))).toEqual(
    expect.arrayContaining(['sensor', 'standin/sensor', expect.stringMatching(/^skeleton_.*\/head$/)]),
  );
  const meshes = topics['/robot_description'][0].data.match(/(?<=filename=")[^"]*/g);
  expect(meshes.map((url: string) => fileURLToPath(url))).toEqual([join(folder, 'm/a&b.stl'), '/m/gone.stl']);
});

test('a take from a later version asks for an update', async () => {
  await zstd.isLoaded;
  const file = new McapEncoder({ profile: 'ros2', library: 'standin', metadata: {} }, (bytes) => zstd.compress(bytes));
  const schema = { name: 'std_msgs/msg/String', encoding: 'ros2msg', data: Buffer.from('string data') };
  const channel = file.addChannel({ topic: '/standin/skeletons', messageEncoding: 'cdr', metadata: new Map() }, schema);
  file.addMessage(channel, 0n, Buffer.from('\0\x01\0\0\x0e\0\0\0{"version":2}\0'));
  const path = join(scratchFolder(), 'later.mcap');
  writeFileSync(path, file.finish());
  await expect(openRecording(path)).rejects.toThrow(/later.mcap: it is a take of format version 2.*Update Standin/);
});

/** A show in a process of its own, at 60 Hz, which prints each frame's time. It ends a frame after its take does. */
function showScript(path: string) {
  const from = (module: string) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', module)).href);
  return `
import { demoBody } from ${from('body/demo.js')};
import { loadCast } from ${from('stage/cast.js')};
import { Stage } from ${from('live/stage.js')};
import { startTake } from ${from('live/take-recorder.js')};
const stage = new Stage(await loadCast(), { kind: 'clip' });
const take = await startTake(stage, ${JSON.stringify(path)});
stage.on('frame', ({ time }) => console.log(String(time)));
let frame = 0;
setInterval(() => stage.accept({ time: frame / 60, bodies: [demoBody(frame++ / 60)] }), 1000 / 60);
await take.ended;
console.log(stage.problems.get('take'));
stage.once('frame', () => process.stdout.write('', () => process.exit()));`;
}

function isWholeMcap(path: string) {
  const reader = new McapStreamReader({ decompressHandlers });
  reader.append(readFileSync(path));
  while (reader.nextRecord());
  return reader.done();
}

test('after kill -9 the take is a whole MCAP file that lacks less than a second', async (context) => {
  const path = join(scratchFolder(), 'show.mcap');
  const show = spawn(process.execPath, ['--input-type=module', '-e', showScript(path)]);
  context.onTestFinished(() => void show.kill('SIGKILL'));
  let printed = '';
  show.stdout.on('data', (data) => (printed += data));
  while (printed.split('\n').length < 100 && show.exitCode === null) await sleep(20);
  show.kill('SIGKILL');
  await once(show, 'close');
  const recording = await openRecording(path);
  expect(Number(printed.trim().split('\n').at(-1)) - recording.duration).toBeLessThan(1);
  expect(recording.warnings).toEqual([expect.stringContaining('cut short')]);
  expect(isWholeMcap(path)).toBe(true);
  expect((await readWithRosbags(context, path))['/standin/skeletons']).toHaveLength(recording.frameCount);
});

test('a full disk stops the take with a message, the show goes on, and the take opens', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'disk'));
  const show = `"$0" --input-type=module -e "$1" && cp disk/show.mcap .`;
  const args = [process.execPath, showScript('disk/show.mcap')];
  const mount = 'mount -t tmpfs -o size=100k none disk';
  // Where a small disk cannot be mounted, a limit on the file's size makes the write fail in the same place.
  const mounts = spawnSync('unshare', ['-rm', 'sh', '-c', mount], { cwd: folder }).status === 0;
  const { code, stdout, stderr } = await (mounts
    ? run('unshare', ['-rm', 'sh', '-c', `${mount} && ${show}`, ...args], { cwd: folder })
    : run('sh', ['-c', `ulimit -f 200 && ${show}`, ...args], { cwd: folder }));
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(mounts ? /The take has stopped.*the disk is full.*\n\d/ : /The take has stopped.*\n\d/);
  expect(isWholeMcap(join(folder, 'show.mcap'))).toBe(true);
  expect((await openRecording(join(folder, 'show.mcap'))).frameCount).toBeGreaterThan(5);
});
