import { vec3 } from 'gl-matrix';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { poseFigure } from '../../../src/body/figure.js';
import { JOINT } from '../../../src/body/joints.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { loadCast } from '../../../src/stage/cast.js';
import { mapRecording } from '../../../src/batch/map-recording.js';
import { scratchFolder } from '../../support/command.js';
import { judge } from '../../support/judge.js';
import { needShared } from '../../support/needs.js';
import { degreesBetween, perform, walk } from '../../support/retargeting.js';
import { characterOf, plainRig, turn } from '../../support/rigs.js';

const STEPS = walk(120);
const BODIES = STEPS.map(({ body }) => body);

/** The farthest that an ankle goes in the middle of any one stance, and the farthest that it then is from `height`. */
function plantingOf(frames, height) {
  let [slide, hover] = [0, 0];
  ['leftFoot', 'rightFoot'].forEach((foot, side) => {
    let landed;
    frames.forEach(({ at }, frame) => {
      // A foot takes and leaves its hold gradually.
      const isPlanted = STEPS.slice(Math.max(0, frame - 3), frame + 4).every(({ planted }) => planted[side]);
      landed = isPlanted ? (landed ?? at(foot)) : undefined;
      if (!landed) return;
      slide = Math.max(slide, vec3.distance(landed, at(foot)));
      hover = Math.max(hover, Math.abs(at(foot)[2] - height));
    });
  });
  return { slide, hover };
}

const squat = (degrees, pelvis) => {
  const legs = ['left', 'right'].flatMap((side) => [
    [`${side}_hip`, turn('y', -degrees)],
    [`${side}_knee`, turn('y', 2 * degrees)],
    [`${side}_ankle`, turn('y', -degrees)],
  ]);
  return poseFigure(Object.fromEntries(legs), pelvis);
};

test.each([
  ['legs 0.6 times as long', { thigh: 0.264, shin: 0.252, ankle: 0.08 }, 0.003],
  ['high heels', { thigh: 0.44, shin: 0.42, ankle: 0.17 }, 0.003],
  ['short thighs and wide hips', { thigh: 0.3, shin: 0.5, ankle: 0.05, hip: 0.2 }, 0.015],
])('on %s, a planted foot stays put with its sole on the floor, and travel scales', (_build, measures, tolerance) => {
  const frames = perform(characterOf(plainRig(measures)), BODIES);
  const { slide, hover } = plantingOf(frames, measures.ankle);
  expect(slide).toBeLessThan(tolerance);
  expect(hover).toBeLessThan(tolerance);
  // Planted feet set the stride, so the width of the hips and the share of the thigh change it a little.
  const scaled = ((119 / 30) * (measures.thigh + measures.shin)) / 0.86;
  expect(Math.abs(frames[119].at('hips')[0] / scaled - 1)).toBeLessThan(0.07);
});

test('with planting turned off, the same foot slides', () => {
  const frames = perform(characterOf(plainRig({ thigh: 0.3, shin: 0.5, hip: 0.2 })), BODIES, {
    section: { plant: false },
  });
  expect(plantingOf(frames, 0.08).slide).toBeGreaterThan(0.03);
});

test("a source's floor may be a little above or below zero", () => {
  for (const height of [0.88, 1.02]) {
    expect(perform(characterOf(plainRig()), [poseFigure({}, [0, 0, height])])[0].at('leftFoot')[2]).toBeCloseTo(
      0.08,
      6,
    );
  }
});

test.each([false, true])('a jump leaves the floor (tracked: %s)', (tracked) => {
  const heights = Array.from({ length: 40 }, (_, frame) => Math.max(0, 0.4 - 4.9 * ((frame - 25) / 30) ** 2));
  const frames = perform(
    characterOf(plainRig()),
    heights.map((height) => poseFigure({}, [0, 0, 0.94 + height])),
    { tracked },
  );
  expect(frames[25].at('leftFoot')[2]).toBeGreaterThan(0.4);
  expect(frames[39].at('leftFoot')[2]).toBeCloseTo(0.08, 1);
});

test("a tracker's wavering feet stand still and flat", () => {
  const bodies = Array.from({ length: 150 }, (_, frame) => {
    const body = squat(15, [0, 0, 0.91]);
    for (const joint of [JOINT.left_knee, JOINT.left_ankle, JOINT.right_knee, JOINT.right_ankle]) {
      const { position } = body.joints[joint];
      position.forEach(
        (value, axis) => (position[axis] = value + 0.012 * Math.sin(frame * (0.5 + 0.13 * axis) + joint)),
      );
    }
    body.joints[JOINT.left_ankle].rotation = turn('y', 25 + 10 * Math.sin(frame));
    return body;
  });
  const frames = perform(characterOf(plainRig({ thigh: 0.35 })), bodies, { tracked: true }).slice(10);
  for (const { at, rotation } of frames) {
    expect(vec3.distance(at('leftFoot'), frames[0].at('leftFoot'))).toBeLessThan(0.008);
    expect(at('leftFoot')[2]).toBeCloseTo(0.08, 2);
    expect(degreesBetween(rotation('leftFoot'), turn('y', 0))).toBeLessThan(1);
  }
});

test('a squat from a tracker that measures from the hips lowers the hips, and does not lift the feet', () => {
  const bodies = Array.from({ length: 31 }, (_, frame) => squat(2 * frame, [0, 0, 0.94]));
  const frames = perform(characterOf(plainRig()), bodies, { tracked: true });
  for (const { at } of frames) expect(at('leftFoot')[2]).toBeCloseTo(0.08, 1);
  expect(frames[30].at('hips')[2]).toBeLessThan(0.6);
});

test('a Body with every joint in one place gives finite numbers, and does no lasting harm', () => {
  const collapsed = poseFigure();
  for (const { position } of collapsed.joints) vec3.zero(position);
  const frames = perform(characterOf(plainRig()), [collapsed, collapsed, ...Array(90).fill(poseFigure())]);
  expect(frames.every(({ pose }) => pose.translations.every(Number.isFinite))).toBe(true);
  expect(frames.at(-1).at('leftFoot')[2]).toBeCloseTo(0.08, 2);
});

test.for([
  ['cmu_mb_12_01_walk', 'characters/gltf/mixamo-sample-rig.glb', 'glb'],
  ['accad_Male1_B3_Walk', 'characters/vrm/sphere.vrm', 'glb'],
  ['bandai_walk_normal', 'motion/bvh/fair_zup_dab.bvh', 'bvh'],
  ['cmu_daz_cartwheel', 'characters/vrm/cool_loops.vrm', 'bvh'],
])('with plain directions, the judge passes %s on %s as .%s', async ([motion, character, extension], context) => {
  const source = needShared(context, `data/motion/bvh/${motion}.bvh`);
  const output = join(scratchFolder(), `out.${extension}`);
  const mapping = join(scratchFolder(), 'plain.yaml');
  writeFileSync(mapping, 'version: 1\nbody: { solid: false }');
  await mapRecording(
    await openRecording(source),
    await loadCast({ character: needShared(context, `data/${character}`), mapping }),
    output,
  );
  const score = await judge(context, source, output);
  expect(score.limb_mean_deg).toBeLessThan(3);
  expect(score.limb_p95_deg).toBeLessThan(10);
  expect(score.trunk_mean_deg).toBeLessThan(10);
  expect(score.added_slide_cm_per_s).toBeLessThan(1);
  if (/walk/i.test(motion)) expect(score.lean_deg).toBeLessThan(10);
});
