import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { JointState, TfMessage } from '../../../src/recognise/ros/messages.js';
import { joinStage } from '../../../src/links/ros/join-stage.js';
import { connectRos2 } from '../../../src/links/ros2/link.js';
import { loadCast } from '../../../src/stage/cast.js';
import type { Cast } from '../../../src/pipeline/cast.js';
import type { StagedFrame } from '../../../src/live/events.js';
import { restingPose } from '../../../src/pipeline/animator.js';
import { Stage, type StageOptions } from '../../../src/live/stage.js';
import { scratchFolder } from '../../support/command.js';
import { fakeNode } from '../../support/ros-node.js';
import { azure, openni, performer, ros4hri, START, worstDistance } from '../../support/ros-trackers.js';

/** A stage joined to a node that keeps what is published, and delivers what the test sends. */
async function joined(
  options: Partial<StageOptions> = {},
  { read = true, publish = ['ros2'], cast = undefined as Cast | undefined } = {},
) {
  const stage = new Stage(cast ?? (await loadCast()), { kind: 'tracker', raw: true, ...options });
  onTestFinished(() => stage.close());
  const { node, ...heard } = fakeNode();
  const leave = joinStage(node, stage, { read, publish });
  const frames: StagedFrame[] = [];
  stage.on('frame', (frame) => frames.push(frame));
  const play = (time: number, ids = ['1']) =>
    heard.send('/tf', { transforms: ids.flatMap((id, aside) => openni(performer(time + aside, { id, aside }), time)) });
  return { stage, leave, frames, play, ...heard };
}

test("a skeleton on /tf becomes a joint state and the root's transform, under one stamp", async () => {
  const { stage, frames, play, on, deliveries } = await joined();
  play(4);
  const { pose } = frames[0].performances[0];
  const { rig } = stage.cast.character;
  const [state] = on<JointState>('joint_states');
  expect(state).toMatchObject({ name: rig.joints.map(({ name }) => name), position: [...pose.values] });
  expect(state.header.stamp.sec).toBe(Math.floor(frames[0].stamp));
  const [x, y, z] = pose.rootPosition;
  expect(on<TfMessage>('/tf')[0].transforms).toMatchObject([
    {
      header: { stamp: state.header.stamp, frame_id: 'world' },
      child_frame_id: rig.names[0],
      transform: { translation: { x, y, z } },
    },
  ]);
  expect(Object.fromEntries(deliveries)).toEqual({
    joint_states: 'stream',
    robot_description: 'latched',
    '/tf': 'stream',
    gestures: 'stream',
  });
});

test('ROS4HRI trees and Azure Kinect markers reach the stage', async () => {
  const { frames, send } = await joined();
  const { root, moving, fixed } = ros4hri(performer(4), 4);
  send('/tf_static', { transforms: fixed });
  send('/tf', { transforms: [root, ...moving] });
  send('body_tracking_data', azure([performer(4)], 9));
  expect(frames.map(({ source }) => source!.tracker)).toEqual(['ros4hri', 'azure-kinect']);
  for (const { source } of frames) expect(worstDistance(source!.bodies[0], performer(4))).toBeLessThan(1e-9);
});

test('a node that only reads publishes nothing, and one that only publishes hears no skeletons', async () => {
  expect((await joined({}, { publish: [] })).deliveries.size).toBe(0);
  expect((await joined({}, { read: false })).handlers.has('/tf')).toBe(false);
});

test('several performers each get a namespace, for topics and for frames', async () => {
  const { stage, play, on, deliveries } = await joined({ performers: 2 });
  play(4, ['1', '2']);
  expect(deliveries.has('joint_states')).toBe(false);
  const [first, second] = [1, 2].map((slot) => on<JointState>(`performer_${slot}/joint_states`)[0].position);
  expect(first).not.toEqual(second);
  expect(on('performer_2/robot_description')).toHaveLength(1);
  const root = stage.cast.character.rig.names[0];
  expect(on<TfMessage>('/tf')[0].transforms.map((each) => each.child_frame_id)).toEqual([
    `performer_1/${root}`,
    `performer_2/${root}`,
  ]);
});

test('a new character is described again, with meshes that RViz can find, and its own world is left alone', async () => {
  const { stage, play, on } = await joined();
  const folder = scratchFolder();
  writeFileSync(join(folder, 'arm.stl'), 'solid arm\nendsolid arm\n');
  writeFileSync(
    join(folder, 'arm.mapping.yaml'),
    'version: 1\nrules: [{ joint: elbow, angle: [left_shoulder, left_elbow, left_wrist] }]',
  );
  writeFileSync(
    join(folder, 'arm.urdf'),
    `<robot name="arm"><link name="world"/><link name="arm"><visual><geometry><mesh filename='arm.stl'/></geometry></visual></link>
     <joint name="elbow" type="continuous"><parent link="world"/><child link="arm"/></joint></robot>`,
  );
  await stage.recast(await loadCast({ character: join(folder, 'arm.urdf') }));
  play(4);
  expect(on<{ data: string }>('robot_description')[1].data).toContain(
    `filename="${pathToFileURL(join(folder, 'arm.stl')).href}"`,
  );
  expect(on<JointState>('joint_states')[0].name).toEqual(['elbow']);
  expect(on('/tf')).toEqual([]);
});

test("the character's own links are not taken for a performer", async () => {
  const cast = await loadCast();
  const names = cast.character.rig.names.with(1, 'left_shoulder_1');
  const { frames, play } = await joined(
    {},
    { cast: { ...cast, character: { ...cast.character, rig: { ...cast.character.rig, names } } } },
  );
  for (const time of [4, 4.1, 4.2]) play(time);
  expect(frames).toEqual([]);
});

test('simulated stamps follow /clock, and keep rising when it stands still or starts again', async () => {
  const { send, play, on } = await joined();
  send('use_sim_time', true);
  for (const [time, sec] of [50, 50, 52, 10, 11].entries()) {
    send('/clock', { clock: { sec, nanosec: 0 } });
    play(time / 30);
  }
  const stamps = on<JointState>('joint_states').map(({ header: { stamp } }) => [stamp.sec, stamp.nanosec]);
  expect(stamps).toEqual([
    [50, 0],
    [50, 1],
    [52, 0],
    [52, 1],
    [53, 0],
  ]);
});

test('with follow_clock, stamps fall with /clock, as tf2 expects', async () => {
  const { send, play, on } = await joined();
  send('use_sim_time', true);
  send('follow_clock', true);
  for (const [time, sec] of [50, 52, 10, 10, 11].entries()) {
    send('/clock', { clock: { sec, nanosec: 0 } });
    play(time / 30);
  }
  expect(on<JointState>('joint_states').map(({ header }) => header.stamp.sec)).toEqual([50, 52, 10, 10, 11]);
});

test('parameters set the frames and the mirror, the service recalibrates, and gestures are published', async () => {
  const { stage, send, play, on } = await joined();
  send('world_frame', 'odom');
  send('frame_prefix', 'left/');
  send('mirror', true);
  play(4);
  expect(on<TfMessage>('/tf')[0].transforms[0]).toMatchObject({
    header: { frame_id: 'odom' },
    child_frame_id: expect.stringMatching(/^left\//),
  });
  expect(stage.pipeline.mirror).toBe(true);
  send('world_frame', '');
  play(4.1);
  expect(on('/tf')).toHaveLength(1);

  const recalibrate = vi.spyOn(stage.pipeline, 'recalibrate');
  send('recalibrate');
  expect(recalibrate).toHaveBeenCalledOnce();
  const gesture = { name: 'wave', slot: 0, performer: '1', start: 1, end: 2, stamp: START };
  stage.emit('gesture', gesture);
  expect(JSON.parse(on<{ data: string }>('gestures')[0].data)).toEqual(gesture);
});

test("without self_joint_publisher, others' joint states move the character and ours are not published", async () => {
  const { stage, frames, send, on } = await joined();
  send('self_joint_publisher', false);
  const [{ name, upper }] = stage.cast.character.rig.joints;
  send('joint_states', { name: ['unknown', name], position: [1, upper / 2] });
  await vi.waitFor(() => expect(frames.at(-1)?.performances[0].pose.values[0]).toBeCloseTo(upper / 2), 30_000);
  expect(on('joint_states')).toEqual([]);
  expect(on('/tf').length).toBeGreaterThan(0);
  await stage.recast(stage.cast);
  expect(stage.manual).toBe(true);
  send('self_joint_publisher', true);
  expect(stage.manual).toBe(false);
});

test('with publish_idle the pose is repeated while no skeleton comes, and without it nothing is', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { stage, leave, send, play, on } = await joined();
  const positions = () => on<JointState>('joint_states').map(({ position }) => position);
  vi.advanceTimersByTime(2000);
  expect(positions()).toEqual([]);

  send('publish_idle', true);
  vi.advanceTimersByTime(1400);
  const resting = [...restingPose(stage.cast).values];
  expect(positions()).toEqual([resting, resting]);
  expect(on('/tf')).toHaveLength(2);

  play(4);
  vi.advanceTimersByTime(400);
  expect(positions()).toHaveLength(3);
  vi.advanceTimersByTime(100);
  expect(positions()[3]).toEqual(positions()[2]);
  expect(positions()[3]).not.toEqual(resting);
  await leave();
  vi.advanceTimersByTime(2000);
  expect(positions()).toHaveLength(4);
});

test('nothing is published once the link has closed', async () => {
  const { leave, play, on } = await joined();
  await leave();
  play(4);
  expect(on('joint_states')).toEqual([]);
});

test('asking for ROS 2 without it says what to install', async () => {
  vi.stubEnv('AMENT_PREFIX_PATH', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const options = { read: true, publish: [], source: 'ros2', host: '127.0.0.1', rosArguments: [] };
  await expect(connectRos2((await joined()).stage, options)).rejects.toThrow(/Install ROS 2 .*rclnodejs/);
});
