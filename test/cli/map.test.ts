import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { demoRecording } from '../../src/body/demo.js';
import { isFolderOfRecordings } from '../../src/formats/find-recordings.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import { loadCast } from '../../src/stage/cast.js';
import { mapRecording } from '../../src/batch/map-recording.js';
import { readColumns, scratchFolder } from '../support/command.js';
import { onHinge } from './hinge.js';
import { warmStandin } from './warm-command.js';
import { jsonOf } from '../support/gltf.js';
import { needShared } from '../support/needs.js';
import {
  bendingRightElbow,
  castOf,
  chainUrdf,
  elbowsCast,
  framesOf,
  needBag,
  needClassic,
  REAL_BAGS,
  writeScratch,
} from '../support/performing.js';

/** On a busy machine, even a short run may show its progress. */
async function standin(...args: string[]) {
  const result = await warmStandin(...args);
  return { ...result, stderr: result.stderr.replace(/^.*%,.* left\n/gm, '') };
}

const map = (...args: string[]) => standin('map', ...onHinge(), ...args);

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
  expect(result).toMatchObject({ code: 0, stdout: '' });
  const expected = Object.entries(readColumns(needShared(context, `reference/stand_${bag}.csv`)));
  expect(Object.entries(readColumns(output))).toEqual(
    expected.map(([name, values]) => [name, values.map((value) => expect.closeTo(value, 4))]),
  );
});

test('three frames give three rows at the same times, alike in CSV and JSON Lines', async () => {
  const [input, folder] = [writeScratch('duet.jsonl', duet()), scratchFolder()];
  for (const name of ['a.csv', 'a.jsonl']) await standin('map', input, '-o', join(folder, name));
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

test('--clean writes the same times, and plain map mentions it for a tracker alone', async () => {
  const [input, output] = [writeScratch('duet.jsonl', duet()), join(scratchFolder(), 'a.csv')];
  expect((await map(input, '-o', output)).stderr.match(/--clean/g)).toHaveLength(1);
  expect(await map(input, '-o', output, '--clean')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(readColumns(output).time).toEqual([0, 0.1, 0.2]);
  expect((await map('demo', '--end', '0', '-o', output)).stderr).toBe('');
});

test('several performers get a file each, and one who is not there is refused', async () => {
  const [input, folder] = [writeScratch('duet.jsonl', duet()), scratchFolder()];
  expect((await map(input, '-o', join(folder, 'a.csv'), '--performer', 'C')).stderr).toMatch(/no performer "C".*A, B/);
  await map(input, '-o', join(folder, 'a.csv'), '--performers', '2');
  expect(readdirSync(folder).map((name) => [name, readColumns(join(folder, name))['root.y'][0] > 0.2])).toEqual([
    ['a-1.csv', false],
    ['a-2.csv', true],
  ]);
});

test('many inputs go into a folder, past a bad one', async () => {
  const folder = join(scratchFolder(), 'out');
  const inputs = [writeScratch('one.jsonl', duet()), writeScratch('empty.bag', ''), writeScratch('one.jsonl', duet())];
  const { code, stderr } = await map(...inputs, '-o', folder, '--resample', '20');
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/one.csv\n.*one_2.csv\nerror: .*empty.bag: the file is empty.*\n.*--clean.*\n$/),
  ]);
  expect(readdirSync(folder)).toEqual(['one.csv', 'one_2.csv']);
  expect(readColumns(join(folder, 'one.csv')).time).toEqual([0, 0.05, 0.1, 0.15, 0.2]);
});

test("a gzipped recording's clip is named without either extension", async () => {
  const folder = scratchFolder();
  const [bvh, glb] = [join(folder, 'walk.bvh'), join(folder, 'out.glb')];
  await mapRecording(demoRecording(), await loadCast({ character: 'mannequin' }), bvh, { end: 0.1 });
  await map(writeScratch('walk.bvh.gz', gzipSync(readFileSync(bvh))), '-o', glb);
  expect(jsonOf(readFileSync(glb)).animations.map(({ name }) => name)).toEqual(['walk']);
});

test('a path carries the character, facing where it goes', async () => {
  const path = writeScratch(
    'path.yaml',
    'version: 1\nkeys:\n  - { time: 0, position: [1, 0] }\n  - { time: 0.2, position: [1, 2] }\n',
  );
  const output = join(scratchFolder(), 'a.csv');
  await map(writeScratch('duet.jsonl', duet()), '-o', output, '--path', path);
  expect(readColumns(output)).toMatchObject({
    'root.x': [1, 1, 1],
    'root.y': [0, 1, 2],
    'root.qz': Array(3).fill(expect.closeTo(Math.SQRT1_2, 3)),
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
      ['demo', '--mapping', writeScratch('m.yaml', 'version: 1\nrules: [{ joint: jo, angle: [head, neck, torso] }]')],
      /Did you mean "j0"/,
    ],
    [['demo', '--character', writeScratch('r.fbx', 'Kaydara FBX Binary  \0')], /cut short/],
    [[output], /both an input and the output/],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await map(...args, '-o', output);
    expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringMatching(message)]]);
  }
  expect([readdirSync(folder), readFileSync(output, 'utf8')]).toEqual([['joints.jsonl'], duet()]);
});

test('a folder is mapped whole into the same tree, past strays and a broken file, and again alike', async () => {
  const takes = join(scratchFolder(), 'my takes');
  for (const day of ['day 1', 'day 2']) {
    mkdirSync(join(takes, day), { recursive: true });
    writeScratch('take 1.jsonl', duet(), join(takes, day));
  }
  // Sorted first, it must not take the name of the recording beside it.
  writeScratch('take 1.avi', '\0\0video', join(takes, 'day 1'));
  const others = { 'README.md': 'Shot 12 3 2024', 'notes.txt': 'Monday', '.DS_Store': '\0', 'broken.bvh': 'HIERARCHY' };
  for (const [name, text] of Object.entries(others)) writeScratch(name, text, takes);
  symlinkSync(takes, join(takes, 'loop'));
  const clips = join(takes, 'clips');
  for (let round = 0; round < 2; round++) {
    const { code, stderr } = await map(takes, '-o', clips, '--format', 'jsonl');
    expect([code, ...stderr.replaceAll(`${takes}/`, '').trim().split('\n')]).toEqual([
      1,
      expect.stringMatching(/^error: broken.bvh/),
      'day 1/take 1.jsonl -> clips/day 1/take 1.jsonl',
      'day 2/take 1.jsonl -> clips/day 2/take 1.jsonl',
      'warning: passed over, as not recordings: day 1/take 1.avi, notes.txt, README.md.',
      expect.stringContaining('--clean'),
    ]);
  }
  expect(readFileSync(join(clips, 'day 2/take 1.jsonl'), 'utf8').trim().split('\n')).toHaveLength(3);
});

test("a ROS 2 bag's folder is one recording, and a folder of takes is several", () => {
  const holding = (...names: string[]) => {
    const folder = scratchFolder();
    for (const name of names) writeScratch(name, '', folder);
    return isFolderOfRecordings(folder);
  };
  expect([holding('a.mcap', 'metadata.yaml'), holding('a_0.db3', 'a_0.db3-wal', 'a_1.db3')]).toEqual([false, false]);
  expect([holding('take_1.mcap', 'take_2.mcap'), holding('take_0.mcap', 'walk.bvh')]).toEqual([true, true]);
});

// A hard link is a second name for one file, as another letter case is on Windows and macOS.
test('an input under another name is never written over', async () => {
  const folder = scratchFolder();
  const take = writeScratch('Take.jsonl', duet(), folder);
  const robot = writeScratch('robot.urdf', chainUrdf(['a']), folder);
  const list = writeScratch('clips.csv', 'file,label\nTake.jsonl,bend\n', folder);
  const alias = (path: string, name: string) => (linkSync(path, join(folder, name)), join(folder, name));
  const before = [take, robot].map((path) => readFileSync(path, 'utf8'));
  const commands = [
    ['map', take, '-o', alias(take, 'same.jsonl'), ...onHinge()],
    ['gestures', 'learn', list, '-o', alias(take, 'same.json')],
    ['automap', robot, '-o', alias(robot, 'same.yaml')],
    ['convert', robot, '-o', alias(robot, 'same.usda')],
  ];
  for (const command of commands) expect((await standin(...command)).stderr).toMatch(/both an input and the output/);
  await expect(mapRecording(await openRecording(take), await elbowsCast(), commands[0][3])).rejects.toThrow(/an input/);
  expect([take, robot].map((path) => readFileSync(path, 'utf8'))).toEqual(before);
});

test('an output that cannot be what was meant is refused, and nothing is made', async () => {
  const [takes, empty, folder] = [scratchFolder(), scratchFolder(), scratchFolder()];
  writeScratch('a.jsonl', duet(), takes);
  const cases: [string[], RegExp][] = [
    [[takes, '-o', join(folder, 'all.glb')], /several recordings cannot go into one file/],
    [[takes, '-o', takes], /both an input and the output/],
    [[empty, '-o', join(folder, 'clips')], /holds no recordings/],
    [['demo', '-o', join(folder, 'a.glb'), '--format', 'bvh'], /disagrees with --format bvh/],
    [['demo', '-o', join(folder, 'a.dae')], /does not write .dae.*Blender/],
  ];
  for (const [args, message] of cases)
    expect(await map(...args)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(readdirSync(folder)).toEqual([]);
});

test('--fps on a file with times of its own points to --resample', async () => {
  const output = join(scratchFolder(), 'a.csv');
  const { stderr } = await map(writeScratch('duet.jsonl', duet()), '-o', output, '--fps', '24');
  expect(stderr).toMatch(/its own times, at 10 frames a second.*--resample 24/);
  expect(readColumns(output).time).toEqual([0, 0.1, 0.2]);
});

test('hostile joint names stay text in CSV, each in a column of its own name', async () => {
  const output = join(scratchFolder(), 'a.csv');
  const names = ['=1+1', 'a,&quot;b&quot;', 'a;=1+1', 'time', 'time_2'];
  const cast = await castOf(chainUrdf(...names.map((name): [string] => [name])), '  []');
  await mapRecording(demoRecording(), cast, output, { end: 0 });
  expect(readFileSync(output, 'utf8').split('\n')[0]).toBe(`time,'=1+1,"a,""b""","a;'=1+1",time_3,time_2`);
});
