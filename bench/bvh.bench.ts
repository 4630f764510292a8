import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { report, sharedOrSkip } from './report.js';

// The built code, since tsx's own transform slows calls between modules.
const { fileSource } = await import('../dist/formats/bytes.js');
const { openBvhClip } = await import('../dist/formats/bvh/clip.js');
const { openRecording } = await import('../dist/formats/open-recording.js');

/** The least processor time of each piece of work. Each runs in a block, so that none pays for another's garbage. */
async function race(...works: (() => unknown)[]) {
  const least = works.map(() => Infinity);
  for (const [index, work] of works.entries()) {
    globalThis.gc?.();
    for (let run = 0; run < 25; run++) {
      const start = process.cpuUsage();
      await work();
      const { user, system } = process.cpuUsage(start);
      least[index] = Math.min(least[index], (user + system) / 1000);
    }
  }
  return least;
}

async function drain(items: AsyncIterable<unknown>) {
  for await (const _ of items);
}

const paths = ['cmu_mb_05_20_dance', 'cmu_daz_05_20_dance', 'mocopi_jump'].map((name) =>
  sharedOrSkip(`data/motion/bvh/${name}.bvh`),
);
for (const path of paths) {
  const [three, poses, bodies] = await race(
    () => new BVHLoader().parse(readFileSync(path, 'utf8')),
    async () => drain((await openBvhClip(await fileSource(path))).keys()),
    async () => drain((await openRecording(path)).frames()),
  );
  report(`${basename(path)}, BVHLoader`, three, 'ms');
  report('  to local rotations, as BVHLoader does', three / poses, 'times as fast', { atLeast: 3 });
  report('  on to recognised Bodies', three / bodies, 'times as fast', { atLeast: 3 });
}

const folder = mkdtempSync(join(tmpdir(), 'standin-'));
const [hierarchy, rows] = readFileSync(paths[0], 'utf8').split(/(?<=Frame Time.*\r?\n)/);
const command = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const meter = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';
const [short, long] = [5, 50].map((repeats) => {
  const input = join(folder, 'long.bvh');
  writeFileSync(
    input,
    hierarchy.replace(/(?<=Frames:\s*)\d+/, (count) => `${Number(count) * repeats}`) + rows.repeat(repeats),
  );
  const args = ['--import', meter, command, 'map', input, '-o', join(folder, 'out.csv')];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' }));
});
rmSync(folder, { recursive: true });
report('map to CSV, ten times the frames: time', long.userCPUTime / short.userCPUTime, 'times', { atMost: 11 });
report('map to CSV, ten times the frames: memory', long.maxRSS / short.maxRSS, 'times', { atMost: 1.5 });
