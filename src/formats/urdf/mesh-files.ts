import { dirname, extname, resolve } from 'node:path';
import { fileSource } from '../bytes.js';
import { portablePath } from '../file-names.js';
import { isInside } from '../is-inside.js';
import { readText } from '../text.js';
import type { Resources } from './resources.js';

const MESH = /\.(stl|dae|obj|glb)$/i;
const COMPANION = /\.(mtl|png|jpe?g|webp|gif|bmp|tga)$/i;

/** How each kind of file names the materials and textures that it needs. */
const REFERENCES: Readonly<Record<string, RegExp>> = {
  '.dae': /<init_from>\s*([^<]+?)\s*</g,
  '.obj': /^mtllib[ \t]+(.+?)[ \t]*$/gm,
  '.mtl': /^[ \t]*(?:map_\w+|bump)[ \t].*?(\S+)[ \t]*$/gim,
};

export interface MeshFiles {
  readonly files: Record<string, string>;
  readonly meshFiles: Record<string, string>;
  /** One sentence for each mesh that cannot be used, by its name. */
  readonly problems: ReadonlyMap<string, string>;
}

/** Finds the named meshes and their textures. They get names that keep their places relative to each other. */
export async function findMeshFiles(names: ReadonlySet<string>, resources: Resources): Promise<MeshFiles> {
  const problems = new Map<string, string>();
  const meshes = new Map<string, string>();
  /** From the path that a reader will ask for to the path on disk; they can differ in letter case. */
  const paths = new Map<string, string>();

  const add = async (asked: string, path: string): Promise<void> => {
    if (paths.has(asked)) return;
    paths.set(asked, path);
    const pattern = REFERENCES[extname(path).toLowerCase()] as RegExp | undefined;
    if (!pattern) return;
    for (const [, name] of (await readText(await fileSource(path))).matchAll(pattern)) {
      const found = COMPANION.test(name) ? resources.find(name, dirname(path)) : undefined;
      if (found && 'path' in found) await add(resolve(dirname(asked), name.replaceAll('\\', '/')), found.path);
    }
  };
  for (const name of names) {
    const found = MESH.test(name) ? resources.find(name) : { problem: 'is not an STL, DAE, OBJ or GLB file' };
    if ('problem' in found) {
      problems.set(name, `"${name}" ${found.problem}`);
    } else {
      meshes.set(name, found.path);
      await add(found.path, found.path);
    }
  }

  let top = resources.folder;
  for (const path of paths.keys()) while (!isInside(top, path) && dirname(top) !== top) top = dirname(top);
  const keyOf = (path: string): string => portablePath(top, path);
  return {
    files: Object.fromEntries([...paths].map(([asked, path]) => [keyOf(asked), path])),
    meshFiles: Object.fromEntries([...meshes].map(([name, path]) => [name, keyOf(path)])),
    problems,
  };
}
