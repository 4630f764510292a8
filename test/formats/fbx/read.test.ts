import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { openAvatar } from '../../../src/formats/gltf/avatar.js';
import { ownAnimations } from '../../../src/formats/gltf/own-animations.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { roleOf } from '../../../src/formats/role.js';
import { findHumanoid } from '../../../src/recognise/humanoid/humanoid.js';
import { copyPose, createPose } from '../../../src/rig/pose.js';
import { skinMatrices, skinPositions } from '../../../src/skin/skinning.js';
import { readWithBlender } from '../../support/blender.js';
import { scratchFolder } from '../../support/command.js';
import { largestGap, validatorErrors } from '../../support/gltf.js';
import { needShared } from '../../support/needs.js';
import { writeScratch } from '../../support/performing.js';
import { worldOf } from '../../support/rigs.js';

const MIXAMO = 'data/characters/gltf/mixamo-original-rig.fbx';
const MAX = 'samples/fbx/max_transformed_skin_7500_binary.fbx';
const TEXT = 'samples/fbx/maya_human_ik_7400_ascii.fbx';
const OTHERS = ['blender_293_barbarian_7400', 'maya_kenney_character_7700'].map(
  (name) => `samples/fbx/${name}_binary.fbx`,
);

test('real files have their bones, skins and textures where Blender has them', async (context) => {
  const files = [MIXAMO, MAX, ...OTHERS].map((file) => needShared(context, file));
  const characters = await Promise.all(files.map((file) => openCharacter(file)));
  const middles = [];
  for (const character of characters) {
    const [{ clip }] = await ownAnimations(character);
    for await (const { time, pose } of clip.keys(clip.duration / 2)) {
      middles.push({ time, pose: copyPose(createPose(clip.rig), pose) });
      break;
    }
  }
  const scenes = await readWithBlender(
    context,
    files.map((file, index) => ({ file, times: [middles[index].time] })),
  );
  for (const [index, character] of characters.entries()) {
    const [{ bones, images, samples }, { pose }] = [scenes[index], middles[index]];
    const rig = { ...character.rig, basis: { rotation: [0, 0, 0, 1], scale: 1 } };
    const { positions } = worldOf(rig, pose);
    expect(bones.length).toBeGreaterThan(4);
    for (const bone of bones)
      expect(vec3.distance(positions[rig.names.indexOf(bone)], samples[0].places[bone]), bone).toBeLessThan(1e-4);

    const { meshes, json } = await openAvatar(character);
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (const { mesh, skin } of meshes) {
      const matrices = skinMatrices(new Float64Array(skin.inverseBinds.length), skin, rig, pose);
      const weights = mesh.blendShapes.map(({ name }) => pose.expressions.get(name) ?? 0);
      skinPositions(new Float32Array(mesh.positions.length), mesh, matrices, weights).forEach((value, at) => {
        box[at % 3] = Math.min(box[at % 3], value);
        box[3 + (at % 3)] = Math.max(box[3 + (at % 3)], value);
      });
    }
    expect(largestGap(box, samples[0].box!.flat()), character.name).toBeLessThan(2e-3);
    expect(json.images).toHaveLength(images.length);
  }
  expect(await validatorErrors(characters[0].looks.glb)).toEqual([]);
}, 120_000);

test("Mixamo's file is motion too, of a person's size", async (context) => {
  const recording = await openRecording(needShared(context, MIXAMO));
  expect(recording).toMatchObject({ format: 'FBX', frameCount: 148, warnings: [], assumed: { units: 'metres' } });
});

test('a text file is a humanoid in metres, however an editor saved it', async (context) => {
  const file = needShared(context, TEXT);
  const [{ rig }, text] = [await openCharacter(file), readFileSync(file, 'utf8')];
  const { bones } = findHumanoid(rig)!;
  expect(rig.names[bones.leftHand!]).toBe('Character1_LeftHand');
  expect(worldOf(rig).positions[bones.hips!][2]).toBeCloseTo(1, 1);
  expect(await roleOf(file, 'a.fbx')).toBe('character');
  for (const saved of [`\uFEFF${text.replace(/\r?\n/g, '\r\n')}`, text.replaceAll('\t', '    ')])
    expect((await openCharacter(writeScratch('a.fbx', saved))).rig).toEqual(rig);
  await expect(openCharacter(writeScratch('a.fbx', text.slice(0, text.length / 2)))).rejects.toThrow(/cut short/);
});

test('version 6100 is refused with the way to a newer one', async (context) => {
  const file = needShared(context, 'samples/fbx/maya_human_ik_6100_binary.fbx');
  await expect(openCharacter(file)).rejects.toThrow(/version 6100.*Save it again/);
});

test('an array that claims billions of numbers is refused', async (context) => {
  const bytes = readFileSync(needShared(context, MAX));
  bytes.writeUInt32LE(4e9, bytes.indexOf('Verticesd') + 'Verticesd'.length);
  await expect(openCharacter(writeScratch('a.fbx', bytes))).rejects.toThrow(/limit of 512 MiB/);
});

test('a file that is cut or changed anywhere opens or gets a clear error', async (context) => {
  const [whole, folder] = [readFileSync(needShared(context, MAX)), scratchFolder()];
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.option(fc.nat(255)), async (at, byte) => {
    const bytes = byte === null ? whole.subarray(0, at) : Buffer.from(whole).fill(byte, at, at + 1);
    await openCharacter(writeScratch('a.fbx', bytes, folder)).catch((error) =>
      expect(error).toBeInstanceOf(InputError),
    );
  });
  await fc.assert(property, { numRuns: 40 });
});
