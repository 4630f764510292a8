import { mat3, vec3 } from 'gl-matrix';
import { readVec3, writeVec3 } from '../math/flat.js';
import { anyPerpendicular, newVec3 } from '../math/vectors.js';
import type { SkinMesh } from './mesh.js';
import type { NormalWeights } from './normal-weights.js';
import { blendShapes } from './skinning.js';

export interface NormalOptions {
  /** From `buildNormalWeights`. Without them, normals are skinned with the positions' weights. */
  readonly normalWeights?: NormalWeights;
  /** False leaves out the term from the weights' gradient, and so only averages the weights. */
  readonly gradient?: boolean;
  readonly shapeWeights?: ArrayLike<number>;
}

const blend = new Float64Array(9);
const jacobian = new Float64Array(9);
const normal = newVec3();
const along = newVec3();
const across = newVec3();
const point = newVec3();

function blendJoints(
  matrices: Float64Array,
  joints: Uint16Array,
  weights: Float32Array,
  from: number,
  to: number,
): void {
  blend.fill(0);
  for (let entry = from; entry < to; entry++) {
    const weight = weights[entry];
    if (weight === 0) continue;
    const at = joints[entry] * 16;
    for (let column = 0; column < 3; column++)
      for (let row = 0; row < 3; row++) blend[column * 3 + row] += weight * matrices[at + column * 4 + row];
  }
}

/**
 * Skinning takes p to Σ w(p) M p, whose derivative is Σ w M + Σ (M p) ∇wᵀ. It carries two tangents, and their cross
 * product is the normal of the deformed surface. web/avatar/normal-shader.ts does the same on the GPU.
 */
function followSurface(
  matrices: Float64Array,
  { joints, gradients }: NormalWeights,
  from: number,
  to: number,
): boolean {
  jacobian.set(blend);
  for (let entry = from; entry < to; entry++) {
    for (let row = 0; row < 3; row++) {
      const at = joints[entry] * 16 + row;
      const moved =
        matrices[at] * point[0] + matrices[at + 4] * point[1] + matrices[at + 8] * point[2] + matrices[at + 12];
      for (let column = 0; column < 3; column++) jacobian[column * 3 + row] += moved * gradients[entry * 3 + column];
    }
  }
  vec3.cross(across, normal, anyPerpendicular(along, normal));
  vec3.cross(along, vec3.transformMat3(along, along, jacobian), vec3.transformMat3(across, across, jacobian));
  if (vec3.squaredLength(along) === 0) return false;
  vec3.scale(normal, along, mat3.determinant(blend) < 0 ? -1 : 1);
  return true;
}

/**
 * Unit normals of the skinned mesh. Allocates nothing.
 *
 * @example
 * const [normalWeights] = buildNormalWeights([mesh]);
 * const normals = skinNormals(new Float32Array(mesh.normals.length), mesh, matrices, { normalWeights });
 */
export function skinNormals(
  out: Float32Array,
  mesh: SkinMesh,
  matrices: Float64Array,
  options?: NormalOptions,
): Float32Array {
  const normals = blendShapes(out, mesh, 'normals', options?.shapeWeights);
  const own = options?.normalWeights;
  for (let vertex = 0; vertex < normals.length / 3; vertex++) {
    readVec3(normal, normals, vertex);
    readVec3(point, mesh.positions, vertex);
    const from = own ? own.starts[vertex] : 0;
    const to = own ? own.starts[vertex + 1] : 0;
    if (own && to > from) blendJoints(matrices, own.joints, own.weights, from, to);
    else blendJoints(matrices, mesh.joints, mesh.weights, vertex * mesh.influences, (vertex + 1) * mesh.influences);
    const followed = own && to > from && options.gradient !== false && followSurface(matrices, own, from, to);
    if (!followed) vec3.transformMat3(normal, normal, blend);
    writeVec3(out, vertex, vec3.normalize(normal, normal));
  }
  return out;
}
