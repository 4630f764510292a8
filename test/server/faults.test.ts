// What a running show does with a tracker that misbehaves, as its operator and its viewers see it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Body } from '../../src/body/body.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { scratchFolder } from '../support/command.js';
import { needShared } from '../support/needs.js';
import { bendingRightElbow, chainUrdf, person, writeScratch } from '../support/performing.js';
import { ratesOf } from '../support/rates.js';
import { eventually, serve } from '../support/service.js';

async function show(...args: string[]) {
  const service = await serve(['ws', ...args]);
  const [viewer, tracker] = await Promise.all([service.socket('/ws/joints'), service.socket('/ws/skeleton')]);
  const problems = async () => (await service.status()).problems.map(({ message }: any) => message);
  return { service, viewer, tracker, problems };
}

function inMillimetres(body: Body) {
  for (const { position } of body.joints) vec3.scale(position, position, 1000);
  return body;
}

test.for([
  ['stands still', () => 7, person, /time does not rise/],
  ['runs backwards', (frame: number) => -frame / 30, person, /time does not rise/],
  ['is in milliseconds', (frame: number) => frame * 33, person, /Send it in seconds/],
  [
    'is good, but whose joints are in millimetres',
    (frame: number) => frame / 30,
    () => inMillimetres(person()),
    /in metres/,
  ],
] as const)('a tracker whose time %s is reported until it mends', async ([, timeOf, bodyOf, advice]) => {
  const { service, tracker, problems } = await show();
  for (let frame = 0; frame < 40; frame++) tracker.sendBodies(timeOf(frame), bodyOf());
  await eventually(async () => expect(await problems()).toEqual([expect.stringMatching(advice)]));
  await eventually(() => expect(service.stderr()).toMatch(advice));
  for (let frame = 0; frame < 3; frame++) tracker.sendBodies(2000 + frame / 30, person());
  await eventually(async () => expect(await problems()).toEqual([]));
});

test('a sender that goes on with refused frames is reported until it leaves', async () => {
  const { tracker, problems } = await show();
  const frame = '{"time": 0, "bodies": [{"id": "1", "joints": {"head": {"position": [NaN, 0, 0]}}}]}';
  for (let count = 0; count < 10; count++) tracker.socket.send(frame);
  await eventually(async () => expect(await problems()).toEqual([expect.stringMatching(/refused: .*not JSON/)]));
  tracker.socket.close();
  await eventually(async () => expect(await problems()).toEqual([]));
});

test('through leaps of time and absurd coordinates, stamps rise and joints keep to their limits', async () => {
  const { service, viewer, tracker, problems } = await show();
  const { joints } = ((await (await fetch(new URL('/api/character', service.url))).json()) as any).rig;
  const times = [0, 0.03, 1e9, 1e9 + 0.03, -1e300, 1e300, 5, 4, 3, 3, 3.03];
  const places = [0, 1e300, -9999, 1e-300, 1e5];
  for (const time of times) {
    for (const [index, place] of places.entries()) {
      const body = bendingRightElbow(index / 2);
      for (const joint of body.joints.slice(index, 3 * index)) joint.position[index % 3] = place;
      tracker.sendBodies(time + index / 1000, body);
    }
  }
  tracker.sendBodies(77, person());
  await eventually(() => expect(viewer.ofType('joint_state').map(({ time }) => time)).toContain(77));
  const states = viewer.ofType('joint_state');
  expect(states.length).toBeGreaterThan(times.length * places.length);
  states.forEach(({ position, root, stamp }, index) => {
    expect([...position, ...root.position, ...root.rotation].every(Number.isFinite)).toBe(true);
    expect(
      joints.filter(({ lower, upper }: any, joint: number) => position[joint] < lower || position[joint] > upper),
    ).toEqual([]);
    if (index > 0) expect(stamp).toBeGreaterThan(states[index - 1].stamp);
  });
  expect([tracker.messages, await problems()]).toEqual([[], [expect.stringContaining('out of order')]]);
});

test('an absurd value set by hand on a joint with no limits stays finite, there and on the way back', async () => {
  const mimic = '<mimic joint="wheel" multiplier="10"/>';
  const urdf = writeScratch('cart.urdf', chainUrdf(['wheel'], ['gear', 'continuous', mimic]));
  const { service, viewer } = await show('--character', urdf);
  for (const wheel of [1e308, -1e308]) {
    await service.command({ type: 'manual', values: { wheel } });
    await eventually(() => expect(viewer.messages.at(-1)?.position[0]).toBe(Math.sign(wheel) * 10_000));
  }
  await service.command({ type: 'manual', values: null });
  await eventually(() => expect(Math.abs(viewer.messages.at(-1).position[0])).toBeLessThan(Math.PI));
  expect(viewer.messages.flatMap(({ position }) => position).every(Number.isFinite)).toBe(true);
});

test("on ?guarded, neither a burst nor a sender's new clock moves a joint or the root faster than it may", async () => {
  const { service, viewer, tracker } = await show();
  const guarded = await service.socket('/ws/joints?guarded');
  const send = (start: number, body: Body) => {
    for (let frame = 0; frame < 24; frame++) tracker.sendBodies(start + frame / 30, frame < 4 ? person() : body);
  };
  send(50, bendingRightElbow(2, '1', [0.7, 0]));
  send(0, bendingRightElbow(1));
  await eventually(() => expect(viewer.ofType('joint_state').length).toBeGreaterThanOrEqual(48));
  await service.command({ type: 'freeze', on: true });
  const lastOf = ({ messages }: typeof viewer) => [...messages.at(-1).position, ...messages.at(-1).root.position];
  await eventually(() => expect(lastOf(guarded)).toEqual(lastOf(viewer).map((value) => expect.closeTo(value, 5))));
  const { joints } = ((await (await fetch(new URL('/api/character', service.url))).json()) as any).rig;
  const shares: number[] = joints.map(
    ({ velocity }: any, at: number) =>
      ratesOf(guarded.messages.map((one) => [one.stamp, one.position[at]])).speed / velocity,
  );
  expect(Math.max(...shares)).toBeLessThan(1 + 1e-9);
  expect(guarded.messages.length).toBeGreaterThanOrEqual(48);
  expect(ratesOf(guarded.messages.map(({ root }, at) => [at, root.position[0]])).step).toBeLessThan(5 / 15 + 1e-5);
});

test('closing the terminal ends the service and closes its take', async () => {
  const take = join(scratchFolder(), 'take.mcap');
  const { service, viewer, tracker } = await show('--record', take);
  for (let frame = 0; frame < 10; frame++) tracker.sendBodies(frame / 30, person());
  await eventually(() => expect(viewer.messages.length).toBeGreaterThanOrEqual(10));
  for (const pipe of [service.child.stdout, service.child.stderr]) pipe.destroy();
  service.child.kill('SIGHUP');
  expect(await service.exited).toEqual([0, null]);
  expect(await openRecording(take)).toMatchObject({ frameCount: 10, warnings: [] });
});

test('a slow file holds up no command', async (context) => {
  const slow = readFileSync(needShared(context, 'faults/urdf/slow.xacro'));
  const { service } = await show();
  const order: string[] = [];
  const dropped = service.drop('slow.xacro', slow).finally(() => order.push('drop'));
  await eventually(async () => expect((await service.status()).loading).toBe('slow.xacro'));
  expect(await service.command({ type: 'source', name: 'demo' })).toMatchObject({ source: 'demo' });
  order.push('source');
  expect((await dropped).code).toBe(400);
  expect(order).toEqual(['source', 'drop']);
});
