import { remembered } from '../../formats/mesh/mesh.js';
import type { Patch, Surface } from '../../formats/usd/surface.js';

/** Metres. Welding moves no vertex further, at rest or under any one blend shape. */
export const WELD_TOLERANCE = 1e-4;
const WEIGHT_TOLERANCE = 1e-3;

/** A vertex's total weight on the joints that pass a test. */
export function weightOn(surface: Surface, vertex: number, counts: (joint: number) => boolean): number {
  const { influences, joints, weights } = surface;
  let sum = 0;
  for (let slot = vertex * influences; slot < (vertex + 1) * influences; slot++)
    if (counts(joints[slot])) sum += weights[slot];
  return sum;
}

/** Closed lips touch, but are no seam: they part under a blend shape or a jaw bone. */
function stayTogether(surface: Surface, a: number, b: number): boolean {
  const { positions, shapes, influences, joints } = surface;
  const isNear = (offsets?: Float32Array): boolean => {
    const apart = (axis: number): number =>
      positions[a * 3 + axis] - positions[b * 3 + axis] + (offsets ? offsets[a * 3 + axis] - offsets[b * 3 + axis] : 0);
    return Math.hypot(apart(0), apart(1), apart(2)) < WELD_TOLERANCE;
  };
  const weighsAlike = (joint: number): boolean =>
    Math.abs(weightOn(surface, a, (at) => at === joint) - weightOn(surface, b, (at) => at === joint)) <
    WEIGHT_TOLERANCE;
  return (
    isNear() &&
    joints.subarray(a * influences, (a + 1) * influences).every(weighsAlike) &&
    shapes.every((shape) => isNear(shape.positions))
  );
}

/** For each vertex, the first that it coincides with. A leader follows no other, so errors do not add up. */
export function findLeaders(surface: Surface): Uint32Array {
  const { positions } = surface;
  const cells = new Map<string, number[]>();
  const cellOf = (value: number): number => Math.floor(value / (16 * WELD_TOLERANCE));
  return new Uint32Array(positions.length / 3).map((_, vertex) => {
    const point = [...positions.subarray(vertex * 3, vertex * 3 + 3)];
    const key = point.map(cellOf).join();
    const leader = cells.get(key)?.find((other) => stayTogether(surface, vertex, other));
    if (leader !== undefined) return leader;
    // A leader is listed in every cell that it reaches into.
    const [xs, ys, zs] = point.map((value) => new Set([value - WELD_TOLERANCE, value + WELD_TOLERANCE].map(cellOf)));
    for (const x of xs)
      for (const y of ys) for (const z of zs) remembered(cells, `${x},${y},${z}`, () => []).push(vertex);
    return vertex;
  });
}

/** Splits a patch into the pieces that shared points connect, largest first. */
export function piecesOf({ surface, faces }: Patch, leaders: Uint32Array): Patch[] {
  const parents = leaders.slice();
  const topOf = (corner: number): number => {
    let at = surface.indices[corner];
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  for (const face of faces) for (const corner of [1, 2]) parents[topOf(face * 3 + corner)] = topOf(face * 3);
  const pieces = new Map<number, number[]>();
  for (const face of faces) remembered(pieces, topOf(face * 3), () => []).push(face);
  return [...pieces.values()].sort((a, b) => b.length - a.length).map((own) => ({ surface, faces: own }));
}
