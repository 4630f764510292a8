import { Document } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { memorySource } from '../../../src/formats/bytes.js';
import { openAvatar } from '../../../src/formats/gltf/avatar.js';
import { readGltfCharacter } from '../../../src/formats/gltf/character.js';
import { readPatches } from '../../../src/formats/gltf/patches.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { patchesOf } from '../../../src/skin/patches.js';
import { worldOf } from '../../support/rigs.js';

const shifted = (x: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];

test("a vertex counts for its heaviest joint, in that joint's frame, and inner vertices are dropped", () => {
  const mesh = {
    positions: Float32Array.of(1, 0, 0, 2, 0, 0, 3, 0, 0, NaN, 0, 0, 0, 5, 0),
    triangles: Uint32Array.of(0, 1, 2, 2, 3, 4),
    influences: 2,
    joints: [0, 1, 0, 1, 0, 1, 0, 1, 0, 1],
    weights: [0.4, 0.6, 0, 1, 0, 1, 0, 1, 0.9, 0.1],
  };
  const skin = { nodes: [2, 0], inverseBinds: Float64Array.from([...shifted(0), ...shifted(-2)]) };
  expect(patchesOf('a', mesh, { ...mesh, ...skin }).map(({ node, hull }) => [node, ...hull])).toEqual([
    [2, 0, 5, 0],
    [0, 1, 0, 0, -1, 0, 0],
  ]);
});

test('samples cover a mesh evenly, however unevenly it is cut into triangles', () => {
  // A unit square, of which a sliver along x = 0 is cut off.
  const positions = Float32Array.of(0, 0, 0, 0, 1, 0, 0.01, 0, 0, 1, 0, 0, 1, 1, 0);
  const [{ samples, sampleArea }] = patchesOf(
    'a',
    { positions, triangles: Uint32Array.of(0, 2, 1, 2, 3, 1, 1, 3, 4) },
    0,
  );
  const xs = samples.filter((_, at) => at % 3 === 0);
  expect(xs.length * sampleArea).toBeCloseTo(1, 1);
  expect(xs.filter((x) => x < 0.5).length / xs.length).toBeCloseTo(0.5, 1);
});

test("a file's head reaches as high as its mesh", async () => {
  const mannequin = await openCharacter('mannequin');
  const character = await readGltfCharacter(memorySource('a.glb', mannequin.looks.glb), 'a.glb');
  const heights = (numbers: ArrayLike<number>) => Array.from(numbers).filter((_, at) => at % 3 === 1);
  const top = Math.max(...(await openAvatar(character)).meshes.flatMap(({ mesh }) => heights(mesh.positions)));
  for (const { rig, surface } of [mannequin, character]) {
    const head = rig.names.indexOf(mannequin.rig.names[mannequin.declaredBones.head]);
    expect(
      worldOf(rig).positions[head][2] +
        Math.max(...surface.flatMap(({ node, hull }) => (node === head ? heights(hull) : []))),
    ).toBeCloseTo(top, 5);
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
  const patches = readPatches(document, { names: [] }, [...nodes.keys()]);
  expect(patches.flatMap(({ hull }) => [...hull])).toEqual([2, 2, 2, 2, 2, 2]);
});
