// How long the command takes to start, beside Node alone, and a character to load with its shapes.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { median } from '../src/math/scalars.js';
import { loadCast, scratchFile } from './judge.js';
import { report, sharedOrSkip } from './report.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

async function secondsFor(work: () => unknown) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

async function startOf(...args: string[]) {
  const runs: number[] = [];
  while (runs.length < 7) runs.push(await secondsFor(() => execFileSync(process.execPath, args, { stdio: 'ignore' })));
  return median(runs);
}

const bare = await startOf('-e', '');
const bvh = sharedOrSkip('data/motion/bvh/neuron_2frames.bvh');
for (const [what, args] of Object.entries({
  '--version': ['--version'],
  'map, two frames of BVH': ['map', bvh, '-o', scratchFile('csv')],
})) {
  const seconds = await startOf(MAIN, ...args);
  report(`${what}, ${seconds.toFixed(2)} s, over Node alone`, seconds / bare, '×');
}
for (const file of [
  'data/characters/gltf/rpm-brunette-t.glb',
  'samples/characters/KayKit-Knight.glb',
  'samples/g1/g1.urdf',
])
  report(`${file}, read, fitted and mapped`, await secondsFor(() => loadCast({ character: sharedOrSkip(file) })), 's');
