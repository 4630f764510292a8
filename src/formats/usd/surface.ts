import type { BlendShape } from '../../skin/mesh.js';
import type { Material } from './material.js';

/** A triangle mesh on its way into USD, in the bind pose if it is skinned. */
export interface Surface {
  readonly name: string;
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
  readonly indices: Uint32Array;
  /** Sets of texture coordinates, with v running down the image. */
  readonly uvs: readonly Float32Array[];
  readonly colors?: Float32Array;
  /** One for each face. */
  readonly materials: readonly Material[];
  /** Entries of `joints` and `weights` a vertex; 0 without a skin. */
  readonly influences: number;
  /** Joints of the skeleton. */
  readonly joints: Float32Array;
  readonly weights: Float32Array;
  /** Under the identifiers by which an animation drives them. */
  readonly shapes: readonly (BlendShape & { readonly label: string })[];
  /** For each vertex, the one whose point it shares. Each keeps its own normal, colour and texture coordinates. */
  readonly leaders?: Uint32Array;
}

/** Some faces of a surface. */
export interface Patch {
  readonly surface: Surface;
  readonly faces: readonly number[];
}

export function wholeOf(surface: Surface): Patch {
  return { surface, faces: [...surface.materials.keys()] };
}

/** The vertices that a patch uses, in their order. */
export function verticesOf({ surface, faces }: Patch): number[] {
  const used = new Set<number>();
  for (const face of faces) for (let at = face * 3; at < face * 3 + 3; at++) used.add(surface.indices[at]);
  return [...used].sort((a, b) => a - b);
}

/** Joins patches into one surface, of only the vertices that they use. What one of them lacks gets a neutral value. */
export function assemble(name: string, patches: readonly Patch[]): Surface {
  const surfaces = patches.map(({ surface }) => surface);
  const used = patches.map(verticesOf);
  const count = used.reduce((sum, vertices) => sum + vertices.length, 0);

  const gather = (width: number, field: (surface: Surface) => Float32Array | undefined, neutral = 0): Float32Array => {
    const out = new Float32Array(count * width).fill(neutral);
    let start = 0;
    surfaces.forEach((surface, patch) => {
      const values = field(surface);
      const own = values ? values.length / (surface.positions.length / 3) : 0;
      for (const vertex of used[patch]) {
        for (let part = 0; values && part < own; part++) out[start + part] = values[vertex * own + part];
        start += width;
      }
    });
    return out;
  };
  const optional: (...args: Parameters<typeof gather>) => Float32Array | undefined = (width, field, neutral) =>
    surfaces.some(field) ? gather(width, field, neutral) : undefined;

  const indices: number[] = [];
  let first = 0;
  patches.forEach(({ surface, faces }, patch) => {
    const renumbered = new Uint32Array(surface.positions.length / 3);
    for (const vertex of used[patch]) renumbered[vertex] = first++;
    for (const face of faces)
      for (let at = face * 3; at < face * 3 + 3; at++) indices.push(renumbered[surface.indices[at]]);
  });

  const most = (size: (surface: Surface) => number): number =>
    surfaces.reduce((top, one) => Math.max(top, size(one)), 0);
  const influences = most((surface) => surface.influences);
  const labels = new Map(surfaces.flatMap(({ shapes }) => shapes.map((shape) => [shape.name, shape.label] as const)));
  return {
    name,
    positions: gather(3, (surface) => surface.positions),
    normals: optional(3, (surface) => surface.normals),
    indices: Uint32Array.from(indices),
    uvs: Array.from({ length: most(({ uvs }) => uvs.length) }, (_, set) => gather(2, ({ uvs }) => uvs.at(set))),
    colors: optional(3, (surface) => surface.colors, 1),
    materials: patches.flatMap(({ surface, faces }) => faces.map((face) => surface.materials[face])),
    influences,
    joints: gather(influences, (surface) => surface.joints),
    weights: gather(influences, (surface) => surface.weights),
    shapes: [...labels].map(([shape, label]) => {
      const find = ({ shapes }: Surface): BlendShape | undefined => shapes.find((other) => other.name === shape);
      const positions = gather(3, (surface) => find(surface)?.positions);
      return { name: shape, label, positions, normals: optional(3, (surface) => find(surface)?.normals) };
    }),
  };
}
