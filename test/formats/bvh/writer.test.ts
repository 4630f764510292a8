import fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { AnimationMixer, Vector3 } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { expect, test } from 'vitest';
import { readBvhCharacter } from '../../../src/formats/bvh/character.js';
import { openBvhClip } from '../../../src/formats/bvh/clip.js';
import { openBvhWriter } from '../../../src/formats/bvh/writer.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { foldRoot } from '../../support/fold-root.js';
import { createPose } from '../../../src/rig/pose.js';
import { planFor } from '../../support/retargeting.js';
import { characterOf, genesisRig, plainRig, poseOf, rigOf, turn, worldOf } from '../../support/rigs.js';
import { bvhText } from './text.js';

const ROOT_ALONE = { root: true, rotations: [], translations: [] };

async function write(character, poses, channels = ROOT_ALONE, times = poses.map((_, frame) => frame / 25)) {
  let text = '';
  const warnings = [];
  const motion = { file: 'out.bvh', character, channels, frameCount: poses.length, duration: times.at(-1) };
  const writer = await openBvhWriter(
    { write: async (data) => void (text += data) },
    { ...motion, warn: (message) => warnings.push(message) },
  );
  for (const [frame, pose] of poses.entries()) await writer.write(times[frame], pose);
  await writer.finish();
  return { text, warnings };
}

/** Checks the first frame as three.js plays it, and returns the names of its joints. */
function expectThreeToAgree(text, rig, pose, metres) {
  const { skeleton, clip } = new BVHLoader().parse(text);
  const mixer = new AnimationMixer(skeleton.bones[0]);
  mixer.clipAction(clip).play();
  mixer.setTime(0);
  const { positions } = worldOf(rig, pose);
  const joints = skeleton.bones.filter(({ name }) => rig.names.includes(name));
  for (const bone of joints) {
    const { x, y, z } = bone.getWorldPosition(new Vector3()).multiplyScalar(metres);
    expect(vec3.distance([z, x, y], positions[rig.names.indexOf(bone.name)]), bone.name).toBeLessThan(1e-5);
  }
  return joints.map(({ name }) => name);
}

function carried(pose) {
  vec3.set(pose.rootPosition, 1, -2, 0.3);
  quat.copy(pose.rootRotation, turn('z', 130));
  return pose;
}

test('writing any pose and reading it back keeps it', async () => {
  const rig = genesisRig();
  const part = fc.integer({ min: -4, max: 4 });
  const rotation = fc
    .tuple(part, part, part, part)
    .map((parts) => quat.normalize([0, 0, 0, 1], parts.some(Boolean) ? parts : [0, 0, 0, 1]));
  const pose = fc.array(rotation, { minLength: rig.names.length, maxLength: rig.names.length });
  await fc.assert(
    fc.asyncProperty(fc.tuple(pose, pose), async (frames) => {
      const poses = frames.map((rotations) =>
        carried({ ...createPose(rig), rotations: Float64Array.from(rotations.flat()) }),
      );
      const clip = await openBvhClip(memorySource('out.bvh', (await write(characterOf(rig), poses)).text));
      let frame = 0;
      for await (const { pose } of clip.keys()) {
        const read = worldOf(clip.rig, pose).positions;
        const errors = worldOf(rig, poses[frame++]).positions.map((position, node) =>
          vec3.distance(position, read[clip.rig.names.indexOf(rig.names[node])]),
        );
        expect(Math.max(...errors)).toBeLessThan(2e-3);
      }
      expect(frame).toBe(2);
    }),
    { numRuns: 25 },
  );
});

test('a robot goes out Y up in centimetres, with its root and its hinges', async () => {
  const stand = await openCharacter('stand');
  const pose = carried(createPose(stand.rig));
  pose.values.fill(0.4);
  const { text } = await write(stand, [pose, pose]);
  expect(expectThreeToAgree(text, stand.rig, pose, 0.01).sort()).toEqual(stand.rig.names.toSorted());
});

test('an avatar goes out with its bones and without its meshes', async () => {
  const mannequin = await openCharacter('mannequin');
  const { rig, declaredBones } = mannequin;
  const pose = carried(poseOf(rig, { [rig.names[declaredBones.leftUpperArm]]: turn('z', 40) }));
  const { text } = await write(mannequin, [pose, pose], planFor(mannequin).channels);
  const names = expectThreeToAgree(text, rig, pose, 0.01);
  expect(names).toEqual(expect.arrayContaining(Object.values(declaredBones).map((node) => rig.names[node])));
  expect(names).not.toContain('Shell');
});

test('several top nodes get one root', async () => {
  const rig = rigOf([], '> root 0 0 1 > a 0 1 0\n> b 1 0 0');
  const pose = carried(createPose(rig));
  const { text } = await write(characterOf(rig), [pose, pose], { ...ROOT_ALONE, translations: [0, 2] });
  expect(text.match(/ROOT.*/g)).toEqual(['ROOT root_']);
  expect(expectThreeToAgree(text, rig, pose, 1)).toEqual(['root', 'a', 'b']);
});

test('a BVH character needs no motion, stands on the floor, and keeps its offsets and units', async () => {
  const source = bvhText(plainRig(), []).replace(/OFFSET.*/, 'OFFSET 40 0 -300');
  const character = await readBvhCharacter(memorySource('figure.bvh', source));
  const hips = worldOf(character.rig).positions[0];
  expect(vec3.distance(hips, [0, 0, 0.94])).toBeLessThan(0.02);
  const offsets = (text) =>
    text
      .match(/OFFSET.*/g)
      .slice(1)
      .map((line) =>
        line
          .split(' ')
          .slice(1)
          .map((word) => Number(word) + 0),
      );
  expect(offsets((await write(character, [createPose(character.rig)])).text)).toEqual(offsets(source));
});

test('a BVH character whose bones all lie along one axis is refused if it has no motion', async () => {
  const source = bvhText(plainRig(), []).replace(/OFFSET.*/g, 'OFFSET 20 0 0');
  await expect(readBvhCharacter(memorySource('line.bvh', source))).rejects.toThrow('rest pose is no human pose');
});

test('angles run on past 180°, and uneven times give a warning', async () => {
  const rig = plainRig();
  const poses = [160, 170, 180, 190, 200].map((degrees) => poseOf(rig, { Hips: turn('z', degrees) }));
  const { text, warnings } = await write(characterOf(rig), poses, ROOT_ALONE, [0, 0.1, 0.2, 0.3, 4]);
  expect(
    text
      .trim()
      .split('\n')
      .slice(-5)
      .map((row) => Number(row.split(' ')[5])),
  ).toEqual([160, 170, 180, 190, 200]);
  expect(warnings[0]).toMatch(/up to 2.70 s off/);
});

test('folding the root into the top nodes keeps the world pose', () => {
  const rig = { ...plainRig(), basis: { rotation: turn('x', 90), scale: 0.5 } };
  const pose = carried(poseOf(rig, { Hips: turn('y', 20) }));
  const folded = worldOf(rig, foldRoot(createPose(rig), rig, pose)).positions;
  worldOf(rig, pose).positions.forEach((position, node) =>
    expect(vec3.distance(position, folded[node])).toBeLessThan(1e-12),
  );
});
