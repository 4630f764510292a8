import type { Material } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import { newMat4 } from '../../math/matrices.js';
import type { ByteSource } from '../bytes.js';
import { floatsOf, toDocument } from '../gltf/document.js';
import { readAsset } from '../gltf/read-asset.js';
import { readSkinMesh } from '../gltf/skin-mesh.js';
import { portableImage } from './images.js';
import { transformed, type MeshMaterial, type MeshPart } from './mesh.js';

const Y_UP_TO_Z_UP = mat4.fromXRotation(newMat4(), Math.PI / 2);

function refuse(cause: string): never {
  throw new Error(cause);
}

/** Reads a GLB's scene as rigid triangles, turned from glTF's Y up to a link's Z up. */
export async function readGlb(source: ByteSource): Promise<MeshPart[]> {
  const asset = await readAsset(source, source.name, () => {});
  const root = (await toDocument(asset, source.name)).getRoot();
  const materials = new Map<Material | null, MeshMaterial>();
  for (const material of root.listMaterials()) {
    const image = material.getBaseColorTexture();
    const texture = image ? await portableImage(image.getName(), image.getImage() ?? new Uint8Array()) : undefined;
    materials.set(material, { name: material.getName(), color: material.getBaseColorFactor(), texture });
  }
  const parts: MeshPart[] = [];
  (root.getDefaultScene() ?? root.listScenes().at(0))?.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const mesh = readSkinMesh(primitive, 0, [], refuse);
      if (!mesh) continue;
      const coordinates = primitive.getAttribute('TEXCOORD_0');
      const part = {
        positions: mesh.positions,
        normals: primitive.getAttribute('NORMAL') ? mesh.normals : undefined,
        uvs: coordinates ? floatsOf(coordinates) : undefined,
        indices: mesh.triangles,
        material: materials.get(primitive.getMaterial()),
      };
      parts.push(transformed(part, mat4.multiply(newMat4(), Y_UP_TO_Z_UP, node.getWorldMatrix())));
    }
  });
  return parts;
}
