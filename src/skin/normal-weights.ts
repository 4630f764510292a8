import { vec3 } from 'gl-matrix';
import { readVec3 } from '../math/flat.js';
import { newVec3 } from '../math/vectors.js';
import { faceVector, type SkinMesh } from './mesh.js';
import { smoothingGroups } from './smoothing-groups.js';

/** How each vertex's normal follows the joints. A vertex has the entries from its start to the next one's. */
export interface NormalWeights {
  readonly starts: Uint32Array;
  readonly joints: Uint16Array;
  /** The mean, by area, of the mean weights of the faces around the vertex. */
  readonly weights: Float32Array;
  /** 3 numbers an entry: how fast the weight changes along the surface, in the mesh's frame. */
  readonly gradients: Float32Array;
}

/** By joint: the gradient and then the weight, each summed over faces and multiplied by their areas. */
type Sums = Map<number, number[]>;

const normal = newVec3();
const edge = newVec3();
const corner = newVec3();

function addTo(sums: Sums, joint: number, gradient: ArrayLike<number>, scale: number, weight: number): void {
  let sum = sums.get(joint);
  if (!sum) sums.set(joint, (sum = [0, 0, 0, 0]));
  for (let axis = 0; axis < 3; axis++) sum[axis] += gradient[axis] * scale;
  sum[3] += weight;
}

function addFace(around: Sums[], groups: Int32Array, mesh: SkinMesh, face: number): void {
  const { positions, triangles, influences, joints, weights } = mesh;
  const area = vec3.length(faceVector(normal, positions, triangles, face));
  if (area === 0) return;
  vec3.scale(normal, normal, 1 / area);
  for (let place = 0; place < 3; place++) {
    // A corner's weight falls to zero at the opposite edge, so its gradient stands at right angles to that edge.
    readVec3(edge, positions, triangles[face * 3 + ((place + 2) % 3)]);
    vec3.subtract(edge, edge, readVec3(corner, positions, triangles[face * 3 + ((place + 1) % 3)]));
    const gradient = vec3.cross(edge, normal, edge);
    const first = triangles[face * 3 + place] * influences;
    for (let slot = first; slot < first + influences; slot++) {
      if (weights[slot] === 0) continue;
      for (let other = 0; other < 3; other++) {
        const sums = (around[groups[triangles[face * 3 + other]]] ??= new Map());
        addTo(sums, joints[slot], gradient, weights[slot], (weights[slot] * area) / 3);
      }
    }
  }
}

/**
 * Works out, once, how the normals of meshes that share a Skin follow its joints. Vertices that a texture seam or a
 * change of material has split get the same result, and those on the two sides of a hard edge each their own.
 */
export function buildNormalWeights(meshes: readonly SkinMesh[]): NormalWeights[] {
  const groups = smoothingGroups(meshes);
  const around: Sums[] = [];
  meshes.forEach((mesh, index) => {
    for (let face = 0; face < mesh.triangles.length / 3; face++) addFace(around, groups[index], mesh, face);
  });
  return groups.map((ofVertex) => {
    const starts = new Uint32Array(ofVertex.length + 1);
    const [joints, weights, gradients]: number[][] = [[], [], []];
    ofVertex.forEach((group, vertex) => {
      const sums = around[group] as Sums | undefined;
      let area = 0;
      sums?.forEach((sum) => (area += sum[3]));
      sums?.forEach(([x, y, z, weight], joint) => {
        joints.push(joint);
        weights.push(weight / area);
        gradients.push(x / area, y / area, z / area);
      });
      starts[vertex + 1] = joints.length;
    });
    return {
      starts,
      joints: Uint16Array.from(joints),
      weights: Float32Array.from(weights),
      gradients: Float32Array.from(gradients),
    };
  });
}
