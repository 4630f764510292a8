import { vec3 } from 'gl-matrix';
import { readVec3 } from '../math/flat.js';
import { DEGREE } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import type { SkinMesh } from './mesh.js';

/** Normals further apart than this make a hard edge. It allows for 8-bit normals. */
const SMOOTH_COSINE = Math.cos(2 * DEGREE);
/** Positions count as the same on a grid of this many steps across the meshes. */
const GRID_STEPS = 2 ** 16;
const WEIGHT_TOLERANCE = 0.02;
/** How many groups at one position a vertex is compared with, which bounds the work on a degenerate mesh. */
const MOST_GROUPS_AT_A_POINT = 32;

interface Member {
  readonly mesh: SkinMesh;
  readonly vertex: number;
  readonly group: number;
}

const a = newVec3();
const b = newVec3();

function weightOn({ influences, joints, weights }: SkinMesh, vertex: number, joint: number): number {
  let sum = 0;
  for (let slot = vertex * influences; slot < (vertex + 1) * influences; slot++)
    if (joints[slot] === joint) sum += weights[slot];
  return sum;
}

function isSmoothWith(member: Member, mesh: SkinMesh, vertex: number): boolean {
  if (vec3.dot(readVec3(a, member.mesh.normals, member.vertex), readVec3(b, mesh.normals, vertex)) < SMOOTH_COSINE)
    return false;
  return mesh.joints
    .subarray(vertex * mesh.influences, (vertex + 1) * mesh.influences)
    .every(
      (joint) =>
        Math.abs(weightOn(mesh, vertex, joint) - weightOn(member.mesh, member.vertex, joint)) < WEIGHT_TOLERANCE,
    );
}

/**
 * For each mesh, a number for each vertex that is the same where position, normal and weights are: one point of a
 * smooth surface. It is −1 for a vertex that no face uses.
 */
export function smoothingGroups(meshes: readonly SkinMesh[]): Int32Array[] {
  let extent = 1e-30;
  for (const { positions } of meshes) for (const value of positions) extent = Math.max(extent, Math.abs(value));
  const cellOf = (value: number): number => Math.round((value / extent + 1) * GRID_STEPS);
  const side = 2 * GRID_STEPS + 1;
  const cells = new Map<number, Member[]>();
  let count = 0;
  return meshes.map((mesh) => {
    const groups = new Int32Array(mesh.positions.length / 3).fill(-1);
    for (const vertex of mesh.triangles) {
      if (groups[vertex] >= 0) continue;
      readVec3(a, mesh.positions, vertex);
      const key = (cellOf(a[0]) * side + cellOf(a[1])) * side + cellOf(a[2]);
      const members = cells.get(key) ?? [];
      const twin = members.find((member) => isSmoothWith(member, mesh, vertex));
      groups[vertex] = twin ? twin.group : count++;
      if (!twin && members.length < MOST_GROUPS_AT_A_POINT) members.push({ mesh, vertex, group: groups[vertex] });
      cells.set(key, members);
    }
    return groups;
  });
}
