import { NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { createEncoderModule } from 'draco3dgltf';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { memorySource } from '../../../src/formats/bytes.js';
import { openAvatar } from '../../../src/formats/gltf/avatar.js';
import { readGlb as readRigidGlb } from '../../../src/formats/mesh/glb.js';
import { portableImage } from '../../../src/formats/mesh/images.js';
import { most } from '../../../src/math/lists.js';
import { jsonOf, mannequin, readGlb, solidKtx2 } from '../../support/gltf.js';

test('meshes that Draco packs are unpacked, for an avatar and for a link', async () => {
  const io = new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.encoder': await createEncoderModule() });
  const document = await io.readBinary(mannequin.looks.glb);
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const packed = await io.writeBinary(document);
  expect(jsonOf(packed).extensionsRequired).toEqual(['KHR_draco_mesh_compression']);

  const character = await readGlb(packed);
  const [plain, unpacked] = await Promise.all([mannequin, character].map(openAvatar));
  const tops = ({ meshes }) => meshes.map(({ mesh }) => most([...mesh.positions]));
  expect(tops(unpacked)).toEqual(tops(plain).map((top) => expect.closeTo(top, 3)));
  expect(await readRigidGlb(memorySource('link.glb', packed))).toHaveLength(plain.meshes.length);
});

test('a KTX2 texture becomes a PNG, and a damaged one nothing', async () => {
  const bytes = solidKtx2([200, 100, 50]);
  const { width, data } = PNG.sync.read(Buffer.from((await portableImage('skin', bytes))!.bytes));
  expect([width, ...data.subarray(-4)]).toEqual([4, 200, 100, 50, 255]);
  expect(await portableImage('skin', bytes.subarray(0, 120))).toBeUndefined();
});
