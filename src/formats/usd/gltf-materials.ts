import { TextureInfo, type Material as GltfMaterial, type Texture } from '@gltf-transform/core';
import type { IOR, PBRSpecularGlossiness, Specular, Transform } from '@gltf-transform/extensions';
import { DEGREE } from '../../math/scalars.js';
import { portableImage } from '../mesh/images.js';
import { remembered, type Image } from '../mesh/mesh.js';
import type { Material, TextureMap } from './material.js';

type Reading = Pick<TextureMap, 'feeds' | 'scale' | 'bias'>;
export type MaterialConverter = (source: GltfMaterial | null, hasColors: boolean) => Promise<Material>;

function wrapOf(mode: number): 'repeat' | 'clamp' | 'mirror' {
  if (mode === TextureInfo.WrapMode.CLAMP_TO_EDGE) return 'clamp';
  return mode === TextureInfo.WrapMode.MIRRORED_REPEAT ? 'mirror' : 'repeat';
}

function samplingOf(info: TextureInfo): Pick<TextureMap, 'uvSet' | 'wrap' | 'transform'> {
  const moved = info.getExtension<Transform>('KHR_texture_transform');
  const [[u, v], angle, scale] = [moved?.getOffset() ?? [0, 0], moved?.getRotation() ?? 0, moved?.getScale() ?? [1, 1]];
  // glTF turns and scales about the image's top left corner, and USD about its bottom left.
  const translation = [u + scale[1] * Math.sin(angle), 1 - v - scale[1] * Math.cos(angle)];
  const still = u === 0 && v === 0 && angle === 0 && scale.every((factor) => factor === 1);
  return {
    uvSet: moved?.getTexCoord() ?? info.getTexCoord(),
    wrap: [wrapOf(info.getWrapS()), wrapOf(info.getWrapT())],
    transform: still ? undefined : { scale, rotation: angle / DEGREE, translation },
  };
}

/** Makes each material and image once. VRM's toon materials become the matte fallback that they carry. */
export function materialConverter(warn: (message: string) => void): MaterialConverter {
  const images = new Map<Texture, Image | undefined>();
  const made = [false, true].map(() => new Map<GltfMaterial | null, Promise<Material>>());

  const imageOf = async (texture: Texture): Promise<Image | undefined> => {
    if (images.has(texture)) return images.get(texture);
    const name = texture.getName().replace(/\.(png|jpe?g|webp|ktx2)$/i, '');
    const image = await portableImage(name, texture.getImage() ?? new Uint8Array());
    if (!image)
      warn(`the texture "${name || images.size}" is left out, as it is not a readable PNG, JPEG, WebP or KTX2.`);
    images.set(texture, image);
    return image;
  };

  const convert = async (source: GltfMaterial, hasColors: boolean): Promise<Material> => {
    const maps: TextureMap[] = [];
    const add = async (texture: Texture | null, info: TextureInfo | null, reading: Reading): Promise<void> => {
      const image = texture && (await imageOf(texture));
      if (image && info) maps.push({ image, ...samplingOf(info), ...reading });
    };
    const glossy = source.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
    const unlit = source.getExtension('KHR_materials_unlit') !== null;
    const color = glossy?.getDiffuseFactor() ?? source.getBaseColorFactor();
    const emissive = unlit ? [0, 0, 0] : source.getEmissiveFactor();
    const metallic = unlit || glossy ? 0 : source.getMetallicFactor();
    const roughness = unlit ? 1 : glossy ? 1 - glossy.getGlossinessFactor() : source.getRoughnessFactor();
    const alphaMode = source.getAlphaMode();
    const seeThrough = alphaMode === 'MASK' || alphaMode === 'BLEND';
    const matte = unlit || source.getExtension<Specular>('KHR_materials_specular')?.getSpecularFactor() === 0;
    const ior = matte ? 1 : source.getExtension<IOR>('KHR_materials_ior')?.getIOR();

    await add(
      glossy ? glossy.getDiffuseTexture() : source.getBaseColorTexture(),
      glossy ? glossy.getDiffuseTextureInfo() : source.getBaseColorTextureInfo(),
      { feeds: { diffuseColor: 'rgb', ...(seeThrough && { opacity: 'a' }) }, scale: color },
    );
    const vertexColors = hasColors && maps.length === 0;
    const normal: Reading = { feeds: { normal: 'rgb' }, scale: [2, 2, 2, 1], bias: [-1, -1, -1, 0] };
    await add(source.getNormalTexture(), source.getNormalTextureInfo(), normal);
    if (emissive.some((value) => value > 0)) {
      const reading: Reading = { feeds: { emissiveColor: 'rgb' }, scale: [...emissive, 1] };
      await add(source.getEmissiveTexture(), source.getEmissiveTextureInfo(), reading);
    }
    if (!unlit) {
      const finish: Reading = { feeds: { roughness: 'g', metallic: 'b' }, scale: [1, roughness, metallic, 1] };
      await add(source.getMetallicRoughnessTexture(), source.getMetallicRoughnessTextureInfo(), finish);
      const strength = source.getOcclusionStrength();
      const shade: Reading = { feeds: { occlusion: 'r' }, scale: [strength, 1, 1, 1], bias: [1 - strength, 0, 0, 0] };
      await add(source.getOcclusionTexture(), source.getOcclusionTextureInfo(), shade);
    }
    const values = {
      diffuseColor: color.slice(0, 3),
      emissiveColor: emissive,
      metallic,
      roughness,
      ...(seeThrough && { opacity: color[3] }),
      ...(alphaMode === 'MASK' && { opacityThreshold: source.getAlphaCutoff() }),
      ...(ior && { ior }),
    };
    return { name: source.getName(), doubleSided: source.getDoubleSided(), values, maps, vertexColors };
  };

  return (source, hasColors) => {
    const plain = { name: 'default', values: { diffuseColor: [0.8, 0.8, 0.8] }, maps: [], vertexColors: hasColors };
    return remembered(made[Number(hasColors)], source, async () => (source ? convert(source, hasColors) : plain));
  };
}
