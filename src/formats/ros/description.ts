import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Character } from '../../rig/character.js';
import { rosFolders } from '../urdf/resources.js';

/** A URDF for viewers, which cannot find a mesh by a relative name, or in a package that is not installed. None for an avatar. */
export function describeForViewers({ looks }: Character): string | undefined {
  if (looks.kind !== 'urdf') return undefined;
  const { xml, files, meshFiles } = looks;
  return xml.replaceAll(
    /(<mesh\b[^<>]*?\bfilename\s*=\s*)(["'])([^<]*?)\2/g,
    (whole, start: string, _quote, written: string) => {
      const name = written.replaceAll('&amp;', '&');
      const inPackage = /^package:\/\/([^/]+)\//.exec(name)?.[1];
      if (inPackage !== undefined && isRosPackage(inPackage)) return whole;
      if (Object.hasOwn(meshFiles, name))
        return `${start}"${pathToFileURL(files[meshFiles[name]]).href.replaceAll('&', '%26')}"`;
      // Lichtblick gives up on the whole robot at a name that is no URL, but only leaves out a mesh that it cannot fetch.
      return URL.canParse(name) ? whole : `${start}"file:///${written.replace(/^\/+/, '')}"`;
    },
  );
}

/** Such a package may be installed on the viewer's machine too, where our path would mean nothing. */
function isRosPackage(name: string): boolean {
  return rosFolders().some((folder) => existsSync(join(folder, name)));
}
