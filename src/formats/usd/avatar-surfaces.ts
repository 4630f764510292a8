import type { Primitive } from '@gltf-transform/core';
import { mat3, vec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { newVec3 } from '../../math/vectors.js';
import type { BlendShape } from '../../skin/mesh.js';
import type { Avatar, AvatarMesh } from '../gltf/avatar.js';
import { floatsOf } from '../gltf/document.js';
import { mapVectors, normalMatrix, transformed } from '../mesh/mesh.js';
import type { BindPose, BoundMesh } from './binding.js';
import { materialConverter } from './gltf-materials.js';
import type { Material } from './material.js';
import type { ShapeChannel, ShapeChannels } from './shape-channels.js';
import { assemble, wholeOf, type Patch, type Surface } from './surface.js';

function uvSetsOf(primitive: Primitive): Float32Array[] {
  const sets: Float32Array[] = [];
  for (;;) {
    const set = primitive.getAttribute(`TEXCOORD_${sets.length}`);
    if (set?.getType() !== 'VEC2') return sets;
    sets.push(floatsOf(set));
  }
}

/** Times the material's colour, since a UsdPreviewSurface cannot multiply the two. */
function colorsOf(primitive: Primitive): Float32Array | undefined {
  const accessor = primitive.getAttribute('COLOR_0');
  if (!accessor || accessor.getElementSize() < 3) return undefined;
  const [colors, width] = [floatsOf(accessor), accessor.getElementSize()];
  const tint = primitive.getMaterial()?.getBaseColorFactor() ?? [1, 1, 1];
  const picked = new Float32Array(accessor.getCount() * 3);
  return picked.map((_, at) => colors[Math.floor(at / 3) * width + (at % 3)] * tint[at % 3]);
}

function inBindPose(
  { name, mesh, primitive }: AvatarMesh,
  { frame, joints }: BoundMesh,
  material: Material,
  channels: readonly ShapeChannel[],
): Surface {
  const [stretch, turn, normal] = [mat3.fromMat4(new Float64Array(9), frame), normalMatrix(frame), newVec3()];
  // A normal's offsets shrink or grow as it does when it is brought back to unit length.
  const turnOffset = (offset: vec3, vertex: number): vec3 => {
    const length = vec3.length(vec3.transformMat3(normal, readVec3(normal, mesh.normals, vertex), turn));
    return vec3.scale(offset, vec3.transformMat3(offset, offset, turn), 1 / length);
  };
  const moveShape = ({ positions, normals }: BlendShape, shape: number): Surface['shapes'][number] => ({
    name: channels[shape].name,
    label: channels[shape].label,
    positions: mapVectors(positions, (offset) => vec3.transformMat3(offset, offset, stretch)),
    normals: normals && mapVectors(normals, turnOffset),
  });
  return {
    name,
    ...transformed({ positions: mesh.positions, normals: mesh.normals, indices: mesh.triangles }, frame),
    uvs: uvSetsOf(primitive),
    colors: colorsOf(primitive),
    materials: new Array<Material>(mesh.triangles.length / 3).fill(material),
    influences: mesh.influences,
    joints: Float32Array.from(mesh.joints, (joint, slot) => (mesh.weights[slot] > 0 ? (joints.get(joint) ?? 0) : 0)),
    weights: mesh.weights,
    shapes: mesh.blendShapes.map(moveShape),
  };
}

/** One surface for each node that holds a mesh. Meshes that the file does not skin are bound to their bone alone. */
export async function avatarSurfaces(
  avatar: Avatar,
  gltfNodes: readonly number[],
  bindPose: BindPose,
  channels: ShapeChannels,
  warn: (message: string) => void,
): Promise<Surface[]> {
  const importance = ({ mesh }: AvatarMesh): number => new Set(mesh.joints).size;
  const ranked = avatar.meshes.map((part) => ({ part, rank: importance(part) })).sort((a, b) => b.rank - a.rank);
  const bound = new Map(ranked.map(({ part }) => [part, bindPose.bind(part.mesh, part.skin)]));
  const convertMaterial = materialConverter(warn);
  const smooth = new Set(
    avatar.meshes.filter(({ primitive }) => primitive.getAttribute('NORMAL')).map(({ node }) => node),
  );
  const byNode = new Map<number, Patch[]>();
  for (const part of avatar.meshes) {
    const { node, primitive, mesh } = part;
    const material = await convertMaterial(primitive.getMaterial(), primitive.getAttribute('COLOR_0') !== null);
    const names = mesh.blendShapes.map(({ name }) => name);
    const own = names.map((_name, shape) => channels.channelOf(gltfNodes[node], shape, names));
    const placed = inBindPose(part, bound.get(part) as BoundMesh, material, own);
    // A mesh without normals is flat-shaded, in glTF and USD alike.
    const surface = smooth.has(node) ? placed : { ...placed, normals: undefined };
    byNode.set(node, [...(byNode.get(node) ?? []), wholeOf(surface)]);
  }
  return [...byNode.values()].map((patches) => assemble(patches[0].surface.name, patches));
}
