import { vec3 } from 'gl-matrix';
import { readVec3, writeVec3 } from '../math/flat.js';
import { newVec3, UP } from '../math/vectors.js';

export interface BlendShape {
  readonly name: string;
  /** What a weight of 1 adds to each vertex. */
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
}

/** A triangle mesh in the pose and frame in which it was bound. */
export interface SkinMesh {
  /** 3 numbers a vertex. */
  readonly positions: Float32Array;
  /** Of unit length. */
  readonly normals: Float32Array;
  readonly triangles: Uint32Array;
  /** How many entries of `joints` and `weights` each vertex has. */
  readonly influences: number;
  /** Indices into a Skin. */
  readonly joints: Uint16Array;
  /** A vertex's weights add up to 1. */
  readonly weights: Float32Array;
  readonly blendShapes: readonly BlendShape[];
}

export interface Skin {
  /** Each joint's node in the Rig. */
  readonly nodes: readonly number[];
  /** 16 numbers a joint, column-major: from the mesh's frame to the joint's. */
  readonly inverseBinds: Float64Array;
}

const corner = newVec3();
const edgeA = newVec3();
const edgeB = newVec3();

/** A face's normal times twice its area. */
export function faceVector(out: vec3, positions: ArrayLike<number>, triangles: Uint32Array, face: number): vec3 {
  readVec3(corner, positions, triangles[face * 3]);
  vec3.subtract(edgeA, readVec3(edgeA, positions, triangles[face * 3 + 1]), corner);
  vec3.subtract(edgeB, readVec3(edgeB, positions, triangles[face * 3 + 2]), corner);
  return vec3.cross(out, edgeA, edgeB);
}

/** The given normals at unit length. One that is missing or zero becomes the area-weighted mean of its faces'. */
export function unitNormals(
  given: Float32Array | undefined,
  positions: Float32Array,
  triangles: Uint32Array,
): Float32Array {
  const sums = new Float64Array(positions.length);
  const normal = newVec3();
  for (let at = 0; at < triangles.length; at++) {
    if (at % 3 === 0) faceVector(normal, positions, triangles, at / 3);
    for (let axis = 0; axis < 3; axis++) sums[triangles[at] * 3 + axis] += normal[axis];
  }
  const normals = new Float32Array(positions.length);
  for (let vertex = 0; vertex < normals.length / 3; vertex++) {
    if (!given || !(vec3.squaredLength(readVec3(normal, given, vertex)) > 0)) readVec3(normal, sums, vertex);
    writeVec3(normals, vertex, vec3.squaredLength(normal) > 0 ? vec3.normalize(normal, normal) : UP);
  }
  return normals;
}
