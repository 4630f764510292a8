// A folder of clips onto G1, from BVH to .npz: two jobs against one, a whole frame against the solver's, and memory.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Frame } from '../src/body/body.js';
import { report, sharedOrSkip } from './report.js';

const FRAMES = Number(process.env.BENCH_FRAMES ?? 100_000);
const REPORT_USAGE = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
const CLIPS = ['cmu_mb_05_20_dance', 'cmu_mb_12_01_walk', 'cmu_daz_cartwheel', 'cmu_max_jumping_jacks'].map((name) =>
  sharedOrSkip(`data/motion/bvh/${name}.bvh`),
);
const robot = sharedOrSkip('samples/g1/g1.urdf');
const built = (path: string) => fileURLToPath(new URL(`../dist/${path}`, import.meta.url));
// The built code, as in the command: the loader of this script slows what it compiles.
const { openRecording } = await import(built('formats/open-recording.js'));
const { Pipeline } = await import(built('pipeline/pipeline.js'));
const { loadCast } = await import(built('stage/cast.js'));

const takes: Frame[][] = [];
for (const clip of CLIPS) {
  takes.push([]);
  for await (const frame of (await openRecording(clip)).frames()) takes.at(-1)!.push(frame);
}
const rounds = Math.ceil(FRAMES / takes.flat().length);
const frames = rounds * takes.flat().length;

const cast = await loadCast({ character: robot });
function solve(times: number) {
  const began = performance.now();
  for (const take of Array<Frame[][]>(times).fill(takes).flat()) {
    const pipeline = new Pipeline(cast, { kind: 'clip' });
    for (const frame of take) pipeline.process(frame);
  }
  return (performance.now() - began) / times / takes.flat().length;
}
solve(2);
const solverFrame = solve(Math.ceil(rounds / 5));

const folder = mkdtempSync(join(tmpdir(), 'standin-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/** The whole command, start-up included: milliseconds, and its peak memory. */
function map(times: number, ...flags: string[]) {
  const [inputs, outputs] = [mkdtempSync(join(folder, 'in')), join(folder, 'out')];
  for (let round = 0; round < times; round++) {
    mkdirSync(join(inputs, `${round}`));
    CLIPS.forEach((clip, index) => symlinkSync(clip, join(inputs, `${round}`, `${index}.bvh`)));
  }
  const command = [built('cli/main.js'), 'map', inputs, '--character', robot, '-o', outputs, '--format', 'npz'];
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, ...command, ...flags]);
  const time = performance.now() - began;
  if (status !== 0) throw new Error(String(stderr));
  rmSync(outputs, { recursive: true });
  return { time, mebibytes: Number(String(stdout)) / 1024 };
}

const [one, two] = ['1', '2'].map((jobs) => map(rounds, '--jobs', jobs));
const few = map(Math.ceil(rounds / 4), '--jobs', '2');
const measured = map(rounds, '--jobs', '2', '--report', join(folder, 'report.csv'));
report(`${frames} frames in ${rounds * CLIPS.length} clips, one job`, (1000 * frames) / one.time, 'frames a second');
report('two jobs over one', one.time / two.time, '×', { atLeast: 1.7 });
report("a frame from file to file over the solver's, from Body to Pose", one.time / frames / solverFrame, '×', {
  atMost: 2,
});
report('time with --report over without', measured.time / two.time, '×');
report('peak memory, two jobs', two.mebibytes, 'MiB');
report('peak memory over that for a quarter of the clips', two.mebibytes / few.mebibytes, '×', { atMost: 1.25 });
