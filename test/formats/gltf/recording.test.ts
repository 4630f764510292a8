import { readFileSync } from 'node:fs';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { JOINT } from '../../../src/body/joints.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { readRigged } from '../../../src/formats/gltf/character.js';
import { createClip, readChannels } from '../../../src/formats/gltf/clip.js';
import { openGlbWriter } from '../../../src/formats/gltf/glb-writer.js';
import { readAsset } from '../../../src/formats/gltf/read-asset.js';
import { openGltfRecording } from '../../../src/formats/gltf/recording.js';
import { openVrmaWriter } from '../../../src/formats/gltf/vrma-writer.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import {
  bentPose,
  editGlb,
  jsonOf,
  largestGap,
  loadInThree,
  mannequin,
  mannequinVrm,
  readGlb,
  validatorErrors,
  writeMotion,
} from '../../support/gltf.js';
import { needShared } from '../../support/needs.js';

const open = (bytes, options = {}) => openGltfRecording(memorySource('take.glb', bytes), 'take.glb', options);

async function framesOf(recording, from = 0) {
  const frames = [];
  for await (const frame of recording.frames(from)) frames.push(frame);
  return frames;
}

/** The mannequin with animations of its left arm, each given as its name, times, values and interpolation. */
function animated(...animations) {
  return editGlb(mannequin.looks.glb, (json, builder) => {
    for (const [name, times, values, interpolation] of animations) {
      const input = builder.addAccessor(Float32Array.from(times), 'SCALAR', { bounds: true });
      const output = builder.addAccessor(Float32Array.from(values.flat()), 'VEC4');
      const target = { node: mannequin.declaredBones.leftUpperArm, path: 'rotation' };
      json.animations.push({ name, samplers: [{ input, output, interpolation }], channels: [{ sampler: 0, target }] });
    }
  });
}
const [LEVEL, RAISED, FORWARD] = [
  [0, 0, 0, 1],
  [0, 0, 0.6, 0.8],
  [0, -0.6, 0, 0.8],
];

async function expectToPlayAsThreeDoes(bytes) {
  const { asset, document, tree } = await readRigged(
    await readAsset(memorySource('a.glb', bytes), 'a.glb', () => {}),
    'a.glb',
  );
  const clip = createClip(asset.json, tree, readChannels(asset.json, document, 0, tree, 'a.glb'), 30, 'a.glb');
  const { gltf, play, placeOf } = await loadInThree(bytes);
  const start = Math.min(...gltf.animations[0].tracks.map(({ times }) => times[0]));
  for (const { time, pose } of clip.keys()) {
    play(start + time, gltf.animations[0]);
    const { positions } = forwardKinematics(createWorldPose(tree.rig), tree.rig, pose);
    expect(
      largestGap(
        positions.flatMap(([x, y, z]) => [y, z, x]),
        tree.gltfNodes.flatMap(placeOf),
      ),
    ).toBeLessThan(1e-4);
  }
  return clip;
}

test.for([
  ['LINEAR', [LEVEL, RAISED, FORWARD.map((value) => -value)]],
  ['STEP', [LEVEL, RAISED, FORWARD]],
  ['CUBICSPLINE', [LEVEL, RAISED, FORWARD].flatMap((value) => [[0.3, 0, -0.2, 0], value, [0, 0.5, 0.1, 0]])],
])('sparse %s keys are filled in as three.js plays them', async ([interpolation, values]) => {
  const clip = await expectToPlayAsThreeDoes(animated(['wave', [0.5, 1, 2], values, interpolation]));
  expect([clip.frameCount, clip.duration]).toEqual([46, 1.5]);
});

test.for(['gltf/CesiumMan.glb', 'gltf/rigify-human-addon-animations.glb', 'vrm/vroid_skeleton_original_02.vrma'])(
  '%s plays as in three.js',
  async (name, context) => {
    await expectToPlayAsThreeDoes(new Uint8Array(readFileSync(needShared(context, `data/characters/${name}`))));
  },
);

test.for([
  ['.glb', openGlbWriter, () => mannequin],
  ['.vrma', openVrmaWriter, () => mannequin],
  ['.vrma made on a VRM 0.x', openVrmaWriter, () => readGlb(mannequinVrm(0))],
])('writing a %s and reading it back keeps the frames, the pose and the face', async ([, writer, load]) => {
  const character = await load();
  const { rig, declaredBones: bones } = character;
  const rotations = Object.values(bones);
  const poses = [0, 1, 2, 3].map((seed) => bentPose(rig, seed, seed === 0 ? [] : rotations));
  poses[2].expressions.set('eyeBlinkLeft', 0.5);
  const bytes = await writeMotion(writer, character, poses, { rotations });
  expect(await validatorErrors(bytes)).toEqual([]);
  const recording = await open(bytes);
  const frames = await framesOf(recording);
  expect(
    largestGap(
      frames.map(({ time }) => time),
      [0, 0.1, 0.2, 0.3],
    ),
  ).toBeLessThan(1e-6);
  expect(frames.map(({ bodies }) => bodies[0].expressions.get('eyeBlinkLeft') ?? 0)).toEqual([0, 0, 0.5, 0]);
  const parts = {
    left_wrist: 'leftHand',
    right_elbow: 'rightLowerArm',
    right_ankle: 'rightFoot',
    left_index_3: 'leftIndexDistal',
  };
  frames.forEach(({ bodies: [{ joints }] }, frame) => {
    const { positions } = forwardKinematics(createWorldPose(rig), rig, poses[frame]);
    // The reader chooses the heading and the origin, so compare heights and distances.
    const shapeOf = (places) => places.flatMap((a) => [a[2] - places[0][2], ...places.map((b) => vec3.distance(a, b))]);
    const read = shapeOf(Object.keys(parts).map((joint) => joints[JOINT[joint]].position));
    expect(largestGap(read, shapeOf(Object.values(parts).map((bone) => positions[bones[bone]])))).toBeLessThan(1e-4);
  });
  expect(await framesOf(recording, 0.15)).toHaveLength(2);
});

test('of several animations in a VRM animation, the first plays', async () => {
  const poses = [1, 2, 3].map((seed) => bentPose(mannequin.rig, seed));
  const bytes = editGlb(await writeMotion(openVrmaWriter, mannequin, poses), (json) => {
    json.animations = ['first', 'second'].map((name) => ({ ...json.animations[0], name }));
  });
  expect((await open(bytes)).assumed.animation).toBe('first');
  expect((await open(bytes, { animation: 'second' })).assumed.animation).toBe('second');
});

test('a VRM animation has the bones that VRM requires, even from a skeleton without a head', async () => {
  const { head, neck, spine, ...declaredBones } = mannequin.declaredBones;
  expect([head, neck, spine]).not.toContain(undefined);
  const bytes = await writeMotion(openVrmaWriter, { ...mannequin, declaredBones }, [bentPose(mannequin.rig, 1)]);
  const { humanBones } = jsonOf(bytes).extensions.VRMC_vrm_animation.humanoid;
  expect(Object.keys(humanBones)).toEqual(expect.arrayContaining(['hips', 'spine', 'head']));
});

test('a VRM animation of a robot is refused, with the way to get one', async () => {
  await expect(writeMotion(openVrmaWriter, await openCharacter('stand'), [])).rejects.toThrow(/--character mannequin/);
});

test('the last animation that is more than a pose plays, unless another is named', async () => {
  const moving = [
    [0, 0.1, 0.2],
    [LEVEL, RAISED, LEVEL],
  ];
  const bytes = animated(['first', ...moving], ['second', ...moving], ['T-pose', [0], [LEVEL]]);
  const chosen = async (animation) => (await open(bytes, { animation })).assumed.animation;
  expect(await Promise.all([undefined, 'first', '2'].map(chosen))).toEqual(['second', 'first', 'T-pose']);
  expect((await open(bytes)).warnings).toEqual([expect.stringContaining('--animation')]);
  await expect(chosen('secnod')).rejects.toThrow(/Did you mean "second"/);
});

test.for([
  ['no animation', [], /holds no animation/],
  ['too few values', [['a', [0, 1], [LEVEL]]], /channels\[0\]: its times and values differ/],
  ['times that fall', [['a', [1, 0], [LEVEL, RAISED]]], /run backwards/],
  ['a value that is no number', [['a', [0], [[NaN, 0, 0, 1]]]], /not a number/],
  ['a key after a billion seconds', [['a', [0, 1e9], [LEVEL, RAISED]]], /limit/],
])('a file with %s is refused', async ([, animations, message]) => {
  await expect(open(animated(...(animations as unknown[])))).rejects.toThrow(message);
});

test.for([
  'vrm/test.vrma',
  'vrm/vroid_skeleton_original_02.vrma',
  'gltf/CesiumMan.glb',
  'gltf/CesiumMan-named-reexport.glb',
])('%s opens upright, with the right sides', async (name, context) => {
  const recording = await openRecording(needShared(context, `data/characters/${name}`));
  const frames = await framesOf(recording);
  expect(frames).toHaveLength(recording.frameCount);
  const place = (joint) => frames[0].bodies[0].joints[JOINT[joint]].position;
  expect(place('left_shoulder')[2] - place('left_ankle')[2]).toBeGreaterThan(0.7);
  expect(place('left_hip')[1]).toBeGreaterThan(place('right_hip')[1]);
});

test("a VRM animation's expressions reach the Body", async (context) => {
  const frames = await framesOf(await openRecording(needShared(context, 'data/characters/vrm/test.vrma')));
  expect(Math.max(...frames.map(({ bodies }) => bodies[0].expressions.get('happy') ?? 0))).toBeCloseTo(1);
});

test('a fox is refused as not human', async (context) => {
  await expect(openRecording(needShared(context, 'data/characters/gltf/Fox-reexport.glb'))).rejects.toThrow(
    /not human/,
  );
});
