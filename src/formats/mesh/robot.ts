import { posix } from 'node:path';
import { mat4 } from 'gl-matrix';
import { InputError, messageOf } from '../../errors.js';
import { hullOf } from '../../math/hull.js';
import { newMat4 } from '../../math/matrices.js';
import type { Patch, RobotLooks, Shape } from '../../rig/character.js';
import type { Rig } from '../../rig/rig.js';
import { patchesOf } from '../../skin/patches.js';
import { fileSource, readWhole, type ByteSource } from '../bytes.js';
import { readText } from '../text.js';
import { readCollada } from './collada.js';
import { portableImage } from './images.js';
import {
  linearColor,
  remembered,
  transformed,
  type Companions,
  type Image,
  type MeshMaterial,
  type MeshPart,
} from './mesh.js';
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

/** Gives a shape's triangles in its node's frame, reading each file once. One that cannot be read has none. */
function shapeReader(
  files: RobotLooks['files'],
  image: Companions['image'],
  warn: (message: string) => void,
): (shape: Shape) => Promise<MeshPart[]> {
  const read = new Map<string, Promise<MeshPart[]>>();
  const readFile = async (key: string): Promise<MeshPart[]> => {
    const beside = (name: string): string => posix.join(posix.dirname(key), name.replaceAll('\\', '/'));
    try {
      const parts = await READERS[posix.extname(key).toLowerCase()](await fileSource(files[key]), {
        text: async (name) =>
          Object.hasOwn(files, beside(name)) ? readText(await fileSource(files[beside(name)])) : undefined,
        image: (name) => image(beside(name)),
      });
      if (parts.every(({ indices }) => indices.length === 0)) throw new Error('it has no faces');
      return parts.filter(({ indices }) => indices.length > 0);
    } catch (error) {
      const cause = error instanceof InputError ? error.fault.cause : messageOf(error);
      warn(`${files[key]}: this mesh is left out: ${cause}. Export it again.`);
      return [];
    }
  };
  return async ({ geometry, position, rotation }) => {
    const isFile = geometry.kind === 'mesh';
    const matrix = mat4.fromRotationTranslationScale(
      newMat4(),
      rotation,
      position,
      isFile ? geometry.scale : [1, 1, 1],
    );
    const parts = isFile
      ? await remembered(read, geometry.file, () => readFile(geometry.file))
      : [primitiveTriangles(geometry)];
    return parts.map((part) => transformed(part, matrix));
  };
}

/**
 * A robot's visual shapes as triangles. A mesh's own materials win over the URDF's colour, as in RViz. Equal materials
 * and images are one object. A mesh that cannot be read is left out, as the character's warnings say.
 */
export async function readRobotMeshes(
  looks: Pick<RobotLooks, 'visuals' | 'files'>,
  warn: (message: string) => void,
): Promise<LinkMesh[]> {
  const images = new Map<string, Promise<Image | undefined>>();
  const colors = new Map<string, MeshMaterial>();

  const readImage = async (key: string): Promise<Image | undefined> => {
    if (!Object.hasOwn(looks.files, key)) return undefined;
    const image = await portableImage(posix.parse(key).name, await readWhole(await fileSource(looks.files[key])));
    if (!image) warn(`${looks.files[key]}: this texture is left out, as it is not a readable PNG, JPEG or WebP.`);
    return image;
  };

  const paint = ({ color = PLAIN_COLOR }: Shape): MeshMaterial =>
    remembered(colors, color.join(), () => ({ name: `color_${colors.size + 1}`, color: linearColor(color) }));

  const partsOf = shapeReader(
    looks.files,
    (key) => remembered(images, key, () => readImage(key)),
    () => {},
  );
  const meshes: LinkMesh[] = [];
  for (const shape of looks.visuals) {
    const { node, geometry } = shape;
    const name = geometry.kind === 'mesh' ? posix.parse(geometry.file).name : geometry.kind;
    for (const part of await partsOf(shape)) {
      const usable = part.material && (part.uvs || !part.material.texture);
      meshes.push({ ...part, node, name, material: usable ? part.material : paint(shape) });
    }
  }
  return meshes;
}

/** The outermost vertices of a mesh file. None if it cannot be read. */
export async function readHull(path: string): Promise<Float64Array> {
  const geometry = { kind: 'mesh', file: path, scale: [1, 1, 1] } as const;
  const partsOf = shapeReader(
    { [path]: path },
    () => Promise.resolve(undefined),
    () => {},
  );
  const parts = await partsOf({ node: 0, position: [0, 0, 0], rotation: [0, 0, 0, 1], geometry });
  return hullOf(parts.flatMap(({ positions }) => [...hullOf(positions)]));
}

/** The Patches of each list of a robot's shapes. */
export async function measureShapes(
  rig: Rig,
  files: RobotLooks['files'],
  lists: readonly (readonly Shape[])[],
  warn: (message: string) => void,
): Promise<Patch[][]> {
  const partsOf = shapeReader(files, () => Promise.resolve(undefined), warn);
  // Many robots collide as they look.
  const known = new Map<string, Promise<Patch[]>>();
  const measure = async (shape: Shape): Promise<Patch[]> =>
    (await partsOf(shape)).flatMap(({ positions, indices }) =>
      patchesOf(rig.names[shape.node], { positions, triangles: indices }, shape.node),
    );
  const measured: Patch[][] = [];
  for (const shapes of lists) {
    const patches: Patch[] = [];
    for (const shape of shapes)
      patches.push(...(await remembered(known, JSON.stringify({ ...shape, color: 0 }), () => measure(shape))));
    measured.push(patches);
  }
  return measured;
}
