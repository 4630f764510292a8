// What an audience sees, by ../shared/judge/looks.py.
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { loadCast, mapRecording, openRecording } from '../../src/index.js';
import { scratchFolder } from '../support/command.js';
import { scoreWith } from '../support/judge.js';
import { needShared } from '../support/needs.js';

const WALK = 'data/motion/bvh/cmu_mb_12_01_walk.bvh';
const AVATAR = 'data/characters/vrm/cryptovoxels.vrm';

async function looks(
  context: TestContext,
  source: string,
  name: string,
  { clean = false, flags = [] as string[] } = {},
) {
  const output = join(scratchFolder(), 'out.glb');
  const cast = await loadCast({ character: name.includes('/') ? needShared(context, name) : name });
  await mapRecording(await openRecording(needShared(context, source)), cast, output, { clean });
  return scoreWith(context, 'looks.py', output, ...flags);
}

test.for(['stand', 'data/characters/gltf/Fox-reexport.glb', AVATAR])('%s walks on its feet', async (name, context) => {
  const score = await looks(context, WALK, name);
  expect(score.slide_cm_per_s).toBeLessThan(3);
  expect(score.drag_pct).toBeLessThan(10);
  expect(score.sunk_p99_cm).toBeLessThan(1);
  expect(score.airborne_pct).toBeLessThan(3);
});

test('hands touch the body and each other, and do not sink in', async (context) => {
  const score = await looks(context, 'judge/touches.jsonl', AVATAR, { flags: ['--touches'] });
  const worst = (pattern: RegExp) =>
    Math.max(
      ...Object.keys(score)
        .filter((key) => pattern.test(key))
        .map((key) => score[key]),
    );
  expect([worst(/buried/) <= 5, worst(/gap/) <= 2, worst(/gap/) >= 0]).toEqual([true, true, true]);
});

test.for([false, true])("a Kinect's performer has human knees and steady feet (clean: %s)", async (clean, context) => {
  const score = await looks(context, 'data/motion/rosbag/openni_gaurav_user1.bag', AVATAR, { clean });
  expect(score.knee_back_pct).toBeLessThan(1);
  expect(score.pops_pct).toBeLessThan(clean ? 3 : 6);
  expect(score.slide_cm_per_s).toBeLessThan(clean ? 1.5 : 3);
});
