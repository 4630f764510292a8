import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { openAvatar } from '../../../src/formats/gltf/avatar.js';
import { decodeGlb, encodeGlb } from '../../../src/formats/gltf/container.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { createPose } from '../../../src/rig/pose.js';
import { scratchFolder } from '../../support/command.js';
import {
  editGlb,
  jsonOf,
  largestGap,
  mannequin,
  mannequinVrm,
  readGlb,
  validatorErrors,
  wrapScene,
} from '../../support/gltf.js';

const { glb } = mannequin.looks;
const cylinder = (await openCharacter('cylinder')).looks.glb;

function restPlaces({ rig }) {
  const { positions } = forwardKinematics(createWorldPose(rig), rig, createPose(rig));
  return Object.values(mannequin.declaredBones).flatMap(
    (node) => positions[rig.names.indexOf(mannequin.rig.names[node])],
  );
}

test('the built-in characters are valid glTF', async () => {
  expect([...(await validatorErrors(glb)), ...(await validatorErrors(cylinder))]).toEqual([]);
});

test.for([0, 1])('VRM %i declares its bones and stands as the same avatar does in glTF', async (version) => {
  const character = await readGlb(mannequinVrm(version));
  expect(character.format).toBe(['VRM 0.x', 'VRM 1.0'][version]);
  const named = ({ rig, declaredBones }) =>
    Object.entries(declaredBones).map(([bone, node]) => `${bone} ${rig.names[node]}`);
  expect(named(character)).toEqual(named(mannequin));
  expect(largestGap(restPlaces(character), restPlaces(mannequin))).toBeLessThan(1e-6);
  expect((await openAvatar(character)).expressions('happy').binds).toMatchObject([{ shape: 0, weight: 0.5 }]);
});

test('unnamed and repeated nodes get unique names, and a joint keeps its name before a mesh', async () => {
  const names = ['node_1', undefined, 'arm', 'arm', 'arm_2', 'node_1', ' '];
  const { rig, looks } = await readGlb(
    editGlb(cylinder, (json) => json.nodes.forEach((node, index) => (node.name = names[index]))),
  );
  expect(looks.gltfNodes).toEqual([...names.keys()]);
  expect(rig.names).toEqual(['node_1', 'node_1_2', 'arm', 'arm_3', 'arm_2', 'node_1_3', 'node_6']);
});

describe('where the nodes hold a frame of an animation, the rest pose is the bind pose', () => {
  const stride = (json) => {
    Object.assign(json.nodes[0], { translation: [0.3, 0.7, 1], rotation: [0.2, 0.2, 0, Math.sqrt(0.92)] });
    json.nodes.find((node) => node.name === 'LeftArm').rotation = [0, 0.6, 0, 0.8];
  };

  test('in a plain file', async () => {
    expect(largestGap(restPlaces(await readGlb(editGlb(glb, stride))), restPlaces(mannequin))).toBeLessThan(1e-5);
  });

  test('where the only weights are on an arm, which is turned as far as the armature is', async () => {
    const posed = editGlb(glb, (json, builder) => {
      const { leftUpperArm, leftLowerArm } = mannequin.declaredBones;
      const pair = [leftUpperArm, leftLowerArm].map((node) => json.skins[0].joints.indexOf(node));
      for (const { attributes } of json.meshes.flatMap((mesh) => mesh.primitives)) {
        const slots = { length: 4 * json.accessors[attributes.POSITION].count };
        attributes.JOINTS_0 = builder.addAccessor(
          Uint16Array.from(slots, (_, at) => pair[at % 2]),
          'VEC4',
        );
      }
      json.nodes[leftUpperArm].rotation = [0, -Math.SQRT1_2, 0, Math.SQRT1_2];
      json.nodes[leftLowerArm].rotation = [0, 0.6, 0, 0.8];
      wrapScene(json, { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] });
    });
    const { rig } = await readGlb(posed);
    expect(largestGap(rig.restRotations.subarray(4), mannequin.rig.restRotations)).toBeLessThan(1e-5);
  });

  test('under a node that turns and scales the mesh and skeleton alike', async () => {
    const top = { rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], scale: [2, 2, 2] };
    const posed = editGlb(glb, (json) => [stride(json), wrapScene(json, top)]);
    expect(
      largestGap(
        restPlaces(await readGlb(posed)),
        restPlaces(mannequin).map((value) => 2 * value),
      ),
    ).toBeLessThan(1e-5);
  });
});

test('an accessory that was bound in another pose does not move the body', async () => {
  const bytes = editGlb(glb, (json, builder) => {
    const turned = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1];
    const level = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1];
    json.skins.push({
      joints: [0, 1],
      inverseBindMatrices: builder.addAccessor(Float32Array.of(...level, ...turned), 'MAT4'),
    });
  });
  expect(largestGap(restPlaces(await readGlb(bytes)), restPlaces(mannequin))).toBeLessThan(1e-6);
});

describe('a .gltf with files of its own', () => {
  const picture = PNG.sync.write(new PNG({ width: 2, height: 2 }));

  function save({ buffer = 'mesh%20data.bin', image = 'skin.png' }) {
    const top = scratchFolder();
    const folder = join(top, 'avatar');
    mkdirSync(folder);
    const { json, binary } = decodeGlb(cylinder, 'cylinder');
    for (const place of [top, folder]) {
      writeFileSync(join(place, 'mesh data.bin'), binary);
      writeFileSync(join(place, 'skin.png'), picture);
    }
    symlinkSync(join(top, 'mesh data.bin'), join(folder, 'link.bin'));
    json.buffers[0].uri =
      buffer === 'data' ? `data:application/octet-stream;base64,${Buffer.from(binary).toString('base64')}` : buffer;
    writeFileSync(join(folder, 'a.gltf'), `\uFEFF${JSON.stringify({ ...json, images: [{ uri: image }] })}`);
    return join(folder, 'a.gltf');
  }

  test.for(['mesh%20data.bin', 'data'])('becomes one valid GLB (buffer: %s)', async (buffer) => {
    const character = await openCharacter(save({ buffer }));
    expect(character.warnings).toEqual([]);
    expect(await validatorErrors(character.looks.glb)).toEqual([]);
    const { document, meshes } = await openAvatar(character);
    expect(Buffer.from(document.getRoot().listTextures()[0].getImage())).toEqual(picture);
    expect(meshes[0].mesh.positions).toEqual((await openAvatar(await readGlb(cylinder))).meshes[0].mesh.positions);
  });

  test.for([
    ['../mesh data.bin', /outside the file's folder/],
    ['%2e%2e/mesh data.bin', /outside the file's folder/],
    ['link.bin', /outside the file's folder/],
    ['https://example.invalid/a.bin', /fetches nothing/],
    ['gone.bin', /"gone.bin" was not found/],
    ['skin.png', /cut short/],
  ])('is refused if its buffer is %s', async ([buffer, message]) => {
    await expect(openCharacter(save({ buffer }))).rejects.toThrow(message);
  });

  test.for(['../skin.png', 'gone.png', 'mesh data.bin'])('opens with a warning if its texture is %s', async (image) => {
    const { warnings, looks } = await openCharacter(save({ image }));
    expect(warnings).toEqual([expect.stringMatching(/images\[0\].*left white/)]);
    expect(await validatorErrors(looks.glb)).toEqual([]);
  });
});

test.for([
  ['a loop', (json) => (json.nodes[4].children = [0]), /nodes\[\d\]: it is its own ancestor/],
  ['two parents', (json) => (json.nodes[4].children = [2]), /nodes\[2\]: it has two parents/],
  ['a missing joint', (json) => (json.skins[0].joints[1] = 99), /skins\[0\]: it refers to nodes\[99\]/],
  ['too long an accessor', (json) => (json.accessors[0].count *= 2), /accessors\[0\]: it runs past the end/],
  ['a huge empty accessor', (json) => json.accessors.push({ componentType: 5126, type: 'VEC3', count: 1e9 }), /limit/],
  ['a position that is no number', (json) => (json.nodes[1].translation[0] = null), /nodes\[1\].translation\[0\]/],
  ['version 1', (json) => (json.asset.version = '1.0'), /Export it as glTF 2.0/],
])('a file with %s is refused, with the place', async ([, damage, message]) => {
  await expect(readGlb(editGlb(cylinder, damage))).rejects.toThrow(message);
});

test('a GLB that is cut anywhere says so', async () => {
  const length = fc.oneof(fc.integer({ min: 4, max: 40 }), fc.integer({ min: 4, max: cylinder.length - 1 }));
  await fc.assert(
    fc.asyncProperty(length, async (end) => {
      await expect(readGlb(cylinder.subarray(0, end))).rejects.toThrow(/cut short/);
    }),
  );
});

test('any value in any place of the JSON gives a character or a clear error', async () => {
  const { binary } = decodeGlb(cylinder, 'cylinder');
  const placesIn = (value) =>
    Object.keys(value).flatMap((key) => [
      [value, key],
      ...(typeof value[key] === 'object' ? placesIn(value[key]) : []),
    ]);
  const odd = fc.constantFrom(undefined, null, -1, 0, 1, 3, 1e9, 0.5, 'x', [], {}, [0]);
  const property = fc.asyncProperty(fc.nat(), odd, async (which, value) => {
    const json = jsonOf(cylinder);
    const places = placesIn(json);
    const [holder, key] = places[which % places.length];
    holder[key] = value;
    await readGlb(encodeGlb({ json, binary }))
      .then(openAvatar)
      .catch((error) => expect(error).toBeInstanceOf(InputError));
  });
  await fc.assert(property, { numRuns: 200 });
});
