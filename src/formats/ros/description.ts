import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Character } from '../../rig/character.js';
import { rosFolders } from '../urdf/resources.js';

/** A URDF for RViz, which cannot find a mesh by a relative name, or in a package that is not installed. None for an avatar. */
export function describeForViewers({ looks }: Character): string | undefined {
  if (looks.kind !== 'urdf') return undefined;
  const { xml, files, meshFiles } = looks;
  return xml.replaceAll(
    /(<mesh\b[^<>]*?\bfilename\s*=\s*)(["'])([^<]*?)\2/g,
    (whole, start: string, _quote, name: string) => {
      const inPackage = /^package:\/\/([^/]+)\//.exec(name)?.[1];
      if (!Object.hasOwn(meshFiles, name) || (inPackage !== undefined && isRosPackage(inPackage))) return whole;
      return `${start}"${pathToFileURL(files[meshFiles[name]]).href.replaceAll('&', '%26')}"`;
    },
  );
}

/** Such a package may be installed on the viewer's machine too, where our path would mean nothing. */
function isRosPackage(name: string): boolean {
  return rosFolders().some((folder) => existsSync(join(folder, name)));
}
