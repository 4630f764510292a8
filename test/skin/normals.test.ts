import { mat4 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { openAvatar } from '../../src/formats/gltf/avatar.js';
import { openCharacter } from '../../src/formats/open-character.js';
import { createPose } from '../../src/rig/pose.js';
import { buildNormalWeights } from '../../src/skin/normal-weights.js';
import { skinNormals } from '../../src/skin/normals.js';
import { skinMatrices } from '../../src/skin/skinning.js';
import { largestGap } from '../support/gltf.js';
import { needShared } from '../support/needs.js';
import { normalErrors, ownAnimation } from './normal-error.js';

/** A flat strip along x that faces +z. Each column has the second joint's weight; vertex 2 × column lies at y = 0. */
function strip(shares: number[], { from = 0, normal = [0, 0, 1] } = {}) {
  const triangles = shares.slice(1).flatMap((_, column) => {
    const [a, b, c, d] = [0, 2, 3, 1].map((corner) => 2 * column + corner);
    return (from + column) % 2 === 0 ? [a, b, d, b, c, d] : [a, b, c, a, c, d];
  });
  const perVertex = (values) =>
    shares.flatMap((share, column) => [0, 1].flatMap((y) => values(share, from + column, y)));
  return {
    positions: Float32Array.from(perVertex((_, x, y) => [x, y, 0])),
    normals: Float32Array.from(perVertex(() => normal)),
    triangles: Uint32Array.from(triangles),
    influences: 2,
    joints: Uint16Array.from(perVertex(() => [0, 1])),
    weights: Float32Array.from(perVertex((share) => [1 - share, share])),
    blendShapes: [],
  };
}

function weightsOf({ starts, joints, weights }, vertex) {
  const byJoint = [0, 0];
  for (let entry = starts[vertex]; entry < starts[vertex + 1]; entry++) byJoint[joints[entry]] = weights[entry];
  return byJoint;
}

function normalOf(mesh, vertex, second, options?, first = mat4.create()) {
  const normals = skinNormals(
    new Float32Array(mesh.normals.length),
    mesh,
    Float64Array.of(...first, ...second),
    options,
  );
  return normals.subarray(vertex * 3, vertex * 3 + 3);
}

test("in a chain of three equal segments, the second vertex's normal gets 0.75 and 0.25", () => {
  expect(weightsOf(buildNormalWeights([strip([0, 0, 1, 1])])[0], 2)).toEqual([0.75, 0.25]);
});

test('a joint that only translates tilts the normals, which averaged weights alone do not', () => {
  const mesh = strip([0, 0.5, 1]);
  const [normalWeights] = buildNormalWeights([mesh]);
  const lifted = mat4.fromTranslation([], [0, 0, 2]);
  expect(largestGap(normalOf(mesh, 2, lifted, { normalWeights }), [-Math.SQRT1_2, 0, Math.SQRT1_2])).toBeLessThan(1e-6);
  expect([...normalOf(mesh, 2, lifted, { normalWeights, gradient: false })]).toEqual([0, 0, 1]);
});

test('a seam between meshes is smooth, and a hard edge stays hard', () => {
  const left = strip([0, 0]);
  const [smoothLeft, smoothRight] = buildNormalWeights([left, strip([0, 1], { from: 1 })]);
  expect([weightsOf(smoothLeft, 2), weightsOf(smoothRight, 0)]).toEqual([
    [0.75, 0.25],
    [0.75, 0.25],
  ]);
  const [hardLeft, hardRight] = buildNormalWeights([left, strip([0, 1], { from: 1, normal: [0.6, 0, 0.8] })]);
  expect([weightsOf(hardLeft, 2), weightsOf(hardRight, 0)]).toEqual([
    [1, 0],
    [0.5, 0.5],
  ]);
});

test('authored normals are kept at rest and under a reflection, and faces without area do no harm', () => {
  const mesh = strip([0, 0.5, 1], { normal: [0.6, 0, 0.8] });
  const options = { normalWeights: buildNormalWeights([mesh])[0] };
  const mirror = mat4.fromScaling([], [-1, 1, 1]);
  expect(largestGap(normalOf(mesh, 2, mat4.create(), options), [0.6, 0, 0.8])).toBeLessThan(1e-6);
  expect(largestGap(normalOf(mesh, 2, mirror, options, mirror), [-0.6, 0, 0.8])).toBeLessThan(1e-6);
  mesh.positions.fill(0);
  expect(
    largestGap(normalOf(mesh, 2, mat4.create(), { normalWeights: buildNormalWeights([mesh])[0] }), [0.6, 0, 0.8]),
  ).toBeLessThan(1e-6);
});

test("the bent cylinder's normals are those of its faces", async () => {
  const cylinder = await openCharacter('cylinder');
  const [{ mesh, skin }] = (await openAvatar(cylinder)).meshes;
  const pose = createPose(cylinder.rig);
  pose.values.set([0.3, 0.3, 1.2]);
  const { plain, gradient } = normalErrors(mesh, [
    skinMatrices(new Float64Array(skin.inverseBinds.length), skin, cylinder.rig, pose),
  ]);
  expect(plain).toBeGreaterThan(3);
  expect(gradient).toBeLessThan(0.5);
});

test("on CesiumMan's own animation, the error is at most a third of plain skinning's", async (context) => {
  const { mesh, frames } = await ownAnimation(needShared(context, 'data/characters/gltf/CesiumMan.glb'));
  const { plain, averaged, gradient } = normalErrors(
    mesh,
    frames.filter((_, frame) => frame % 4 === 0),
  );
  expect(averaged).toBeLessThan(plain);
  expect(gradient).toBeLessThan(plain / 3);
});
