import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quat, vec3 } from 'gl-matrix';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { openFbxWriter } from '../../../src/formats/fbx/writer.js';
import { openGlbWriter } from '../../../src/formats/gltf/glb-writer.js';
import { ownAnimations } from '../../../src/formats/gltf/own-animations.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { writeWholeFile } from '../../../src/formats/output-file.js';
import type { Character } from '../../../src/rig/character.js';
import { createPose } from '../../../src/rig/pose.js';
import { freeNodesOf } from '../../../src/rig/rig.js';
import { readWithBlender } from '../../support/blender.js';
import { scratchFolder } from '../../support/command.js';
import { editGlb, jsonOf, largestGap, mannequin, mannequinVrm, readGlb } from '../../support/gltf.js';
import { needShared } from '../../support/needs.js';
import { stirredPose } from '../usd/avatars.js';

const TIMES = Array.from({ length: 7 }, (_, frame) => frame / 30);

async function write(
  file: string,
  character: Character,
  poseAt = (time: number) => stirredPose(character, 9 * time, ['happy']),
) {
  const rotations = freeNodesOf(character.rig).filter((node) => character.bones.includes(node));
  const channels = { root: true, rotations, translations: [] };
  const motion = {
    file,
    name: 'take',
    character,
    channels,
    kind: 'clip',
    frameCount: 7,
    duration: 0.2,
    warn: () => {},
  } as const;
  await writeWholeFile(file, async (sink) => {
    const writer = await (file.endsWith('.fbx') ? openFbxWriter : openGlbWriter)(sink, motion);
    for (const time of TIMES) {
      const pose = poseAt(time);
      pose.translations.set(character.rig.restTranslations);
      await writer.write(time, pose, { time, bodies: [] });
    }
    await writer.finish();
  });
  return file;
}

/** It faces −Z, and has a face and a texture. */
const texturedVrm = () =>
  readGlb(
    editGlb(mannequinVrm(0), (json, builder) => {
      json.images.push({
        mimeType: 'image/png',
        bufferView: builder.addView(PNG.sync.write(new PNG({ width: 4, height: 2 }))),
      });
      json.textures = [{ source: 0 }];
      json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
      const { attributes } = json.meshes[0].primitives[0];
      attributes.TEXCOORD_0 = builder.addAccessor(
        new Float32Array(2 * json.accessors[attributes.POSITION].count),
        'VEC2',
      );
    }),
  );

test("Blender finds an FBX's joints, meshes, shapes and textures where it finds the GLB's", async (context) => {
  const real = await openCharacter(needShared(context, 'data/characters/gltf/CesiumMan.glb'));
  const still = await readGlb(editGlb(real.looks.glb, (json) => (json.animations = [])));
  const characters = [await texturedVrm(), still, await openCharacter('stand')];
  const folder = scratchFolder();
  const files = [];
  for (const [index, character] of characters.entries())
    for (const extension of ['fbx', 'glb']) files.push(await write(join(folder, `${index}.${extension}`), character));
  const scenes = await readWithBlender(
    context,
    files.map((file) => ({ file, times: [0, 0.1, 0.2] })),
  );
  characters.forEach(({ name, rig }, index) => {
    const [fbx, glb] = scenes.slice(2 * index);
    const joints = fbx.bones.filter((bone) => bone !== 'Root');
    expect(rig.names).toEqual(expect.arrayContaining(joints));
    expect(joints.length).toBeGreaterThan(10);
    // Blender makes a second copy of an image for its alpha.
    expect([new Set(fbx.images.map(String)), fbx.rate]).toEqual([new Set(glb.images.map(String)), 30]);
    fbx.samples.forEach(({ places, box, shapes }, frame) => {
      const truth = glb.samples[frame];
      for (const joint of joints)
        expect(vec3.distance(places[joint], truth.places[joint]), `${name} ${joint}`).toBeLessThan(1e-4);
      expect(largestGap(box!.flat(), truth.box!.flat()), name).toBeLessThan(1e-3);
      for (const shape in truth.shapes) expect(shapes[shape], shape).toBeCloseTo(truth.shapes[shape], 4);
    });
  });
  expect(scenes[0].images[0]).toEqual([4, 2]);
  expect(Math.max(...Object.values(scenes[0].samples[1].shapes))).toBeGreaterThan(0);
}, 120_000);

test('an FBX opens again with its texture, its shapes and the new animation alone', async () => {
  const file = await write(join(scratchFolder(), 'a.fbx'), await texturedVrm());
  const again = await openCharacter(file);
  const { images, meshes } = jsonOf(again.looks.glb);
  expect([again.format, again.warnings, images.length]).toEqual(['FBX', [], 1]);
  expect(meshes.flatMap(({ extras }) => extras?.targetNames ?? [])).toEqual(
    jsonOf(mannequin.looks.glb).meshes.flatMap(({ extras }) => extras?.targetNames ?? []),
  );
  const [{ name, clip }, ...others] = await ownAnimations(again);
  expect([name, clip.frameCount, others]).toEqual(['take', 7, []]);
});

test('the same motion gives the same bytes', async () => {
  const [first, second] = [
    await write(join(scratchFolder(), 'a.fbx'), mannequin),
    await write(join(scratchFolder(), 'a.fbx'), mannequin),
  ];
  expect(readFileSync(first).equals(readFileSync(second))).toBe(true);
});

test('a character that turns right round has Euler curves with no jump', async () => {
  const spin = (time: number) => {
    const pose = createPose(mannequin.rig);
    quat.setAxisAngle(pose.rootRotation, [0, 0, 1], 25 * time);
    return pose;
  };
  const file = await write(join(scratchFolder(), 'a.fbx'), mannequin, spin);
  const { FBXLoader } = await import('three/addons/loaders/FBXLoader.js');
  // The loader puts in more keys wherever an angle jumps by half a turn.
  const { animations } = new FBXLoader().parse(new Uint8Array(readFileSync(file)).buffer, '');
  expect([...animations[0].tracks.find(({ name }) => name === 'Root.quaternion')!.times]).toEqual(
    TIMES.map(Math.fround),
  );
});
