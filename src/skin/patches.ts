import { mat4, vec3 } from 'gl-matrix';
import { readVec3 } from '../math/flat.js';
import { hullOf } from '../math/hull.js';
import { newMat4 } from '../math/matrices.js';
import { newVec3 } from '../math/vectors.js';
import type { Patch } from '../rig/character.js';
import type { Skin, SkinMesh } from './mesh.js';

/** A mesh gets this many sample points for each triangle, within these bounds. */
const SAMPLES_PER_TRIANGLE = 4;
const [FEWEST_SAMPLES, MOST_SAMPLES] = [200, 6000];
/** The steps of the R2 sequence, which covers a square evenly. */
const SPREAD = [0.7548776662466927, 0.5698402909980532];

type Weighted = Pick<SkinMesh, 'influences'> & Record<'joints' | 'weights', ArrayLike<number>>;

const [a, b, c, point] = Array.from({ length: 4 }, () => newVec3());

function heaviestJoint({ influences, joints, weights }: Weighted, vertex: number): number {
  let most = vertex * influences;
  for (let at = most + 1; at < (vertex + 1) * influences; at++) if (weights[at] > weights[most]) most = at;
  return joints[most] ?? 0;
}

/**
 * Cuts a mesh into a Patch for each node that carries some of it. A point counts for the joint that has the most weight
 * on it. `carrier` is the skin, or the one node of a rigid mesh. Points that are not numbers are left out.
 */
export function patchesOf(
  name: string,
  { positions, triangles }: Pick<SkinMesh, 'positions' | 'triangles'>,
  carrier: number | (Skin & Weighted),
): Patch[] {
  const skin = typeof carrier === 'number' ? undefined : carrier;
  const pieces = (typeof carrier === 'number' ? [carrier] : carrier.nodes).map((node, joint) => ({
    node,
    bind: skin ? mat4.copy(newMat4(), skin.inverseBinds.subarray(16 * joint, 16 * joint + 16)) : newMat4(),
    vertices: [] as number[],
    samples: [] as number[],
  }));
  const keep = (list: 'vertices' | 'samples', vertex: number): void => {
    const piece = pieces.at(skin ? heaviestJoint(skin, vertex) : 0);
    if (piece && Number.isFinite(vec3.sqrLen(vec3.transformMat4(point, point, piece.bind))))
      piece[list].push(point[0], point[1], point[2]);
  };
  /** Leaves the first corner in `a`, and the edges from it in `b` and `c`. */
  const areaOf = (face: number): number => {
    readVec3(a, positions, triangles[face]);
    vec3.subtract(b, readVec3(b, positions, triangles[face + 1]), a);
    vec3.subtract(c, readVec3(c, positions, triangles[face + 2]), a);
    return Math.sqrt(vec3.sqrLen(vec3.cross(point, b, c))) / 2 || 0;
  };

  // Meshes may share their vertices, and each use only some.
  const isUsed = new Uint8Array(positions.length / 3);
  for (const vertex of triangles) isUsed[vertex] = 1;
  isUsed.forEach((used, vertex) => used && readVec3(point, positions, vertex) && keep('vertices', vertex));

  let area = 0;
  for (let face = 0; face < triangles.length; face += 3) area += areaOf(face);
  const count = Math.min(MOST_SAMPLES, FEWEST_SAMPLES + (SAMPLES_PER_TRIANGLE * triangles.length) / 3);
  for (let face = 0, due = 0.5, sample = 0; face < triangles.length && area > 0 && area < Infinity; face += 3) {
    for (due += (areaOf(face) / area) * count; due >= 1; due--, sample++) {
      let u = (0.5 + sample * SPREAD[0]) % 1;
      let v = (0.5 + sample * SPREAD[1]) % 1;
      // The square's other half is folded onto the triangle.
      if (u + v > 1) [u, v] = [1 - u, 1 - v];
      vec3.scaleAndAdd(point, vec3.scaleAndAdd(point, a, b, u), c, v);
      keep('samples', triangles[face + (1 - u - v > Math.max(u, v) ? 0 : u > v ? 1 : 2)]);
    }
  }
  return pieces
    .filter(({ node, vertices }) => node >= 0 && vertices.length > 0)
    .map(({ node, bind, vertices, samples }) => ({
      mesh: name,
      node,
      isSkinned: skin !== undefined,
      hull: hullOf(vertices),
      samples: Float32Array.from(samples),
      sampleArea: (area / count) * Math.cbrt(mat4.determinant(bind)) ** 2,
    }));
}
