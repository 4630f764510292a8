import { Primitive, type Accessor } from '@gltf-transform/core';
import { unitNormals, type SkinMesh } from '../../skin/mesh.js';
import { floatsOf, numbersOf } from './document.js';

type Refuse = (cause: string) => never;

export function trianglesOf(primitive: Primitive, vertexCount: number): Uint32Array {
  const indices = primitive.getIndices();
  const order = indices
    ? Uint32Array.from(numbersOf(indices))
    : Uint32Array.from({ length: vertexCount }, (_, at) => at);
  const mode = primitive.getMode();
  if (mode === Primitive.Mode.TRIANGLES) return order.subarray(0, order.length - (order.length % 3));
  const fan = mode === Primitive.Mode.TRIANGLE_FAN;
  if (!fan && mode !== Primitive.Mode.TRIANGLE_STRIP) return new Uint32Array();
  const triangles = new Uint32Array(Math.max(0, order.length - 2) * 3);
  for (let face = 0; face < triangles.length / 3; face++) {
    const odd = fan ? 0 : face % 2;
    triangles.set([order[fan ? 0 : face], order[face + 1 + odd], order[face + 2 - odd]], face * 3);
  }
  return triangles;
}

function influencesOf(
  primitive: Primitive,
  vertexCount: number,
  jointCount: number,
  refuse: Refuse,
): Pick<SkinMesh, 'influences' | 'joints' | 'weights'> {
  const sets: [Float32Array, Float32Array][] = [];
  while (jointCount > 0) {
    const [joints, weights] = ['JOINTS', 'WEIGHTS'].map((kind) => primitive.getAttribute(`${kind}_${sets.length}`));
    if (!joints || !weights) break;
    if (joints.getType() !== 'VEC4' || weights.getType() !== 'VEC4') refuse('its joints and weights are not in fours');
    sets.push([floatsOf(joints), floatsOf(weights)]);
  }
  const influences = Math.max(1, sets.length * 4);
  const joints = new Uint16Array(vertexCount * influences);
  const weights = new Float32Array(vertexCount * influences);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const start = vertex * influences;
    let sum = 0;
    for (let slot = 0; slot < sets.length * 4; slot++) {
      const [setJoints, setWeights] = sets[slot >> 2];
      const [joint, weight] = [setJoints[vertex * 4 + (slot & 3)], setWeights[vertex * 4 + (slot & 3)]];
      if (!(weight > 0 && weight < Infinity)) continue;
      if (!(joint >= 0 && joint < jointCount))
        refuse(`vertex ${vertex} is bound to joint ${joint}, which its skin lacks`);
      joints[start + slot] = joint;
      sum += weights[start + slot] = weight;
    }
    if (sum === 0) weights[start] = 1;
    else for (let slot = 0; slot < influences; slot++) weights[start + slot] /= sum;
  }
  return { influences, joints, weights };
}

/** Undefined for points and lines. With a `jointCount` of 0, every vertex is bound to joint 0 alone. */
export function readSkinMesh(
  primitive: Primitive,
  jointCount: number,
  shapeNames: readonly string[],
  refuse: Refuse,
): SkinMesh | undefined {
  const vectors = (accessor: Accessor | null): Float32Array | undefined => {
    if (accessor && accessor.getType() !== 'VEC3') refuse('its positions or normals are not 3D vectors');
    return accessor ? floatsOf(accessor) : undefined;
  };
  const positions = vectors(primitive.getAttribute('POSITION')) ?? new Float32Array();
  const vertexCount = positions.length / 3;
  const triangles = trianglesOf(primitive, vertexCount);
  if (triangles.length === 0 || vertexCount === 0) return undefined;
  if (!positions.every(Number.isFinite)) refuse('a position is not a number');
  if (triangles.some((vertex) => vertex >= vertexCount)) refuse('a face names a vertex that does not exist');
  return {
    positions,
    normals: unitNormals(vectors(primitive.getAttribute('NORMAL')), positions, triangles),
    triangles,
    ...influencesOf(primitive, vertexCount, jointCount, refuse),
    blendShapes: primitive.listTargets().map((target, index) => ({
      name: shapeNames[index] ?? String(index),
      positions: vectors(target.getAttribute('POSITION')) ?? new Float32Array(positions.length),
      normals: vectors(target.getAttribute('NORMAL')),
    })),
  };
}
