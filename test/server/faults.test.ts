// What a running show does with a tracker that misbehaves, as its operator and its viewers see it.
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Body } from '../../src/body/body.js';
import { bendingRightElbow, chainUrdf, person, writeScratch } from '../support/performing.js';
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
  expect([tracker.messages, await problems()]).toEqual([[], []]);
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
