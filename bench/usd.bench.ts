// How far the points that OpenUSD skins from our files lie from our own skinning.
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { TestContext } from 'vitest';
import { openUntextured, ourSkinning, skinningError, stirredPose, writeTake } from '../test/formats/usd/avatars.js';
import { TOOLS } from '../test/support/needs.js';
import { readUsd } from '../test/support/usd.js';
import { report, sharedOrSkip } from './report.js';

const TIMES = [0, 0.25, 0.5, 0.75, 1];

const characters = sharedOrSkip('data/characters');
if (!existsSync(join(TOOLS, 'bin/usdchecker'))) {
  console.log('  skipped: needs OpenUSD from conda-forge (see .ci/run)');
  process.exit(0);
}
const names = readdirSync(characters, { recursive: true, encoding: 'utf8' }).filter((name) =>
  /\.(glb|vrm)$/.test(name),
);
const folder = mkdtempSync(join(tmpdir(), 'standin-'));
try {
  const takes = [];
  for (const name of names.sort()) {
    const character = await openUntextured(join(characters, name));
    const file = join(folder, `${basename(name)}.usdz`);
    const poseAt = (time: number) => stirredPose(character, time, ['aa', 'blink', 'happy', 'tongueOut']);
    await writeTake(file, character, TIMES, poseAt);
    takes.push({ file, ours: TIMES.map(poseAt).map(await ourSkinning(character)) });
  }
  // The context is only for skipping, which is settled above.
  const stages = await readUsd(
    {} as TestContext,
    takes.map(({ file }) => ({ file, times: TIMES })),
  );
  for (const [index, { samples }] of stages.entries()) {
    const error = Math.max(...samples.map((sample, at) => skinningError(takes[index].ours[at], sample)));
    report(`${basename(names[index])}, furthest point`, error * 1000, 'mm', { atMost: 1 });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
