import { vec3 } from 'gl-matrix';
import { mean, sum } from '../../math/lists.js';
import { newVec3 } from '../../math/vectors.js';
import { faceVector } from '../../skin/mesh.js';
import { boundsOf, pick } from '../../formats/mesh/mesh.js';
import { verticesOf, type Patch } from '../../formats/usd/surface.js';

/** USD's axes. */
export const Axis = { left: 0, up: 1, forward: 2 } as const;

/** Metres. It keeps a line through the middle of a face off the seam that often runs there. */
const ASIDE = [3.1e-4, 1.7e-4, 2.3e-4];

/** A connected piece of one material, with the measures by which it is recognised. */
export interface Island extends Patch {
  /** The names of its mesh and its material, as lower-case words. */
  readonly label: string;
  readonly vertices: readonly number[];
  readonly least: readonly number[];
  readonly most: readonly number[];
  readonly centre: readonly number[];
  readonly area: number;
}

export function measure(patch: Patch): Island {
  const { surface, faces } = patch;
  const vertices = verticesOf(patch);
  const { min: least, max: most } = boundsOf(pick(surface.positions, 3, vertices), 3);
  const normal = newVec3();
  const names = `${surface.name} ${surface.materials[faces[0]].name}`;
  return {
    ...patch,
    label: names
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replace(/[^\p{L}]+/gu, ' ')
      .toLowerCase(),
    vertices,
    least,
    most,
    centre: least.map((value, axis) => (value + most[axis]) / 2),
    area: sum(faces.map((face) => vec3.length(faceVector(normal, surface.positions, surface.indices, face)) / 2)),
  };
}

export function widthOf({ least, most }: Island): number {
  return most[Axis.left] - least[Axis.left];
}

export function meanOver({ vertices }: Island, value: (vertex: number) => number): number {
  return mean(vertices.map(value));
}

/** Where the line through a point along an axis meets the island, and whether the face there looks along that axis. */
export function crossings(island: Island, point: readonly number[], axis: number): { at: number; along: boolean }[] {
  const { positions, indices } = island.surface;
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  return island.faces.flatMap((face) => {
    const from = (corner: number, part: number): number =>
      positions[indices[face * 3 + (corner % 3)] * 3 + part] - point[part] - ASIDE[part];
    const shares = [0, 1, 2].map((at) => from(at + 1, u) * from(at + 2, v) - from(at + 1, v) * from(at + 2, u));
    const total = shares[0] + shares[1] + shares[2];
    if (total === 0 || shares.some((share) => share / total < -1e-9)) return [];
    return [{ at: sum(shares.map((share, at) => (share / total) * from(at, axis))), along: total > 0 }];
  });
}
