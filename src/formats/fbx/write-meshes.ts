import { BufferAttribute, BufferGeometry, MeshStandardMaterial, RepeatWrapping, Texture } from 'three';
import { sum } from '../../math/lists.js';
import { remembered, type Image } from '../mesh/mesh.js';
import type { Material, TextureMap } from '../usd/material.js';
import { Namer } from '../usd/names.js';
import type { Surface } from '../usd/surface.js';

/** FBX's own unit, which Maya and Unreal work in. */
export const CENTIMETRES = 100;
const SLOTS = { diffuseColor: 'map', emissiveColor: 'emissiveMap', normal: 'normalMap', opacity: 'alphaMap' } as const;

/** In a binary FBX, two control characters part a name from its class. */
export const safeName = (name: string): string => name.replace(/\p{Cc}/gu, '_');

/** The four heaviest joints of each vertex, which is as many as the exporter takes. */
function heaviestFour({
  positions,
  influences,
  joints,
  weights,
}: Surface): Record<'skinIndex' | 'skinWeight', Float32Array> {
  const count = positions.length / 3;
  const [skinIndex, skinWeight] = [new Float32Array(4 * count), new Float32Array(4 * count)];
  for (let vertex = 0; vertex < count; vertex++) {
    const shares = new Map<number, number>();
    for (let slot = vertex * influences; slot < (vertex + 1) * influences; slot++)
      shares.set(joints[slot], (shares.get(joints[slot]) ?? 0) + weights[slot]);
    const kept = [...shares].sort(([, a], [, b]) => b - a).slice(0, 4);
    const total = sum(kept.map(([, weight]) => weight));
    kept.forEach(
      ([joint, weight], at) => ([skinIndex[4 * vertex + at], skinWeight[4 * vertex + at]] = [joint, weight / total]),
    );
  }
  return { skinIndex, skinWeight };
}

/** Makes three.js's geometries and materials of Surfaces. */
export class MeshMaker {
  /** Each texture's image, and a file name for it that no other image has. */
  readonly images = new Map<Texture, { bytes: Uint8Array; fileName: string }>();
  private readonly materials = new Map<Material, MeshStandardMaterial>();
  private readonly textures = new Map<Image, Texture>();
  private readonly fileNames = new Namer();
  private count = 0;

  /** The exporter's identifiers come from `uuid`s, which are random. With these, the same input gives the same bytes. */
  numbered<Item extends { uuid: string }>(item: Item): Item {
    return Object.assign(item, { uuid: `standin_item_${this.count++}` });
  }

  partsOf(surface: Surface): [BufferGeometry, MeshStandardMaterial[]] {
    const { positions, normals, colors, uvs, indices, shapes, materials } = surface;
    const geometry = this.numbered(new BufferGeometry()).setIndex(new BufferAttribute(indices, 1));
    const lengths = (values: Float32Array): BufferAttribute =>
      new BufferAttribute(
        values.map((value) => value * CENTIMETRES),
        3,
      );
    geometry.setAttribute('position', lengths(positions));
    if (normals) geometry.setAttribute('normal', new BufferAttribute(normals, 3));
    if (colors) geometry.setAttribute('color', new BufferAttribute(colors, 3));
    uvs.forEach((set, index) => geometry.setAttribute(`uv${index || ''}`, new BufferAttribute(set, 2)));
    for (const [name, values] of Object.entries(surface.influences > 0 ? heaviestFour(surface) : {}))
      geometry.setAttribute(name, new BufferAttribute(values, 4));
    if (shapes.length > 0)
      geometry.morphAttributes.position = shapes.map((shape) =>
        Object.assign(lengths(shape.positions), { name: safeName(shape.label) }),
      );
    geometry.morphTargetsRelative = true;
    const slots = [...new Set(materials)];
    materials.forEach((material, face) => {
      if (material === materials[face - 1]) geometry.groups[geometry.groups.length - 1].count += 3;
      else geometry.addGroup(3 * face, 3, slots.indexOf(material));
    });
    return [geometry, slots.map((material) => remembered(this.materials, material, () => this.convert(material)))];
  }

  private convert({ name, values, maps }: Material): MeshStandardMaterial {
    const { metallic = 0, roughness = 1, opacity = 1 } = values as Record<string, number | undefined>;
    const material = this.numbered(
      new MeshStandardMaterial({ name: safeName(name), metalness: metallic, roughness, opacity }),
    );
    material.color.fromArray([values.diffuseColor ?? [1, 1, 1]].flat());
    for (const map of maps) {
      // A map's factor of 1 is no value for the whole surface, and FBX has no such map.
      if (map.feeds.metallic) material.metalness = 0;
      for (const [input, slot] of Object.entries(SLOTS))
        if (input in map.feeds) material[slot] = remembered(this.textures, map.image, () => this.textureOf(map));
    }
    material.emissive.fromArray([values.emissiveColor ?? [0, 0, 0]].flat());
    return material;
  }

  private textureOf({ image, transform }: TextureMap): Texture {
    const name = this.fileNames.take(image.name, 'image');
    const texture = Object.assign(this.numbered(new Texture()), { name, wrapS: RepeatWrapping, wrapT: RepeatWrapping });
    if (transform) texture.repeat.fromArray(transform.scale);
    if (transform) texture.offset.fromArray(transform.translation);
    this.images.set(texture, {
      bytes: image.bytes,
      fileName: `${name}.${image.mimeType === 'image/png' ? 'png' : 'jpg'}`,
    });
    return texture;
  }
}
