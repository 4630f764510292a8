// `map` to CSV streams: ten times the frames take about ten times as long, and hardly more memory.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { report, sharedOrSkip } from './report.js';

const FRAMES = 4000;
const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const REPORT_USAGE = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';

const read = (path: string) => readFileSync(sharedOrSkip(`data/motion/${path}`), 'utf8').trim();
const repeated = (items: string[], count: number) =>
  Array.from({ length: count }, (_, index) => items[index % items.length]);

const [hierarchy, motion] = read('bvh/cmu_mb_12_01_walk.bvh').split(/Frames:\s*\d+\s+/);
const [frameTime, ...poses] = motion.split(/[\r\n]+/);
const rows = read('kinect/v2_msr_laban_Ges01_wavehand.csv').split('\n');
const bodies = (
  JSON.parse(read('kinect/v2_kinectron_recorded_skeleton.json')) as { joints: Record<string, number>[] }[]
).map(({ joints }) => JSON.stringify(joints.map(({ cameraX, cameraY, cameraZ }) => [cameraX, cameraY, cameraZ])));

const FORMATS: Record<string, (count: number) => string> = {
  table: (count) =>
    repeated(rows, count)
      .map((row, index) => row.replace(/^\d+/, String(333_333 * index)))
      .join('\n'),
  JSON: (count) => `[${repeated(bodies, count).join()}]`,
  BVH: (count) => `${hierarchy}Frames: ${count}\n${frameTime}\n${repeated(poses, count).join('\n')}\n`,
};

const folder = mkdtempSync(join(tmpdir(), 'standin-'));

/** The whole command's processor time, which other work on the machine disturbs least, and its peak memory. */
function map(text: string, ...flags: string[]) {
  const input = join(folder, 'take');
  writeFileSync(input, text);
  const args = ['--import', REPORT_USAGE, MAIN, 'map', input, '-o', join(folder, 'take.csv'), ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  const usage = JSON.parse(stdout) as NodeJS.ResourceUsage;
  return { seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, mebibytes: usage.maxRSS / 1024 };
}

try {
  for (const [format, write] of Object.entries(FORMATS)) {
    const [short, long] = [FRAMES, 10 * FRAMES].map((count) => map(write(count)));
    report(`${format}: time for ${10 * FRAMES} frames over ${FRAMES}`, long.seconds / short.seconds, '×', {
      atMost: 12,
    });
    report(`${format}: peak memory, likewise`, long.mebibytes / short.mebibytes, '×', { atMost: 1.5 });
    report(`${format}: peak memory`, long.mebibytes, 'MiB');
    report(`${format}: speed, without start-up`, (9 * FRAMES) / (long.seconds - short.seconds), 'frames a second');
    const [shortClean, longClean] = [FRAMES, 10 * FRAMES].map((count) => map(write(count), '--clean'));
    report(`${format}: time with --clean over without`, longClean.seconds / long.seconds, '×', { atMost: 5 });
    report(`${format}: peak memory with --clean, long over short`, longClean.mebibytes / shortClean.mebibytes, '×', {
      atMost: 1.5,
    });
  }
} finally {
  rmSync(folder, { recursive: true });
}
