import { mat4, quat, vec3, type ReadonlyMat4 } from 'gl-matrix';
import { newQuat } from './rotations.js';
import { newVec3 } from './vectors.js';

export interface Transform {
  readonly translation: vec3;
  readonly rotation: quat;
  readonly scale: vec3;
}

/** An identity matrix of doubles, column-major. */
export function newMat4(): mat4 {
  return mat4.identity(new Float64Array(16));
}

export function composeMatrix({ translation, rotation, scale }: Transform): mat4 {
  return mat4.fromRotationTranslationScale(newMat4(), rotation, translation, scale);
}

/** Shear is left out. Unlike `mat4.decompose`, right for uneven scales, and a reflection becomes a negative x scale. */
export function decomposeMatrix(matrix: ReadonlyMat4): Transform {
  const scale = mat4.getScaling(newVec3(), matrix);
  if (mat4.determinant(matrix) < 0) scale[0] = -scale[0];
  const axes = Float64Array.from([0, 1, 2, 4, 5, 6, 8, 9, 10], (at) => matrix[at] / scale[at >> 2]);
  const rotation = newQuat();
  if (axes.every(Number.isFinite)) quat.normalize(rotation, quat.fromMat3(rotation, axes));
  return { translation: mat4.getTranslation(newVec3(), matrix), rotation, scale };
}

export function product(a: ReadonlyMat4, b: ReadonlyMat4): mat4 {
  return mat4.multiply(newMat4(), a, b);
}
