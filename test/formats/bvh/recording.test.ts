import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { expect, test } from 'vitest';
import { JOINT } from '../../../src/body/joints.js';
import { InputError } from '../../../src/errors.js';
import { RowScanner } from '../../../src/formats/bvh/rows.js';
import { angleBetween } from '../../../src/math/vectors.js';
import { needSharedFiles } from '../../support/needs.js';
import { plainRig, poseOf, turn, worldOf } from '../../support/rigs.js';
import { bvhText, readBvh } from './text.js';

const rig = plainRig();
const POSES = Array.from({ length: 5 }, (_, frame) =>
  poseOf(rig, {
    LeftArm: quat.multiply([0, 0, 0, 1], turn('x', -20 * frame), turn('z', -35)),
    LeftForeArm: turn('z', -15 * frame),
    RightLeg: turn('y', 10 * frame),
  }),
);
const TEXT = bvhText(rig, POSES);
const [HEAD, MOTION] = TEXT.split(/(?<=Frame Time.*\n)/);
const ROWS = MOTION.trim().split('\n');
const FIRST_LINE = HEAD.split('\n').length;
const withRow = (index, row) => `${HEAD}${ROWS.with(index, row).join('\n')}\n`;

function expectTheMotion(frames) {
  expect(frames.map(({ time }) => time)).toEqual(POSES.map((_, frame) => frame * 0.04));
  frames.forEach(({ bodies: [{ joints }] }, frame) => {
    const { positions } = worldOf(rig, POSES[frame]);
    expect(vec3.distance(joints[JOINT.left_wrist].position, positions[rig.names.indexOf('LeftHand')])).toBeLessThan(
      1e-6,
    );
    expect(vec3.distance(joints[JOINT.right_toe].position, positions[rig.names.indexOf('RightToeBase')])).toBeLessThan(
      1e-6,
    );
  });
}

test.each([
  ['ZXY', TEXT],
  ['ZYX', bvhText(rig, POSES, { orderOf: () => 'ZYX' })],
  ['an order for each joint', bvhText(rig, POSES, { orderOf: (node) => ['XYZ', 'YZX', 'XZY', 'YXZ'][node % 4] })],
  ['positions that replace the offsets', bvhText(rig, POSES, { positions: 'replace' })],
  ['positions that add to the offsets', bvhText(rig, POSES, { positions: 'add' })],
  ['positions and no offsets', bvhText(rig, POSES, { positions: 'replace' }).replace(/OFFSET.*/g, 'OFFSET 0 0 0')],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR', TEXT.replaceAll('\n', '\r')],
  ['CR in its rows alone', HEAD + MOTION.replaceAll('\n', '\r')],
  ['a byte-order mark', `\ufeff${TEXT}`],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['gzip', gzipSync(TEXT)],
  ['decimal commas', TEXT.replaceAll('.', ',')],
  ['semicolons and decimal commas', TEXT.replaceAll('.', ',').replaceAll(' ', ';')],
  ['commas between its numbers', HEAD + MOTION.replaceAll(' ', ',')],
  ['exponents', HEAD + MOTION.replace(/\S+/g, (number) => Number(number).toExponential(8))],
  ['a title and empty rows', `Take 3, the root of it\n\n${TEXT.replaceAll('\n', '\n \t\n')}\x1a`],
  ['lower case', TEXT.toLowerCase()],
  ['upper case', TEXT.toUpperCase()],
  ['braces beside the names', TEXT.replaceAll('\n{', ' {')],
  ['frames wrapped over lines', HEAD + MOTION.replace(/((?:\S+ ){40})/g, '$1\n')],
  ['no last line end', TEXT.trimEnd()],
])('a file with %s gives the same motion', async (_form, content) => {
  const { recording, frames } = await readBvh(content);
  expectTheMotion(frames);
  expect(recording).toMatchObject({ frameCount: 5, duration: 0.16, warnings: [] });
});

test.each([2, 900])('a header that says %i frames gives a warning, and all rows are read', async (count) => {
  const { recording, frames } = await readBvh(TEXT.replace('Frames: 5', `Frames: ${count}`));
  expectTheMotion(frames);
  expect(recording.warnings).toEqual([`take.bvh: its header says ${count} frames, but it has 5; all are read.`]);
});

test('a file that is cut short plays up to the cut, with a warning', async () => {
  const { recording, frames } = await readBvh(TEXT.slice(0, -200));
  expect([frames.length, recording.frameCount]).toEqual([4, 4]);
  expect(recording.warnings[0]).toMatch(/cut short/);
});

test('a file that is cut inside its last number loses that frame, and one that only lacks a line end does not', async () => {
  const text = TEXT.replace(/ \S+\n(?=[-\d]|$)/g, (end) => (end.includes('0.04') ? end : ' 12.250\n'));
  const [whole, cut] = [await readBvh(text.trimEnd()), await readBvh(text.slice(0, -6))];
  expect([whole.frames.length, whole.recording.warnings]).toEqual([5, []]);
  expect([cut.frames.length, cut.recording.warnings]).toEqual([4, [expect.stringMatching(/cut short/)]]);
});

test('a file with no Frame Time runs at the rate that is given', async () => {
  const { recording, frames } = await readBvh(TEXT.replace('0.04', '0'), { fps: 25 });
  expectTheMotion(frames);
  expect(recording.warnings[0]).toMatch(/no valid Frame Time/);
});

test.each(['0', 'nan', '-1.#IND'])('a row of %s is lost tracking', async (word) => {
  const { frames } = await readBvh(withRow(2, ROWS[2].replace(/\S+/g, word)));
  expect(frames.map(({ bodies }) => bodies.length)).toEqual([1, 1, 0, 1, 1]);
});

test('a long file can be read from any time, and more than once', async () => {
  const { recording, frames } = await readBvh(HEAD + MOTION.repeat(200));
  const late = [];
  for await (const frame of recording.frames(39.79)) late.push(frame);
  expect(frames).toHaveLength(1000);
  expect(late).toEqual(frames.slice(995));
});

test.each([
  [
    'a word among the numbers',
    withRow(2, ROWS[2].replace(/\S+$/, '1.2x')),
    `line ${FIRST_LINE + 2}: "1.2x" is not a number`,
  ],
  ['a short row', withRow(1, '1 2 3'), `line ${FIRST_LINE + 1}: this frame has 3 numbers, but the hierarchy has 156`],
  ['every row too long', HEAD + MOTION.replaceAll('\n', ' 0\n'), `line ${FIRST_LINE}: this frame has 157 numbers`],
  ['no rows', HEAD, 'no whole frame of motion'],
  ['nothing but lost frames', HEAD + MOTION.replace(/\S+/g, 'NaN'), 'tracking is lost in every frame'],
  ['half a hierarchy', HEAD.slice(0, HEAD.indexOf('JOINT Neck')), 'ends in the middle of its hierarchy'],
  ['a missing brace', TEXT.replace('}\n', ''), 'has no closing "}"'],
  ['a short offset', TEXT.replace(/OFFSET \S+/, 'OFFSET'), 'line 4: the OFFSET of "Hips" is not three numbers'],
  ['an unknown channel', TEXT.replace('Xposition', 'Wposition'), 'line 5: "Wposition" is not a channel'],
  ['endless nesting', `HIERARCHY\nROOT a {\n${'JOINT b {\n'.repeat(300)}`, 'nested deeper than the limit'],
  [
    'one bone',
    'HIERARCHY\nROOT a {\nCHANNELS 1 Xrotation\n}\nMOTION\nFrames: 1\nFrame Time: 1\n5\n',
    'its skeleton is not human',
  ],
])('a file with %s is refused with the cause', async (_fault, content, message) => {
  await expect(readBvh(content)).rejects.toThrow(message);
});

test('any number is read as the language reads it', () => {
  const scanner = new RowScanner(1);
  fc.assert(
    fc.property(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.nat(25), (value, decimals) => {
      for (const word of [value.toFixed(decimals), String(value)]) {
        expect(scanner.scan(word)).toBe(1);
        expect(Math.abs(scanner.values[0] - Number(word))).toBeLessThanOrEqual(Math.abs(Number(word)) * 2e-15);
      }
    }),
  );
});

test('damage anywhere gives finite motion or a clear error', async () => {
  const filler = fc.constantFrom(
    '',
    '{',
    '}',
    '\n',
    ' ',
    '-',
    '0',
    '1e308',
    '\0',
    'MOTION\n',
    '\nROOT x\n',
    '\nEnd Site\n',
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(TEXT.length), fc.nat(60), filler, async (at, length, text) => {
      const result = await readBvh(TEXT.slice(0, at) + text + TEXT.slice(at + length)).catch((error) => error);
      if (result instanceof Error) return result instanceof InputError;
      const joints = result.frames.flatMap(({ bodies }) => bodies.flatMap((body) => body.joints));
      expect(joints.flatMap(({ position, rotation }) => [...position, ...rotation]).every(Number.isFinite)).toBe(true);
    }),
    { numRuns: 200 },
  );
});

test("every real file opens upright, with its sides right, and with three.js's elbow and knee angles", async (context) => {
  const bend = ([a, b, c]) => angleBetween(vec3.subtract([0, 0, 0], b, a), vec3.subtract([0, 0, 0], c, b));
  for (const path of needSharedFiles(context, 'data/motion/bvh', /\.bvh$/)) {
    const { frames } = await readBvh(readFileSync(path));
    const { joints } = frames[Math.min(frames.length - 1, 8)].bodies[0];
    if (!/Lie/.test(path))
      expect(joints[JOINT.head].position[2] - joints[JOINT.pelvis].position[2], path).toBeGreaterThan(0.3);
    expect(joints[JOINT.left_hip].position[1], path).toBeGreaterThan(joints[JOINT.right_hip].position[1]);

    // One frame, whose joints have names that three.js cannot play.
    if (frames.length === 1) continue;
    const { skeleton, clip } = new BVHLoader().parse(readFileSync(path, 'utf8').replaceAll('mixamorig:', ''));
    // three.js always adds position channels to the offsets, which these files do not mean.
    for (const { name, values } of clip.tracks.filter(({ name }) => name.endsWith('.position'))) {
      const offset = skeleton.getBoneByName(name.replace('.position', '')).position.toArray();
      if (vec3.distance(values, offset) > 1e-3) values.forEach((value, at) => (values[at] = value - offset[at % 3]));
    }
    const mixer = new AnimationMixer(skeleton.bones[0]);
    Object.assign(mixer.clipAction(clip).setLoop(LoopOnce, 1).play(), { clampWhenFinished: true });
    const middles = {
      left_shoulder: /^(.*_)?(LeftForeArm|LeftElbow|LeftLowArm|lForeArm|LowerArm_L|l_low_arm)$/,
      right_shoulder: /^(.*_)?(RightForeArm|RightElbow|RightLowArm|rForeArm|LowerArm_R|r_low_arm)$/,
      left_hip: /^(.*_)?(LeftLeg|LeftKnee|LeftLowLeg|lShin|LowerLeg_L|l_low_leg)$/,
      right_hip: /^(.*_)?(RightLeg|RightKnee|RightLowLeg|rShin|LowerLeg_R|r_low_leg)$/,
    };
    for (const { time, bodies } of frames.slice(0, -1)) {
      mixer.setTime(time);
      for (const [first, pattern] of Object.entries(middles)) {
        const middle = skeleton.bones.find(({ name }) => pattern.test(name));
        const theirs = [middle.parent, middle, middle.children[0]].map((bone) =>
          bone.getWorldPosition(new Vector3()).toArray(),
        );
        const ours = bodies[0].joints.slice(JOINT[first]).map(({ position }) => position);
        if (Math.abs(bend(ours) - bend(theirs)) > 1e-3)
          expect.fail(`${path} at ${time} s: ${bend(ours)} is not ${bend(theirs)}`);
      }
    }
  }
});
