import { mat3, mat4, vec3, type ReadonlyMat4 } from 'gl-matrix';
import { readVec3, writeVec3 } from '../../math/flat.js';
import { newVec3 } from '../../math/vectors.js';

export interface Image {
  readonly name: string;
  readonly mimeType: 'image/png' | 'image/jpeg';
  readonly bytes: Uint8Array;
}

/** Red, green, blue and alpha, a byte each. */
export type Pixels = { width: number; height: number; data: Uint8ClampedArray | Uint8Array };

export interface MeshMaterial {
  readonly name: string;
  /** Linear red, green, blue and alpha. It multiplies the texture. */
  readonly color: readonly [number, number, number, number];
  readonly texture?: Image;
  readonly roughness?: number;
  /** Whether the texture's alpha cuts holes, as in hair. */
  readonly isCutOut?: boolean;
}

export interface Triangles {
  readonly positions: Float32Array;
  /** Without them the faces are flat. */
  readonly normals?: Float32Array;
  /** As in glTF: v runs down the image. */
  readonly uvs?: Float32Array;
  /** Counter-clockwise from outside. */
  readonly indices: Uint32Array;
}

/** What a mesh file holds for one material. */
export interface MeshPart extends Triangles {
  readonly material?: MeshMaterial;
}

/** The files that a mesh names, by those names. Undefined where one is missing or of no use. */
export interface Companions {
  text(name: string): Promise<string | undefined>;
  image(name: string): Promise<Image | undefined>;
}

/** Mesh files and URDF give colours in sRGB. Alpha stays as it is. */
export function linearColor([red, green, blue, alpha = 1]: readonly number[]): MeshMaterial['color'] {
  const unit = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);
  const linear = (value: number): number => (value > 0.04045 ? ((value + 0.055) / 1.055) ** 2.4 : value / 12.92);
  return [linear(unit(red)), linear(unit(green)), linear(unit(blue)), unit(alpha)];
}

/** What carries normals when `matrix` carries points. */
export function normalMatrix(matrix: ReadonlyMat4): mat3 {
  const out = new Float64Array(9);
  return mat3.normalFromMat4(out, matrix) ?? mat3.identity(out);
}

export function mapVectors(vectors: ArrayLike<number>, change: (vector: vec3, index: number) => vec3): Float32Array {
  const out = new Float32Array(vectors.length);
  const vector = newVec3();
  for (let index = 0; index < vectors.length / 3; index++)
    writeVec3(out, index, change(readVec3(vector, vectors, index), index));
  return out;
}

/** A transformed copy. Under a reflection the faces still look outwards. */
export function transformed<Mesh extends Triangles>(mesh: Mesh, matrix: ReadonlyMat4): Mesh {
  const turn = normalMatrix(matrix);
  const { positions, normals, indices } = mesh;
  return {
    ...mesh,
    positions: mapVectors(positions, (point) => vec3.transformMat4(point, point, matrix)),
    normals:
      normals && mapVectors(normals, (normal) => vec3.normalize(normal, vec3.transformMat3(normal, normal, turn))),
    indices: mat4.determinant(matrix) < 0 ? indices.map((_index, at) => indices[at + [0, 1, -1][at % 3]]) : indices,
  };
}

/** The values of some vertices, `width` numbers each. */
export function pick(values: ArrayLike<number>, width: number, vertices: ArrayLike<number>): Float32Array {
  const picked = new Float32Array(vertices.length * width);
  for (let at = 0; at < picked.length; at++)
    picked[at] = values[vertices[Math.floor(at / width)] * width + (at % width)];
  return picked;
}

/** The corners of the box around points of `width` numbers each. */
export function boundsOf(values: ArrayLike<number>, width: number): { min: number[]; max: number[] } {
  const min = new Array<number>(width).fill(Infinity);
  const max = new Array<number>(width).fill(-Infinity);
  for (let at = 0; at < values.length; at++) {
    min[at % width] = Math.min(min[at % width], values[at]);
    max[at % width] = Math.max(max[at % width], values[at]);
  }
  return { min, max };
}

/** What `known` holds under a key, made and kept there on first use. */
export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Value;
}
