// What an audience sees, by ../shared/judge/looks.py.
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { expect, test, type TestContext } from 'vitest';
import { loadCast, mapRecording, openRecording } from '../../src/index.js';
import { angleBetween, UP } from '../../src/math/vectors.js';
import { Pipeline } from '../../src/pipeline/pipeline.js';
import { loadCast as loadCastToPerform } from '../../src/stage/cast.js';
import { scratchFolder } from '../support/command.js';
import { scoreWith } from '../support/judge.js';
import { needShared } from '../support/needs.js';
import { framesOf, person, readFrames, turn } from '../support/performing.js';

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
  await mapRecording(await openRecording(needShared(context, source)), cast, output, {
    clean,
    end: flags.length > 0 ? undefined : 8,
  });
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

test('in a crawl, from a clip that never stands, the body rests on the floor and the knees stay out of it', async (context) => {
  const score = await looks(context, 'samples/bvh/accad_Male1_A11_CrawlForward.bvh', AVATAR);
  expect([score.airborne_pct, score.sunk_p99_cm < 2]).toEqual([0, true]);
});

test("a foot that glitches through a clip's floor does not toss the hips", async () => {
  const frames = framesOf(1, 120, (time) => [
    person({ left_ankle: turn([0, 1, 0], Math.abs(time - 0.5) < 0.01 ? 1.5 : 0) }),
  ]);
  const pipeline = new Pipeline(await loadCastToPerform({ character: 'mannequin' }), { kind: 'clip' });
  const poses = frames.map((frame) => [...pipeline.process(frame)[0].pose.translations]);
  const steps = poses.slice(1).flatMap((pose, at) => pose.map((value, index) => Math.abs(value - poses[at][index])));
  expect(steps.reduce((most, step) => Math.max(most, step))).toBeLessThan(0.005);
});

test.for(['accad_Male1_B3_Walk', 'cmu_mb_05_20_dance'])(
  'a robot with no sideways joints stays upright in %s',
  async (clip, context) => {
    const character = needShared(
      context,
      'data/characters/urdf/example-robot-data/robots/solo_description/robots/solo.urdf',
    );
    const pipeline = new Pipeline(await loadCastToPerform({ character }), { kind: 'clip' });
    const frames = await readFrames(needShared(context, `data/motion/bvh/${clip}.bvh`));
    const tilts = frames.map((frame) =>
      angleBetween(vec3.transformQuat([], UP, pipeline.process(frame)[0].pose.rootRotation), UP),
    );
    expect(Math.max(...tilts)).toBeLessThan(clip.includes('Walk') ? 0.25 : 0.8);
  },
);
