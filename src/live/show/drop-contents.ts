// Sorts the files of one drop: what each is, and which only belong to another.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../errors.js';
import { fileSource } from '../../formats/bytes.js';
import { isInside } from '../../formats/is-inside.js';
import { roleOf } from '../../formats/role.js';
import { hasExtension } from '../../formats/table-of-formats.js';
import { peekText, readText } from '../../formats/text.js';
import { LIMITS } from '../../limits.js';
import { userName } from './names.js';

/** In the order in which they are opened, so that a mapping finds its character there. */
export const ROLES = ['character', 'mapping', 'gestures', 'recording'] as const;

export interface Dropped {
  readonly path: string;
  readonly name: string;
  /** Whether it came inside a folder or a zip, where much is of no concern to us. */
  readonly isNested: boolean;
  /** `part` is a mesh, a texture or an included file. */
  role: (typeof ROLES)[number] | 'part';
  /** Whether it may name other files, which are then kept with it. */
  hasParts?: boolean;
}

const MESH = /\.(stl|dae|obj|mtl|ply|msh|bin)$/i;
const IMAGE = /\.(png|jpe?g|webp|gif|bmp|tga|tiff?|svg|ktx2|avif|heic|exr|hdr)$/i;
const DESCRIPTION = /\.(urdf|xacro|xml|mjcf|gltf)$/i;
const CHARACTER = /\.(vrm|glb|fbx)$/i;

/** Why a mesh or an image is of no use alone. */
export function strayPart(file: string): InputError {
  const what = IMAGE.test(file) ? 'an image' : MESH.test(file) ? 'a mesh, with no joints' : 'a part of a character';
  const remedy = 'If it belongs to a character, drop it together with the URDF or glTF file, or drop their folder.';
  return new InputError({ file, cause: `it is ${what}`, remedy });
}

async function textOf(path: string): Promise<string> {
  return fileSource(path)
    .then((source) => readText(source, LIMITS.xmlBytes))
    .catch(() => '');
}

async function roleOfFile({ path, name }: Dropped): Promise<Dropped['role']> {
  const role = await roleOf(path, name);
  const isSet = role === 'recording' && (await peekText(await fileSource(path))).includes('"standin-gestures"');
  return isSet ? 'gestures' : role;
}

/** Leaves out what a folder holds besides: its README, its launch files, its hidden files. */
export async function sortDrop(folder: string, onFault: (error: unknown) => void): Promise<Dropped[]> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }): Dropped => {
      return { path: join(parentPath, name), name: userName(name), isNested: parentPath !== folder, role: 'part' };
    })
    .filter(({ path, isNested }) => !isNested || !/[\\/](%2E|__MACOSX)/.test(path.slice(folder.length)))
    .sort((a, b) => Number(/\.urdf$/i.test(b.name)) - Number(/\.urdf$/i.test(a.name)) || a.path.length - b.path.length);

  const texts = new Map<Dropped, string>();
  for (const file of files.filter(({ name }) => DESCRIPTION.test(name))) {
    const text = (await textOf(file.path)).replace(/<!--[^]*?(-->|$)/g, '');
    if (/<(robot|mujoco)\b|"asset"/.test(text)) texts.set(file, text.normalize());
  }
  const isNamed = (file: Dropped): boolean =>
    [...texts].some(
      ([other, text]) =>
        other !== file && ['/', '\\', '"', "'"].some((lead) => text.includes(lead + file.name.normalize())),
    );
  const hasRobot = [...texts.keys()].some(({ name }) => !/\.gltf$/i.test(name));
  const bags = files
    .filter(({ name, isNested }) => isNested && name === 'metadata.yaml')
    .map(({ path }) => dirname(path));

  const sorted = bags.map((path): Dropped => ({
    path,
    name: userName(basename(path)),
    isNested: true,
    role: 'recording',
  }));
  for (const file of files) {
    const { name, path, isNested } = file;
    if (bags.some((bag) => isInside(bag, path))) continue;
    file.hasParts = texts.has(file);
    const isPart = MESH.test(name) || IMAGE.test(name) || (isNamed(file) && !/\.urdf$/i.test(name));
    const isMotion = hasExtension(name, 'motionExtensions') || hasExtension(name, 'sharedExtensions');
    const isOurs = file.hasParts || /mapping\.ya?ml$/i.test(name) || (!hasRobot && (isMotion || CHARACTER.test(name)));
    if (isPart || (isNested && !isOurs)) sorted.push(file);
    else await roleOfFile(file).then((role) => sorted.push({ ...file, role }), onFault);
  }
  return sorted;
}
