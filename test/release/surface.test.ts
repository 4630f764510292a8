// Every name that a program can rely on. A release may add to surface.yaml, and never take from it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as library from '../../src/index.js';
import { commandSchema } from '../../src/protocol/commands.js';
import { scratchFolder, standin } from '../support/command.js';
import { padded, perform, wave } from '../support/gestures.js';
import { ROOT } from '../support/needs.js';
import { eventually, serve } from '../support/service.js';

const pinned = parse(readFileSync(join(import.meta.dirname, 'surface.yaml'), 'utf8'));
const words = (text: string | null) => (text?.split(/\s+/) ?? []).sort();
const eachAsWords = (lists: Record<string, string>) =>
  Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, words(list)]));

/** Each command's arguments and flags, from its help. */
async function commandsUnder(...path: string[]): Promise<Record<string, string[]>> {
  const { stdout } = await standin(...path, '--help');
  const names = (section: string, pattern: RegExp) =>
    new RegExp(`^${section}:\\n((?: .*\\n)+)`, 'm').exec(stdout)?.[1].match(pattern) ?? [];
  const below = names('Commands', /(?<=^ {2})(?!help)\w+/gm);
  if (below.length > 0)
    return Object.assign({}, ...(await Promise.all(below.map((name) => commandsUnder(...path, name)))));
  const flags = names('Options', /(?<=^ {2})(?!-h,)(-\w, )?--[\w-]+/gm).flatMap((flag) => flag.split(', '));
  return {
    [path.join(' ')]: [...names('Arguments', /(?<=^ {2})\w+/gm).map((name) => name.toUpperCase()), ...flags].sort(),
  };
}

test("the library's exports, and the joints' order", () => {
  expect(Object.keys(library).sort()).toEqual(words(pinned.exports));
  expect(library.JOINT_NAMES.join(' ')).toBe(pinned.joints);
});

test('the commands, with their arguments and flags', async () => {
  expect(await commandsUnder()).toEqual(eachAsWords(pinned.commands));
});

test("the launch file's arguments", () => {
  const declared = readFileSync(join(ROOT, 'launch/standin.launch.py'), 'utf8').match(
    /(?<=(DeclareLaunchArgument|switch)\(')\w+/g,
  );
  expect(declared?.sort()).toEqual(words(pinned.launch));
});

test('what /api/command takes', () => {
  const fields = commandSchema.options.map(({ shape: { type, ...rest } }) => [type.value, Object.keys(rest).sort()]);
  expect(Object.fromEntries(fields)).toEqual(eachAsWords(pinned.controls));
});

test('the routes, and the fields of each message', async () => {
  const service = await serve(['--character', 'mannequin', '--record', 'take.mcap'], { cwd: scratchFolder() });
  const viewer = await service.socket('/ws/joints?status&bodies');
  await eventually(() => expect(viewer.ofType('status').at(-1)).toHaveProperty('playback'));
  const tracker = await service.socket('/ws/skeleton');
  tracker.socket.send('{}');
  for (const { time, body } of perform([[1], ...padded(wave(3))])) {
    body.expressions.set('happy', 1);
    tracker.sendBodies(time, body);
  }
  await eventually(() => expect(viewer.ofType('gesture')).toHaveLength(1));
  expect(await service.drop('m.yaml', 'version: 1')).toMatchObject({ code: 200 });
  await service.command({ type: 'character', name: 'stand' });
  await eventually(() => expect(viewer.ofType('joint_state').at(-1).name).toContain('desk_tilt'));

  for (const route of words(pinned.routes)) expect((await fetch(service.url + route)).status, route).toBe(200);
  const character = { ...((await (await fetch(`${service.url}/api/character`)).json()) as object), type: 'character' };
  const seen: Record<string, Set<string>> = {};
  for (const { type, ...fields } of [...viewer.messages, ...tracker.messages, character, await service.status()])
    for (const field of Object.keys(fields)) (seen[type] ??= new Set()).add(field);
  const sorted = Object.entries(seen).map(([type, fields]) => [type, [...fields].sort()]);
  expect(Object.fromEntries(sorted)).toEqual(eachAsWords(pinned.messages));
});
