import { Document } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { memorySource } from '../../../src/formats/bytes.js';
import { openAvatar } from '../../../src/formats/gltf/avatar.js';
import { readGltfCharacter } from '../../../src/formats/gltf/character.js';
import { HullBuilder, readHulls } from '../../../src/formats/gltf/hulls.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { worldOf } from '../../support/rigs.js';

const shifted = (x: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];

test("a vertex counts for its heaviest joint, in that joint's frame, and inner vertices are dropped", () => {
  const hulls = new HullBuilder();
  const mesh = {
    positions: Float32Array.of(1, 0, 0, 2, 0, 0, 3, 0, 0, NaN, 0, 0, 0, 5, 0),
    influences: 2,
    joints: [0, 1, 0, 1, 0, 1, 0, 1, 0, 1],
    weights: [0.4, 0.6, 0, 1, 0, 1, 0, 1, 0.9, 0.1],
  };
  hulls.addMesh(mesh, { nodes: [2, 0], inverseBinds: Float64Array.from([...shifted(0), ...shifted(-2)]) });
  expect(hulls.finish(3).map((hull) => [...hull])).toEqual([[-1, 0, 0, 1, 0, 0], [], [0, 5, 0]]);
});

test("a file's head reaches as high as its mesh", async () => {
  const mannequin = await openCharacter('mannequin');
  const character = await readGltfCharacter(memorySource('a.glb', mannequin.looks.glb), 'a.glb');
  const heights = (numbers: ArrayLike<number>) => Array.from(numbers).filter((_, at) => at % 3 === 1);
  const top = Math.max(...(await openAvatar(character)).meshes.flatMap(({ mesh }) => heights(mesh.positions)));
  for (const { rig, looks } of [mannequin, character]) {
    const head = rig.names.indexOf(mannequin.rig.names[mannequin.declaredBones.head]);
    expect(worldOf(rig).positions[head][2] + Math.max(...heights(looks.hulls[head]))).toBeCloseTo(top, 5);
  }
});

test('one mesh on thousands of nodes is measured only on the first of them', () => {
  const document = new Document();
  const positions = document
    .createAccessor()
    .setType('VEC3')
    .setArray(new Float32Array(3 * 900_000).fill(2));
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
  const nodes = Array.from({ length: 5000 }, () => document.createNode().setMesh(mesh));
  const hulls = readHulls(document, { extensionsRequired: [] }, [...nodes.keys()]);
  expect(hulls.flatMap((hull) => [...hull])).toEqual([2, 2, 2, 2, 2, 2]);
});
