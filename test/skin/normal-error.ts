import { vec3 } from 'gl-matrix';
import { fileSource } from '../../src/formats/bytes.js';
import { openAvatar } from '../../src/formats/gltf/avatar.js';
import { readRigged } from '../../src/formats/gltf/character.js';
import { readAsset } from '../../src/formats/gltf/read-asset.js';
import { createClip, readChannels } from '../../src/formats/gltf/clip.js';
import { openCharacter } from '../../src/formats/open-character.js';
import { buildNormalWeights } from '../../src/skin/normal-weights.js';
import { skinNormals } from '../../src/skin/normals.js';
import { skinMatrices, skinPositions } from '../../src/skin/skinning.js';

const vectorAt = (flat, index) => flat.subarray(index * 3, index * 3 + 3);

/** Each vertex's normal from the faces around it, by area. Vertices that share position and normal at rest are one. */
function normalsFromFaces(mesh, positions) {
  const sums = new Map();
  const ofVertex = Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const key = [...vectorAt(mesh.positions, vertex), ...vectorAt(mesh.normals, vertex)].join();
    return sums.get(key) ?? sums.set(key, [0, 0, 0]).get(key);
  });
  for (let face = 0; face < mesh.triangles.length / 3; face++) {
    const corners = [...vectorAt(mesh.triangles, face)];
    const [a, b, c] = corners.map((vertex) => vectorAt(positions, vertex));
    const normal = vec3.cross([], vec3.subtract([], b, a), vec3.subtract([], c, a));
    for (const vertex of corners) vec3.add(ofVertex[vertex], ofVertex[vertex], normal);
  }
  return ofVertex;
}

/**
 * For each treatment, the mean angle in degrees to the normals of the deformed faces, over vertices with mixed weights.
 * The rest normals come from the faces too, unless `authored`, so that the error is the skinning's alone.
 */
export function normalErrors(original, matricesByFrame, { authored = false } = {}) {
  const fromFaces = normalsFromFaces(original, original.positions).flatMap((normal) => vec3.normalize([], normal));
  const mesh = authored ? original : { ...original, normals: Float32Array.from(fromFaces) };
  const [normalWeights] = buildNormalWeights([mesh]);
  const treatments = { plain: {}, averaged: { normalWeights, gradient: false }, gradient: { normalWeights } };
  const vertices = [...new Set(mesh.triangles)];
  const mixed = vertices.filter((vertex) => Math.max(...mesh.weights.subarray(vertex * 4, vertex * 4 + 4)) < 0.999);
  const errors = { plain: 0, averaged: 0, gradient: 0 };
  for (const matrices of matricesByFrame) {
    const wanted = normalsFromFaces(original, skinPositions(new Float32Array(mesh.positions.length), mesh, matrices));
    for (const [name, options] of Object.entries(treatments)) {
      const normals = skinNormals(new Float32Array(mesh.normals.length), mesh, matrices, options);
      const sum = mixed.reduce((total, vertex) => total + vec3.angle(vectorAt(normals, vertex), wanted[vertex]), 0);
      errors[name] += (sum * 180) / Math.PI / mixed.length / matricesByFrame.length;
    }
  }
  return errors;
}

/** A file's first mesh, and its joints' matrices in each frame of its first animation. */
export async function ownAnimation(path: string) {
  const [{ mesh, skin }] = (await openAvatar(await openCharacter(path))).meshes;
  const { asset, document, tree } = await readRigged(await readAsset(await fileSource(path), path, () => {}), path);
  const clip = createClip(asset.json, tree, readChannels(asset.json, document, 0, tree, path), 30, path);
  const frames = Array.from(clip.keys(), ({ pose }) =>
    skinMatrices(new Float64Array(skin.inverseBinds.length), skin, tree.rig, pose),
  );
  return { mesh, frames };
}
