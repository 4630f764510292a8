import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { demoRecording } from '../../src/body/demo.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import { mapRecording } from '../../src/stage/map-recording.js';
import { readColumns, scratchFolder, STANDIN, standin } from '../support/command.js';
import { needShared } from '../support/needs.js';
import {
  bendingRightElbow,
  castOf,
  chainUrdf,
  framesOf,
  needBag,
  needClassic,
  REAL_BAGS,
  writeScratch,
} from '../support/performing.js';
import { eventually } from '../support/service.js';

const duet = () =>
  framesOf(0.2, 10, (time) => [bendingRightElbow(1 + time, 'A'), bendingRightElbow(2, 'B', [0, 1])])
    .map((frame) => JSON.stringify(toSkeletonMessage(frame)))
    .join('\n');

test.for(REAL_BAGS)("raw, the classic mapping of %s gives tf2's own angles", async (bag, context) => {
  const { character, mapping } = needClassic(context);
  const output = join(scratchFolder(), 'joints.csv');
  const result = await standin(
    'map',
    needBag(context, bag),
    '-o',
    output,
    '--raw',
    '--character',
    character,
    '--mapping',
    mapping,
  );
  expect(result).toEqual({ code: 0, stdout: '', stderr: '' });
  const expected = Object.entries(readColumns(needShared(context, `reference/stand_${bag}.csv`)));
  expect(Object.entries(readColumns(output))).toEqual(
    expected.map(([name, values]) => [name, values.map((value) => expect.closeTo(value, 4))]),
  );
});

test('three frames give three rows at the same times, alike in CSV and JSON Lines', async () => {
  const [input, folder] = [writeScratch('duet.jsonl', duet()), scratchFolder()];
  await Promise.all(['a.csv', 'a.jsonl'].map((name) => standin('map', input, '-o', join(folder, name))));
  const columns = readColumns(join(folder, 'a.csv'));
  expect(Object.keys(columns).slice(0, 9).join()).toBe(
    'time,root.x,root.y,root.z,root.qx,root.qy,root.qz,root.qw,front_hip_lift',
  );
  expect(columns.time).toEqual([0, 0.1, 0.2]);
  const lines = readFileSync(join(folder, 'a.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ position }) => position[3])).toEqual(columns.front_knee);
});

test('several performers get a file each, and one who is not there is refused', async () => {
  const [input, folder] = [writeScratch('duet.jsonl', duet()), scratchFolder()];
  expect((await standin('map', input, '-o', join(folder, 'a.csv'), '--performer', 'C')).stderr).toMatch(
    /no performer "C".*A, B/,
  );
  await standin('map', input, '-o', join(folder, 'a.csv'), '--performers', '2');
  expect(readdirSync(folder).map((name) => [name, readColumns(join(folder, name))['root.y'][0]])).toEqual([
    ['a-1.csv', 0],
    ['a-2.csv', 1],
  ]);
});

test('many inputs go into a folder, past a bad one', async () => {
  const folder = join(scratchFolder(), 'out');
  const inputs = [writeScratch('one.jsonl', duet()), writeScratch('empty.bag', ''), writeScratch('one.jsonl', duet())];
  const { code, stderr } = await standin('map', ...inputs, '-o', folder, '--resample', '20');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*empty.bag: the file is empty[^\n]*\n$/)]);
  expect(readdirSync(folder)).toEqual(['one.csv', 'one_2.csv']);
  expect(readColumns(join(folder, 'one.csv')).time).toEqual([0, 0.05, 0.1, 0.15, 0.2]);
});

test('a path carries the character, facing where it goes', async () => {
  const path = writeScratch(
    'path.yaml',
    'version: 1\nkeys:\n  - { time: 0, position: [1, 0] }\n  - { time: 0.2, position: [1, 2] }\n',
  );
  const output = join(scratchFolder(), 'a.csv');
  await standin('map', writeScratch('duet.jsonl', duet()), '-o', output, '--path', path);
  expect(readColumns(output)).toMatchObject({
    'root.x': [1, 1, 1],
    'root.y': [0, 1, 2],
    'root.qz': [0.707107, 0.707107, 0.707107],
  });
});

test('bad input gets one message and no stack trace, and leaves an existing output as it was', async (context) => {
  const folder = scratchFolder();
  const output = writeScratch('joints.jsonl', duet(), folder);
  const cases: [string[], RegExp][] = [
    [[needBag(context, 'not_a_skeleton_tfdata')], /transform_a.*transform_b/],
    [['nowhere.bag'], /nowhere.bag: there is no such file/],
    [
      ['demo', '--character', writeScratch('r.urdf', '<robot>\n<link name="a"/>\n<link name="b"/></robot>')],
      /r.urdf, line 3: /,
    ],
    [
      [
        'demo',
        '--mapping',
        writeScratch('m.yaml', 'version: 1\nrules: [{ joint: desk_tlit, angle: [head, neck, torso] }]'),
      ],
      /Did you mean "desk_tilt"/,
    ],
    [['demo', '--character', writeScratch('r.fbx', 'Kaydara FBX Binary  \0')], /FBX.*Blender/],
    [[output], /both an input and the output/],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await standin('map', ...args, '-o', output);
    expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringMatching(message)]]);
  }
  expect([readdirSync(folder), readFileSync(output, 'utf8')]).toEqual([['joints.jsonl'], duet()]);
});

test('an interrupted export leaves nothing behind, and the earlier file whole', async () => {
  const folder = scratchFolder();
  const output = writeScratch('joints.csv', 'earlier', folder);
  const child = spawn(process.execPath, [STANDIN, 'map', 'demo', '--resample', '10000', '-o', output]);
  await eventually(() => expect(readdirSync(folder)).toHaveLength(2));
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);
  expect([readdirSync(folder), readFileSync(output, 'utf8')]).toEqual([['joints.csv'], 'earlier']);
});

test('hostile joint names stay text in CSV', async () => {
  const output = join(scratchFolder(), 'a.csv');
  await mapRecording(demoRecording(), await castOf(chainUrdf(['=1+1'], ['a,&quot;b&quot;']), '  []'), output);
  expect(readFileSync(output, 'utf8').split('\n')[0]).toBe(`time,'=1+1,"a,""b"""`);
});
