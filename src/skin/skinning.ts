import { mat4, quat, vec3 } from 'gl-matrix';
import { readVec3 } from '../math/flat.js';
import { newMat4 } from '../math/matrices.js';
import { newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import { localTransform } from '../rig/kinematics.js';
import type { Pose } from '../rig/pose.js';
import type { Rig } from '../rig/rig.js';
import type { Skin, SkinMesh } from './mesh.js';

const translation = newVec3();
const rotation = newQuat();
const scale = newVec3();
const top = newMat4();
const matrix = newMat4();
/** Each node's world matrix. It grows to the largest Rig seen. */
const worlds: mat4[] = [];

/**
 * For each joint, 16 numbers that take the mesh's frame to the world (metres, z up). Unlike `forwardKinematics` it
 * keeps shear, as a renderer does.
 */
export function skinMatrices(out: Float64Array, skin: Skin, rig: Rig, pose: Pose): Float64Array {
  while (worlds.length < rig.parents.length) worlds.push(newMat4());
  quat.multiply(rotation, pose.rootRotation, rig.basis.rotation);
  vec3.set(scale, rig.basis.scale, rig.basis.scale, rig.basis.scale);
  mat4.fromRotationTranslationScale(top, rotation, pose.rootPosition, scale);
  for (let node = 0; node < rig.parents.length; node++) {
    localTransform(translation, rotation, rig, pose, node);
    mat4.fromRotationTranslationScale(matrix, rotation, translation, readVec3(scale, rig.restScales, node));
    mat4.multiply(worlds[node], rig.parents[node] < 0 ? top : worlds[rig.parents[node]], matrix);
  }
  for (let joint = 0; joint < skin.nodes.length; joint++) {
    for (let at = 0; at < 16; at++) matrix[at] = skin.inverseBinds[joint * 16 + at];
    out.set(mat4.multiply(matrix, worlds[skin.nodes[joint]], matrix), joint * 16);
  }
  return out;
}

/** The mesh's positions or normals with its blend shapes added: `out`, or the mesh's own array if none is active. */
export function blendShapes(
  out: Float32Array,
  mesh: SkinMesh,
  field: 'positions' | 'normals',
  shapeWeights: ArrayLike<number> | undefined,
): Float32Array {
  let blended = mesh[field];
  for (let shape = 0; shapeWeights && shape < mesh.blendShapes.length; shape++) {
    const offsets = mesh.blendShapes[shape][field];
    const weight = shapeWeights[shape];
    if (!weight || !offsets) continue;
    for (let at = 0; at < offsets.length; at++) out[at] = blended[at] + weight * offsets[at];
    blended = out;
  }
  return blended;
}

/**
 * Linear blend skinning, after blend shapes. Allocates nothing.
 *
 * @example
 * const matrices = skinMatrices(new Float64Array(skin.inverseBinds.length), skin, rig, pose);
 * const positions = skinPositions(new Float32Array(mesh.positions.length), mesh, matrices);
 */
export function skinPositions(
  out: Float32Array,
  mesh: SkinMesh,
  matrices: Float64Array,
  shapeWeights?: ArrayLike<number>,
): Float32Array {
  const { influences, joints, weights } = mesh;
  const positions = blendShapes(out, mesh, 'positions', shapeWeights);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const x = positions[vertex * 3];
    const y = positions[vertex * 3 + 1];
    const z = positions[vertex * 3 + 2];
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    for (let slot = vertex * influences; slot < (vertex + 1) * influences; slot++) {
      const weight = weights[slot];
      if (weight === 0) continue;
      const at = joints[slot] * 16;
      sumX += weight * (matrices[at] * x + matrices[at + 4] * y + matrices[at + 8] * z + matrices[at + 12]);
      sumY += weight * (matrices[at + 1] * x + matrices[at + 5] * y + matrices[at + 9] * z + matrices[at + 13]);
      sumZ += weight * (matrices[at + 2] * x + matrices[at + 6] * y + matrices[at + 10] * z + matrices[at + 14]);
    }
    out[vertex * 3] = sumX;
    out[vertex * 3 + 1] = sumY;
    out[vertex * 3 + 2] = sumZ;
  }
  return out;
}
