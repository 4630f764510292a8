import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { demoBody } from '../../src/body/demo.js';
import { poseFigure } from '../../src/body/figure.js';
import { scratchFolder } from '../support/command.js';
import { person, turn } from '../support/performing.js';
import { eventually, serve } from '../support/service.js';

const RATE = 30;

async function liveService(...args: string[]) {
  const service = await serve(['ws', ...args]);
  const [viewer, sender] = [await service.socket('/ws/joints'), await service.socket('/ws/skeleton')];
  let frame = 0;
  const act = async (seconds: number, bodyAt: (time: number) => ReturnType<typeof person>) => {
    for (let index = 0; index < seconds * RATE; index++) sender.sendBodies(++frame / RATE, bodyAt(index / RATE));
    await eventually(() => expect(viewer.ofType('joint_state').some(({ time }) => time === frame / RATE)).toBe(true));
  };
  return { service, viewer, act };
}

test('a gesture fires once, after its joint state, and does something only when it is bound', async () => {
  const { service, viewer, act } = await liveService();
  const tPose = async () => {
    await act(2, () => person());
    await act(3, () => poseFigure());
  };
  await tPose();
  expect(viewer.ofType('gesture')).toMatchObject([{ name: 't-pose', performer: '1', slot: 0 }]);
  const place = viewer.messages.findIndex(({ type }) => type === 'gesture');
  expect(viewer.messages.slice(0, place).some(({ stamp }) => stamp === viewer.messages[place].stamp)).toBe(true);
  expect(await service.status()).toMatchObject({ mirror: false, frozen: false, character: 'stand' });

  await service.command({ type: 'bind', gesture: 't-pose', action: 'character:mannequin' });
  await tPose();
  await eventually(async () => expect(await service.status()).toMatchObject({ character: 'mannequin' }));
});

test('a gesture taught once is spotted, bound and saved, and is there after a restart', async () => {
  const file = join(scratchFolder(), 'set.json');
  const { service, viewer, act } = await liveService('--gestures', file);
  const kick = (time: number) =>
    person({ left_hip: turn([0, 1, 0], -1.2 * Math.sin(Math.PI * Math.min(1, Math.max(0, time - 1)))) });
  const taught = service.command({ type: 'teach', gesture: 'kick', seconds: 3 });
  await eventually(async () => expect((await service.status()).gestures.recording).toBe('kick'));
  await act(3, kick);
  expect((await taught).gestures.known[0]).toEqual({ name: 'kick', examples: 1, builtIn: false });
  expect(await (await fetch(`${service.url}/api/gestures.json`)).text()).toBe(readFileSync(file, 'utf8'));
  await act(3, () => demoBody(0));
  expect(viewer.ofType('gesture')).toEqual([]);

  const again = await liveService('--gestures', file, '--bind', 'kick=freeze');
  await again.act(4, kick);
  expect(again.viewer.ofType('gesture')).toMatchObject([{ name: 'kick' }]);
  expect(await again.service.status()).toMatchObject({ frozen: true });
});

test('a misspelt binding gets one clear message', async () => {
  await expect(serve(['--bind', 't-pose=calibrat'])).rejects.toThrow(
    /^error: there is no action "calibrat". Did you mean "calibrate"/,
  );
});
