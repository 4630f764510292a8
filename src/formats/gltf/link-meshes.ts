import { vec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { newQuat, rotationBetween } from '../../math/rotations.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Character, RobotLooks, Shape } from '../../rig/character.js';
import type { Rig } from '../../rig/rig.js';
import { unitNormals } from '../../skin/mesh.js';
import type { Image, MeshMaterial } from '../mesh/mesh.js';
import { readRobotMeshes } from '../mesh/robot.js';
import { INDEX_DATA, VERTEX_DATA, type AssetBuilder } from './builder.js';

/** A bone's radius over its length, and the most that it may be in metres. */
const BONE_THICKNESS = 0.15;
const THICKEST_BONE = 0.025;

/** A rod from each joint to each of its children, so that a bare skeleton can be seen. */
function boneLooks(rig: Rig): Pick<RobotLooks, 'visuals' | 'files'> {
  const visuals = [...rig.parents].flatMap((parent, node): Shape[] => {
    const offset = readVec3(newVec3(), rig.restTranslations, node);
    const length = vec3.length(offset);
    if (parent < 0 || length === 0) return [];
    const [x, y, z, w] = rotationBetween(newQuat(), UP, vec3.normalize(newVec3(), offset));
    const radius = Math.min(length * BONE_THICKNESS, THICKEST_BONE / rig.basis.scale);
    const position = [offset[0] / 2, offset[1] / 2, offset[2] / 2] as const;
    return [{ node: parent, position, rotation: [x, y, z, w], geometry: { kind: 'capsule', radius, length } }];
  });
  return { visuals, files: {} };
}

/** Gives each node of a robot or a bare skeleton its shapes. The glTF's nodes are the Rig's, in the same order. */
export async function addLinkMeshes(builder: AssetBuilder, { looks, rig }: Character, warn: (message: string) => void): Promise<void> {
  const { json } = builder;
  const images = new Map<Image, number>();
  const materials = new Map<MeshMaterial, number>();
  const addTexture = (image: Image): { index: number } => {
    const { name, mimeType, bytes } = image;
    const index = images.get(image) ?? json.images.push({ name, mimeType, bufferView: builder.addView(bytes) }) - 1;
    images.set(image, index);
    return { index };
  };
  const addMaterial = ({ name, color, texture }: MeshMaterial): number => {
    const baseColorTexture = texture && addTexture(texture);
    const pbrMetallicRoughness = { baseColorFactor: color, baseColorTexture, metallicFactor: 0, roughnessFactor: 0.6 };
    return json.materials.push({ name, pbrMetallicRoughness, alphaMode: color[3] < 1 ? 'BLEND' : 'OPAQUE' }) - 1;
  };

  const target = VERTEX_DATA;
  for (const part of await readRobotMeshes(looks.kind === 'urdf' ? looks : boneLooks(rig), warn)) {
    const { node, positions, normals, uvs, indices } = part;
    const attributes: Record<string, number> = { POSITION: builder.addAccessor(positions, 'VEC3', { target, bounds: true }) };
    if (normals) attributes.NORMAL = builder.addAccessor(unitNormals(normals, positions, indices), 'VEC3', { target });
    if (uvs && part.material.texture) attributes.TEXCOORD_0 = builder.addAccessor(uvs, 'VEC2', { target });
    const material = materials.get(part.material) ?? addMaterial(part.material);
    materials.set(part.material, material);
    const mesh = (json.nodes[node].mesh ??= json.meshes.push({ name: rig.names[node], primitives: [] }) - 1);
    json.meshes[mesh].primitives.push({ attributes, material, indices: builder.addAccessor(indices, 'SCALAR', { target: INDEX_DATA }) });
  }
  if (images.size > 0) json.textures = [...images.values()].map((source) => ({ source }));
}
