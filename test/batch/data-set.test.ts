import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nameOutputs } from '../../src/batch/data-set/files.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import { scratchFolder, standin } from '../support/command.js';
import { bendingRightElbow, framesOf, writeScratch } from '../support/performing.js';

function dataSet() {
  const folder = scratchFolder();
  for (const [index, name] of ['a/1.jsonl', 'a/1.txt', 'a/2.jsonl', 'b/1.jsonl', 'b/2.jsonl'].entries()) {
    mkdirSync(join(folder, name[0]), { recursive: true });
    const frames = framesOf(0.5, 10, (time) => [bendingRightElbow(index / 3 + time)]);
    writeScratch(name, frames.map((frame) => JSON.stringify(toSkeletonMessage(frame))).join('\n'), folder);
  }
  return folder;
}

const filesIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'base64')]),
  );

test('one job, two jobs and two shards write the same tree, and a rerun does only what is left', async () => {
  const [takes, one, two, shards] = [dataSet(), scratchFolder(), scratchFolder(), scratchFolder()];
  const map = (output: string, ...flags: string[]) => standin('map', takes, '-o', output, '--format', 'npz', ...flags);
  await Promise.all([map(one, '--jobs', '1'), map(two, '--jobs', '2'), map(shards, '--shard', '1/2', '--jobs', '1')]);
  expect(Object.keys(filesIn(shards)).sort()).toEqual(['a/1.npz', 'a/1_2.npz', 'b/1.npz']);
  await map(shards, '--shard', '2/2', '--jobs', '1');
  expect([filesIn(two), filesIn(shards)]).toEqual([filesIn(one), filesIn(one)]);

  rmSync(join(two, 'a/1_2.npz'));
  utimesSync(join(two, 'b/2.npz'), 0, 0);
  const { code, stderr } = await map(two, '--skip-existing', '--jobs', '1');
  expect([code, stderr.match(/\w+\/\w+\.npz|Skipped \d/g)]).toEqual([0, ['a/1_2.npz', 'b/2.npz', 'Skipped 3']]);
  expect(filesIn(two)).toEqual(filesIn(one));
  expect((await map(two, '--shard', '0/2')).stderr).toMatch(/from 1 to N/);
});

test('a fault of every file is said once', async () => {
  const takes = dataSet();
  const { code, stderr } = await standin('map', takes, '-o', scratchFolder(), '--format', 'vrma', '--jobs', '1');
  expect([code, ...stderr.replaceAll(`${takes}/`, '').trim().split('\n')]).toEqual([
    1,
    expect.stringMatching(/^error: .*1.vrma/),
    'error: as for a/1.jsonl, so for 4 more: a/1.txt, a/2.jsonl, b/1.jsonl, b/2.jsonl.',
  ]);
});

test("a number is never given that is another input's name", () => {
  const inputs = ['walk.bvh', 'Walk.csv', 'walk_2.bvh'].map((place) => ({ path: place, place, found: true }));
  expect(nameOutputs(inputs, '.', 'glb').map(({ outputs }) => outputs)).toEqual([
    ['walk.glb', 'walk_3.glb'],
    ['walk_2.glb'],
  ]);
});
