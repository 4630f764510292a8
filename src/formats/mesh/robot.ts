import { posix } from 'node:path';
import { mat4 } from 'gl-matrix';
import { InputError, messageOf } from '../../errors.js';
import type { RobotLooks, Shape } from '../../rig/character.js';
import { fileSource, readWhole, type ByteSource } from '../bytes.js';
import { readText } from '../text.js';
import { readCollada } from './collada.js';
import { portableImage } from './images.js';
import { linearColor, transformed, type Companions, type Image, type MeshMaterial, type MeshPart } from './mesh.js';
import { readObj } from './obj.js';
import { primitiveTriangles } from './primitives.js';
import { readStl } from './stl.js';

/** The triangles of one shape that share a material, in their node's frame. */
export interface LinkMesh extends MeshPart {
  readonly node: number;
  readonly name: string;
  readonly material: MeshMaterial;
}

const PLAIN_COLOR = [0.78, 0.81, 0.86, 1] as const;

const READERS: Readonly<Record<string, (source: ByteSource, companions: Companions) => Promise<MeshPart[]>>> = {
  '.stl': readStl,
  '.obj': readObj,
  '.dae': readCollada,
  '.glb': async (source) => (await import('./glb.js')).readGlb(source),
};

function remembered<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/**
 * A robot's visual shapes as triangles. A mesh's own materials win over the URDF's colour, as in RViz. Equal materials
 * and images are one object. A mesh that cannot be read is left out with a warning.
 */
export async function readRobotMeshes(looks: RobotLooks, warn: (message: string) => void): Promise<LinkMesh[]> {
  const files = new Map<string, Promise<MeshPart[]>>();
  const images = new Map<string, Promise<Image | undefined>>();
  const colors = new Map<string, MeshMaterial>();

  const readImage = async (key: string): Promise<Image | undefined> => {
    if (!Object.hasOwn(looks.files, key)) return undefined;
    const image = await portableImage(posix.parse(key).name, await readWhole(await fileSource(looks.files[key])));
    if (!image) warn(`${looks.files[key]}: this texture is left out, as it is not a readable PNG, JPEG or WebP.`);
    return image;
  };

  const readFile = async (key: string): Promise<MeshPart[]> => {
    const beside = (name: string): string => posix.join(posix.dirname(key), name);
    try {
      const parts = await READERS[posix.extname(key).toLowerCase()](await fileSource(looks.files[key]), {
        text: async (name) =>
          Object.hasOwn(looks.files, beside(name)) ? readText(await fileSource(looks.files[beside(name)])) : undefined,
        image: (name) => remembered(images, beside(name), () => readImage(beside(name))),
      });
      if (parts.every(({ indices }) => indices.length === 0)) throw new Error('it has no faces');
      return parts;
    } catch (error) {
      const cause = error instanceof InputError ? error.fault.cause : messageOf(error);
      warn(`${looks.files[key]}: this mesh is left out: ${cause}. Export it again.`);
      return [];
    }
  };

  const paint = ({ color = PLAIN_COLOR }: Shape): MeshMaterial =>
    remembered(colors, color.join(), () => ({ name: `color_${colors.size + 1}`, color: linearColor(color) }));

  const meshes: LinkMesh[] = [];
  for (const shape of looks.visuals) {
    const { node, geometry, position, rotation } = shape;
    const isFile = geometry.kind === 'mesh';
    const name = isFile ? posix.parse(geometry.file).name : geometry.kind;
    const scale = isFile ? geometry.scale : [1, 1, 1];
    const matrix = mat4.fromRotationTranslationScale(new Float64Array(16), rotation, position, scale);
    const parts: MeshPart[] = isFile
      ? await remembered(files, geometry.file, () => readFile(geometry.file))
      : [primitiveTriangles(geometry)];
    for (const part of parts.filter(({ indices }) => indices.length > 0)) {
      const usable = part.material && (part.uvs || !part.material.texture);
      meshes.push({ ...transformed(part, matrix), node, name, material: usable ? part.material : paint(shape) });
    }
  }
  return meshes;
}
