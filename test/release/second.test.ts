// What the second release adds: its names, and files that it stored. Nothing in `second` is made again or edited.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { fileSource } from '../../src/formats/bytes.js';
import { readNumpy } from '../../src/formats/numpy/read.js';
import { OUTPUT_EXTENSIONS } from '../../src/formats/open-writer.js';
import * as library from '../../src/index.js';
import { joinStage } from '../../src/links/ros/join-stage.js';
import { RobotControl } from '../../src/live/robot-control.js';
import { readControllers } from '../../src/live/robot-controllers.js';
import { Stage } from '../../src/live/stage.js';
import { loadCast } from '../../src/stage/cast.js';
import { scratchFolder } from '../support/command.js';
import { readFrames } from '../support/performing.js';
import { fakeNode } from '../support/ros-node.js';
import { eventually, serve } from '../support/service.js';

const stored = (name: string) => join(import.meta.dirname, 'second', name);
const pinned = parse(readFileSync(stored('surface.yaml'), 'utf8'));
const words = (text: string) => text.split(/\s+/);
const all = (text: string) => expect.arrayContaining(words(text));

test('the outputs, and the fields of those for training', async () => {
  expect(OUTPUT_EXTENSIONS).toEqual(all(pinned.outputs));
  const [npz, pkl] = ['npz', 'pkl'].map((extension) => join(scratchFolder(), `out.${extension}`));
  const [recording, cast] = [await library.openRecording(stored('webcam.mcap')), await library.loadCast()];
  for (const output of [npz, pkl])
    await library.mapRecording(recording, cast, output, { clean: true, start: 0, end: 0.2 });
  expect([...(await readNumpy(await fileSource(npz))).keys()]).toEqual(all(pinned.npz));
  for (const field of words(pinned.pkl)) expect(readFileSync(pkl, 'latin1')).toContain(field);
});

test('the topics, services and parameters of ROS, and the state of a robot', async () => {
  const stage = new Stage(await loadCast(), { kind: 'tracker' });
  onTestFinished(() => stage.close());
  const robot = new RobotControl(
    stage,
    readControllers(['arm/joint_trajectory=front_knee', 'desk/commands=desk_tilt']),
    {},
  );
  const { node, deliveries, handlers } = fakeNode();
  joinStage(node, stage, { read: false, publish: ['ros2'], robot });
  expect([...deliveries.keys()]).toEqual(all(pinned.ros.published));
  expect([...handlers.keys()]).toEqual(all(pinned.ros.heard));
  expect(Object.keys(robot.status)).toEqual(all(pinned.messages.control));
});

test("a webcam's take gives back its pictures and its face, and an .npz its joints", async () => {
  const frames = await readFrames(stored('webcam.mcap'));
  expect(frames.map(({ bodies: [{ picture, expressions }] }) => [picture?.[23], expressions.get('jawOpen')])).toEqual(
    [0, 0.1, 0.2].map((time) => [expect.closeTo(0.23 + time, 6), expect.closeTo(time, 6)]),
  );
  const [{ robot }] = await readFrames(stored('stand.npz'));
  expect(robot?.names).toContain('desk_tilt');
});

test('mappings that walk, and that reshape a body', async () => {
  const { plan } = await loadCast({ mapping: stored('walking.mapping.yaml') });
  expect([plan.mapping.root, plan.root?.legs]).toEqual([{ walk: true, travel: 0.5, turn: false }, expect.anything()]);
  const { humanoid } = (await loadCast({ character: 'mannequin', mapping: stored('body.mapping.yaml') })).plan;
  expect(humanoid?.body.solids.find(({ part }) => part === 'head')?.radius).toBeCloseTo(0.3, 2);
});

test('a show opens whole, and serves the routes, the guarded stream and OSC', async () => {
  const [folder, osc] = [scratchFolder(), createSocket('udp4').bind(0, '127.0.0.1')];
  cpSync(stored('show'), folder, { recursive: true });
  onTestFinished(() => void osc.close());
  await once(osc, 'listening');
  let heard = '';
  osc.on('message', (data) => (heard += data.toString('latin1')));
  const service = await serve(['--show', folder, '--publish', `osc://127.0.0.1:${osc.address().port}`]);
  expect(await service.status()).toMatchObject({
    source: 'takes/bow.mcap',
    playback: { start: 0.1, end: 0.4 },
    character: 'arm.urdf',
    mirror: true,
    show: { look: { background: '00b140' } },
    gestures: { known: expect.arrayContaining([expect.objectContaining({ name: 'flap', action: 'freeze' })]) },
    problems: [],
  });
  const guarded = await service.socket('/ws/joints?guarded');
  await eventually(() => expect(guarded.ofType('joint_state').at(-1)).toMatchObject({ name: ['a', 'b'] }));

  const get = (route: string) => fetch(service.url + route);
  const post = (route: string, body?: string) =>
    fetch(service.url + route, {
      method: 'POST',
      body,
      headers: body ? { 'content-type': 'application/octet-stream' } : {},
    });
  for (const route of words(pinned.routes)) expect((await get(route)).status, route).toBe(200);
  await service.command({ type: 'character', name: 'stand' });
  await service.command({ type: 'export', source: 'takes/bow.mcap', format: '.csv' });
  await eventually(async () => expect((await service.status()).export.files).toHaveLength(1));
  const status = await service.status();
  expect(await (await get(`/api/export/${status.export.files[0]}`)).text()).toMatch(/^time,/);
  const answers = {
    ...status,
    timeline: await (await get('/api/timeline')).json(),
    report: await (await get('/api/report')).json(),
  };
  await post('/api/file?drop=1&name=m.yaml', 'version: 1');
  answers.drop = await (await post('/api/drop?drop=1')).json();
  for (const name of ['show', 'export', 'timeline', 'report', 'drop'])
    expect(Object.keys(answers[name]), name).toEqual(all(pinned.messages[name]));
  const frame = JSON.stringify({ time: 0, bodies: [{ joints: { head: { position: [0, 0, 1.7] } } }] });
  expect(await (await post('/api/take?name=film', frame)).json()).toMatchObject({ source: 'takes/film.mcap' });
  for (const address of words(pinned.osc)) expect(heard).toContain(`/standin/1/${address}\0`);
});
