import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/limits.js';
import { readColumns, scratchFolder, standin } from '../support/command.js';
import { bendingRightElbow, needBag, person, writeScratch } from '../support/performing.js';
import { eventually, serve } from '../support/service.js';

const AT_EASE_ELBOW = (15 * Math.PI) / 180;
const knee = (message: any) => message.position[message.name.indexOf('front_knee')];

/** The stand's own rule for its front knee, without the walking that would also move that. */
const KNEE_RULE =
  'version: 1\nrules:\n  - { joint: front_knee, angle: [right_shoulder, right_elbow, right_wrist], relative: true, scale: -1 }\n';

async function liveService(...args: string[]) {
  const service = await serve(['ws', '--mapping', writeScratch('knee.yaml', KNEE_RULE), ...args]);
  return { service, viewer: await service.socket('/ws/joints'), sender: await service.socket('/ws/skeleton') };
}

test('a malformed message is answered with an error, and disturbs no one', async () => {
  const { service, viewer, sender } = await liveService();
  const careless = await service.socket('/ws/skeleton');
  const joints = (written: string) => `{"time": 1, "bodies": [{"joints": {${written}}}]}`;
  const mistakes = [
    '{',
    'null',
    '{"time": "now", "bodies": []}',
    joints('"left_elbo": {"position": [0, 0, 1]}'),
    joints('"head": {"position": [0, 1e999, 1]}'),
  ];
  for (const mistake of mistakes) careless.socket.send(mistake);
  await eventually(() => expect(careless.ofType('error')).toHaveLength(mistakes.length));
  expect(careless.messages[3].message).toContain('Did you mean "left_elbow"?');

  careless.socket.send(joints('"left_elbow": {"position": [0, 0.4, 1.2]}'));
  await eventually(() => expect(viewer.messages[0]).toMatchObject({ type: 'joint_state', time: 1 }));
  sender.sendBodies(0.5, bendingRightElbow(1));
  await eventually(() =>
    expect(knee(viewer.messages.find(({ time }) => time === 0.5))).toBeCloseTo(AT_EASE_ELBOW - 1, 5),
  );
  expect([sender.messages, viewer.ofType('error')]).toEqual([[], []]);
});

test('`send` takes the stage from the demo, and gives the numbers that `map` gives', async (context) => {
  const [bag, csv] = [needBag(context), join(scratchFolder(), 'joints.csv')];
  const service = await serve([]);
  const viewer = await service.socket('/ws/joints');
  await service.command({ type: 'playback', playing: false });
  await standin('map', bag, '-o', csv);
  viewer.messages.length = 0;
  expect(await standin('send', bag, '--to', service.url, '--speed', '20')).toMatchObject({ code: 0, stderr: '' });
  const expected = readColumns(csv);
  // The service adds frames of its own a second after the last.
  const sent = () => viewer.ofType('joint_state').slice(0, expected.time.length);
  await eventually(() => expect(sent()).toHaveLength(expected.time.length));
  sent().forEach(({ time, name, position, root }, row) => {
    expect([time, root.position[0], ...position]).toEqual(
      ['time', 'root.x', ...name].map((column) => expect.closeTo(expected[column][row], 5)),
    );
  });
});

test('when the tracker falls silent the character eases to rest and the status says so, and it resumes without a jump', async () => {
  const { service, viewer, sender } = await liveService();
  sender.sendBodies(100, bendingRightElbow(2));
  await eventually(() => expect(knee(viewer.messages.at(-1))).toBeCloseTo(0, 4));
  expect((await service.status()).performers).toMatchObject([{ tracking: 'lost' }]);
  for (let frame = 0; frame <= 45; frame++) sender.sendBodies(frame / 30, bendingRightElbow(2));
  const last = () => viewer.ofType('joint_state').find(({ time }) => time === 1.5);
  await eventually(() => expect(last()).toMatchObject({ tracking: 'tracked' }));
  const states = viewer.ofType('joint_state');
  expect(knee(last())).toBeCloseTo(AT_EASE_ELBOW - 2, 2);
  states.slice(1).forEach((state, index) => {
    expect(Math.abs(knee(state) - knee(states[index]))).toBeLessThan(0.12);
    expect(state.stamp).toBeGreaterThan(states[index].stamp);
  });
});

test('after a change to a silent source the character goes to rest, and nothing of the last performer stays', async (context) => {
  const service = await serve([needBag(context)]);
  const viewer = await service.socket('/ws/joints');
  await eventually(async () => expect((await service.status()).performers[0].calibration.state).toBe('done'));
  await service.command({ type: 'source', name: 'ws' });
  const atRest = Array.from({ length: 10 }, () => expect.closeTo(0, 5));
  await eventually(() => expect(viewer.messages.at(-1)).toMatchObject({ tracking: 'waiting', position: atRest }));
  (await service.socket('/ws/skeleton')).sendBodies(500, person());
  await eventually(() =>
    expect(viewer.messages.find(({ time }) => time === 500)).toMatchObject({ tracking: 'tracked', position: atRest }),
  );
});

test('joints set by hand drive the output within their limits, until they are given back', async () => {
  const { service, viewer, sender } = await liveService('--raw');
  sender.sendBodies(0, bendingRightElbow(1));
  expect(await service.command({ type: 'manual', values: { front_nee: 1 } })).toMatchObject({
    code: 400,
    message: expect.stringContaining('"front_knee"'),
  });
  await service.command({ type: 'manual', values: { front_knee: 99 } });
  await eventually(() => expect(knee(viewer.messages.at(-1))).toBe(0.5));
  await service.command({ type: 'manual', values: null });
  await eventually(() => expect(knee(viewer.messages.at(-1))).toBeCloseTo(AT_EASE_ELBOW - 1, 5));
});

test('a viewer that stops reading gets the newest frame later, and the others get every frame', async () => {
  const { service, viewer, sender } = await liveService('--raw', '--performers', '6');
  const stalled = await service.socket('/ws/joints');
  stalled.socket.pause();
  const bodies = ['1', '2', '3', '4', '5', '6'].map((id) => person({}, id));
  const frames = 800;
  for (let frame = 1; frame <= frames; frame++) {
    sender.sendBodies(frame, ...bodies);
    if (frame % 50 === 0) await eventually(() => expect(viewer.ofType('joint_state')).toHaveLength(6 * frame));
  }
  stalled.socket.resume();
  await eventually(() => expect(stalled.messages.at(-1)).toMatchObject({ time: frames, slot: 5 }));
  expect(stalled.messages.length).toBeLessThan(3 * frames);
});

test('a message too large, too many messages and too many connections are each refused', async () => {
  const { service, sender } = await liveService();
  sender.socket.send(' '.repeat(LIMITS.messageBytes + 1));
  expect((await once(sender.socket, 'close'))[0]).toBe(1009);

  const flood = await service.socket('/ws/skeleton');
  const flooded = once(flood.socket, 'close');
  for (let count = 0; count < 20 * LIMITS.messagesPerSecond; count++) flood.socket.send('{"time":0,"bodies":[]}');
  expect(String((await flooded)[1])).toContain('messages a second');

  const reasons: string[] = [];
  for (let count = 0; count <= LIMITS.connections; count++)
    (await service.socket('/ws/joints')).socket.on('close', (_code, reason) => reasons.push(String(reason)));
  await eventually(() => expect(reasons[0]).toContain('connections'));
  expect((await fetch(`${service.url}/health`)).status).toBe(200);
});

test.for(['SIGINT', 'SIGTERM'] as const)(
  '%s says goodbye to clients and ends cleanly, also when it is repeated',
  async (signal) => {
    const { service, viewer } = await liveService();
    const closed = once(viewer.socket, 'close');
    service.child.kill(signal);
    void closed.then(() => service.child.kill(signal));
    expect([(await closed)[0], (await service.exited)[0], service.stderr()]).toEqual([1001, 0, '']);
  },
);
