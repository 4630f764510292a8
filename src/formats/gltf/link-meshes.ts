import { mat4, vec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { newMat4 } from '../../math/matrices.js';
import { newQuat, rotationBetween } from '../../math/rotations.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import type { Rig } from '../../rig/rig.js';
import { unitNormals } from '../../skin/mesh.js';
import { transformed, type Image, type MeshMaterial } from '../mesh/mesh.js';
import { primitiveTriangles } from '../mesh/primitives.js';
import { readRobotMeshes, type LinkMesh } from '../mesh/robot.js';
import { INDEX_DATA, VERTEX_DATA, type AssetBuilder } from './builder.js';

/** A bone's radius over its length, and the most that it may be in metres. */
const BONE_THICKNESS = 0.15;
const THICKEST_BONE = 0.025;
const BONE_MATERIAL: MeshMaterial = { name: 'bone', color: [0.72, 0.69, 0.64, 1] };

/** A rod from each joint to each of its children, so that a bare skeleton can be seen. */
function boneMeshes(rig: Rig): LinkMesh[] {
  return [...rig.parents].flatMap((parent, node) => {
    const offset = readVec3(newVec3(), rig.restTranslations, node);
    const length = vec3.length(offset);
    if (parent < 0 || length === 0) return [];
    const radius = Math.min(length * BONE_THICKNESS, THICKEST_BONE / rig.basis.scale);
    const rotation = rotationBetween(newQuat(), UP, vec3.normalize(newVec3(), offset));
    const place = mat4.fromRotationTranslation(newMat4(), rotation, vec3.scale(offset, offset, 0.5));
    const rod = transformed(primitiveTriangles({ kind: 'capsule', radius, length }), place);
    return [{ ...rod, node: parent, name: rig.names[node], material: BONE_MATERIAL }];
  });
}

/** Gives each node of a robot or a bare skeleton its shapes. The glTF's nodes are the Rig's, in the same order. */
export async function addLinkMeshes(
  builder: AssetBuilder,
  { looks, rig }: Character,
  warn: (message: string) => void,
): Promise<void> {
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
  for (const part of looks.kind === 'urdf' ? await readRobotMeshes(looks, warn) : boneMeshes(rig)) {
    const { node, positions, normals, uvs, indices } = part;
    const attributes: Record<string, number> = {
      POSITION: builder.addAccessor(positions, 'VEC3', { target, bounds: true }),
    };
    if (normals) attributes.NORMAL = builder.addAccessor(unitNormals(normals, positions, indices), 'VEC3', { target });
    if (uvs && part.material.texture) attributes.TEXCOORD_0 = builder.addAccessor(uvs, 'VEC2', { target });
    const material = materials.get(part.material) ?? addMaterial(part.material);
    materials.set(part.material, material);
    const mesh = (json.nodes[node].mesh ??= json.meshes.push({ name: rig.names[node], primitives: [] }) - 1);
    json.meshes[mesh].primitives.push({
      attributes,
      material,
      indices: builder.addAccessor(indices, 'SCALAR', { target: INDEX_DATA }),
    });
  }
  if (images.size > 0) json.textures = [...images.values()].map((source) => ({ source }));
}
