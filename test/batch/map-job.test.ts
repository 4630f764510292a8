import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runJob } from '../../src/batch/job.js';
import { loadCast } from '../../src/stage/cast.js';
import { readColumns, scratchFolder, standin } from '../support/command.js';
import { jsonOf } from '../support/gltf.js';
import { ROOT } from '../support/needs.js';
import { writeScratch } from '../support/performing.js';

// A thread runs JavaScript, so this is the built module.
const { runInThread } = await import(join(ROOT, 'dist/batch/job-runner.js'));

test('a thread writes the bytes that the command does, and passes on progress and faults', async () => {
  const [folder, cast, shares] = [scratchFolder(), await loadCast({ character: 'mannequin' }), [] as number[]];
  const job = { input: 'demo', output: join(folder, 'a.glb'), resample: 5, mapOptions: { mirror: true, start: 1 } };
  const flags = ['--character', 'mannequin', '--resample', '5', '--mirror', '--start', '1'];
  await standin('map', 'demo', '-o', join(folder, 'b.glb'), ...flags);
  await runInThread(job, cast, { onProgress: (share: number) => shares.push(share) });
  expect(readFileSync(job.output).equals(readFileSync(join(folder, 'b.glb')))).toBe(true);
  expect(shares.at(-1)).toBe(1);
  await expect(runInThread({ ...job, input: 'nowhere.bvh' }, cast)).rejects.toMatchObject({ name: 'InputError' });
});

test('a mesh that the mapping hides is not exported', async () => {
  const [folder, whole] = [scratchFolder(), await loadCast()];
  const mapping = writeScratch('m.yaml', `version: 1\nbody: { hide: [${whole.character.surface[0].mesh}] }`);
  const counts = [];
  for (const cast of [whole, await loadCast({ mapping })]) {
    await runJob({ input: 'demo', output: join(folder, 'a.glb'), mapOptions: { end: 0 } }, cast);
    counts.push(jsonOf(readFileSync(join(folder, 'a.glb'))).meshes.length);
  }
  expect(counts[1]).toBeLessThan(counts[0]);
});

test('a job that is cancelled leaves no file', async () => {
  const [folder, stop] = [scratchFolder(), new AbortController()];
  const job = { input: 'demo', output: join(folder, 'a.csv'), resample: 2000 };
  const running = runInThread(job, await loadCast(), { signal: stop.signal, onProgress: () => stop.abort() });
  await expect(running).rejects.toMatchObject({ name: 'AbortError' });
  expect(readdirSync(folder)).toEqual([]);
});

test('a part has the numbers of the whole, with both ends, from time 0', async () => {
  const [folder, cast] = [scratchFolder(), await loadCast()];
  const map = async (name: string, mapOptions = {}) => {
    await runJob({ input: 'demo', output: join(folder, name), resample: 10, mapOptions }, cast);
    return join(folder, name);
  };
  const { time: _, ...whole } = readColumns(await map('whole.csv'));
  const { time, ...part } = readColumns(await map('part.csv', { start: 1.95, end: 2.3 }));
  expect(time).toEqual([0, 0.1, 0.2, 0.3]);
  for (const name in whole) expect(part[name]).toEqual(whole[name].slice(20, 24));
  expect(readColumns(await map('all.csv', { start: 0, end: 1e6 }))).toMatchObject(whole);
  expect(readFileSync(await map('one.bvh', { start: 2, end: 2 }), 'utf8')).toMatch(/Frames: 1\n/);
  const { accessors, animations } = jsonOf(readFileSync(await map('part.glb', { start: 2, end: 3 })));
  expect(accessors[animations[0].samplers[0].input]).toMatchObject({ count: 11, min: [0], max: [1] });
  await expect(map('no.csv', { start: 1000 })).rejects.toThrow(/ends at [\d.]+ s, before the start at 1000 s/);
  await expect(map('no.csv', { start: 2, end: 1 })).rejects.toThrow(/the end, 1 s, is before the start/);
  await expect(map('no.csv', { start: 2.01, end: 2.02 })).rejects.toThrow(/no frame from 2.01 s to 2.02 s/);
});
