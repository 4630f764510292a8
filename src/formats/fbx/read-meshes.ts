import { resolveObjectURL } from 'node:buffer';
import { parse, posix, win32 } from 'node:path';
import type { BufferGeometry, Material, Mesh, MeshPhongMaterial, Texture } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { clamp } from '../../math/scalars.js';
import { fileSource, readWhole } from '../bytes.js';
import type { AssetBuilder } from '../gltf/builder.js';
import { portableImage } from '../mesh/images.js';
import { pick, remembered, type Image, type MeshMaterial } from '../mesh/mesh.js';
import type { Resources } from '../urdf/resources.js';

/** The vertices of each material's faces, by the material's index. */
function cornersByMaterial({ index, groups }: BufferGeometry): Map<number, number[]> {
  const corners = new Map<number, number[]>();
  const all = index?.array ?? [];
  for (const { start, count, materialIndex = 0 } of groups.length > 0 ? groups : [{ start: 0, count: all.length }]) {
    const own = remembered(corners, materialIndex, () => []);
    for (let at = start; at < Math.min(start + count, all.length); at++) own.push(all[at]);
  }
  return corners;
}

/** Copies meshes into a glTF in metres, with their colours, colour textures, weights and blend shapes. */
export class MeshCopier {
  private readonly materials = new Map<Material, Promise<MeshMaterial>>();
  private readonly images = new Map<string, Promise<Image | undefined>>();

  constructor(
    private readonly builder: AssetBuilder,
    private readonly metres: number,
    private readonly around: { resources: Resources; file: string; warn: (message: string) => void },
  ) {}

  /** `jointOf` gives the glTF skin's joint for each bone of the mesh's skeleton. */
  async add(node: number, mesh: Mesh, jointOf?: readonly number[]): Promise<void> {
    if (!mesh.geometry.getAttribute('position')?.count) return;
    const geometry = mergeVertices(mesh.geometry);
    const materials = [mesh.material].flat();
    for (const [slot, corners] of cornersByMaterial(geometry)) {
      const vertices = [...new Set(corners)];
      const renumbered = new Map(vertices.map((vertex, index) => [vertex, index]));
      const own = (name: string): Float32Array | undefined => {
        const attribute = geometry.hasAttribute(name) ? geometry.getAttribute(name) : undefined;
        return attribute && pick(attribute.array, attribute.itemSize, vertices);
      };
      const inMetres = (values: ArrayLike<number>): Float32Array =>
        pick(values, 3, vertices).map((value) => value * this.metres || 0);
      const [material, weights] = [materials[slot] ?? materials[0], jointOf && own('skinWeight')];
      const joints = weights && own('skinIndex')?.map((bone, at) => (weights[at] > 0 ? (jointOf?.[bone] ?? 0) : 0));
      this.builder.addPart(node, {
        positions: inMetres(geometry.getAttribute('position').array),
        normals: own('normal'),
        uvs: own('uv')?.map((value, at) => (at % 2 === 0 ? value : 1 - value) || 0),
        indices: Uint32Array.from(corners, (vertex) => renumbered.get(vertex) ?? 0),
        joints: joints && Uint16Array.from(joints),
        weights,
        blendShapes: (geometry.morphAttributes.position ?? []).map(({ array }, shape) => ({
          name: mesh.geometry.morphAttributes.position?.[shape].name ?? '',
          positions: inMetres(array),
        })),
        material: await remembered(this.materials, material, () => this.convert(material as MeshPhongMaterial)),
      });
    }
  }

  private async convert({ name, color, opacity, map, alphaMap }: MeshPhongMaterial): Promise<MeshMaterial> {
    const file: unknown = map?.userData.file;
    const texture =
      map && typeof file === 'string'
        ? await remembered(this.images, file, () => this.readImage(map, file))
        : undefined;
    // The loader takes colours for sRGB, where exporters write them linear. A texture replaces the colour.
    const { r, g, b } = texture ? { r: 1, g: 1, b: 1 } : color.clone().convertLinearToSRGB();
    const [red, green, blue, alpha] = [r, g, b, opacity || 1].map((value) => clamp(value, 0, 1) || 0);
    return { name, color: [red, green, blue, alpha], texture, isCutOut: Boolean(alphaMap) };
  }

  private async readImage({ name }: Texture, file: string): Promise<Image | undefined> {
    const bytes = await this.bytesOf(file);
    const image = bytes && (await portableImage(name, bytes));
    const problem = bytes ? 'is not a PNG, JPEG or WebP' : 'is neither in the file nor beside it';
    if (!image)
      this.around.warn(`${this.around.file}: the texture "${bytes ? name : file}" ${problem}, so it is left out.`);
    return image;
  }

  /** A path in the file is one on its author's machine, so only its last part is looked for, in the usual folders. */
  private async bytesOf(file: string): Promise<Uint8Array | undefined> {
    if (file.startsWith('data:')) return Buffer.from(file.slice(file.indexOf(',') + 1), 'base64');
    const embedded = resolveObjectURL(file);
    if (embedded) return new Uint8Array(await embedded.arrayBuffer().finally(() => URL.revokeObjectURL(file)));
    for (const folder of ['.', `${parse(this.around.file).name}.fbm`, 'textures']) {
      const found = this.around.resources.find(posix.join(folder, win32.basename(file)));
      if ('path' in found) return readWhole(await fileSource(found.path));
    }
    return undefined;
  }
}
