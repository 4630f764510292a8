import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { best } from '../../math/lists.js';
import { entriesOf, folded, isOnForeignShare, onDisk } from '../file-names.js';
import { isInside } from '../is-inside.js';
import { matcherOf } from '../wildcards.js';

/** A URDF in a folder with such a name belongs to the folder above. */
const DESCRIPTION_FOLDER = /^(urdfs?|xacros?|mjcfs?|xmls?|robots?|models?|description)$/i;
/** A folder with such a name, beside the URDF's own, is the character's too. */
const ASSET_FOLDER = /^(mesh(es)?|dae|stl|obj|assets|visuals?|textures?|materials)$/i;
/** How far above the URDF a package is looked for. */
const ANCESTORS = 6;
const DEEPEST_IN_WORKSPACE = 3;
const IN_PACKAGE = /^(?:package|model):\/+(\w[^/]*)\/(.*)$/i;
/** ROS's xacro writes `$(find name)` as a path on the machine that it ran on. */
const IN_INSTALLED_PACKAGE = /^(?:file:|[a-z]:)?\/.*\/share\/(\w[^/]*)\/(.*)$/is;

export type Lookup = { readonly path: string } | { readonly problem: string };

function packageNameOf(folder: string): string | undefined {
  const manifest = join(folder, 'package.xml');
  return existsSync(manifest) ? /<name>\s*([^<\s]+)/.exec(readFileSync(manifest, 'utf8'))?.[1] : undefined;
}

function packagesUnder(folder: string, name: string, depth = 0): string[] {
  const own = packageNameOf(folder);
  if (own === name || basename(folder) === name) return [folder];
  if (own !== undefined || depth === DEEPEST_IN_WORKSPACE) return [];
  return entriesOf(folder).flatMap((entry) => packagesUnder(join(folder, entry), name, depth + 1));
}

function pathsOf(name: string, from: string): string[] {
  if (!/^file:\/\//i.test(name)) return [resolve(from, name), resolve(dirname(from), name)];
  const path = name.replace(/^file:\/\/(localhost(?=\/))?/i, '').replace(/^\/(?=[a-z]:)/i, '');
  return [resolve(from, path), resolve(from, unescape(path))];
}

const foldersIn = (variable: string): string[] => (process.env[variable] ?? '').split(delimiter).filter(Boolean);

/** The folders that hold the packages of the user's ROS set-up. */
export function rosFolders(): string[] {
  const shares = foldersIn('AMENT_PREFIX_PATH').map((prefix) => join(prefix, 'share'));
  return [...foldersIn('ROS_PACKAGE_PATH'), ...shares].map((folder) => resolve(folder));
}

/** Finds the files that a URDF names, and refuses those outside the character's folders. */
export class Resources {
  readonly folder: string;
  private readonly ancestors: string[];
  private readonly ownPackage: string | undefined;
  /** The character's folders. Each package that the URDF names joins them. */
  private readonly roots: Set<string>;
  /** Folders that the user's ROS set-up names. Links out of these are followed, as colcon installs by linking. */
  private readonly installed = rosFolders();
  private readonly packages = new Map<string, string[]>();
  private dropped: string[] | undefined;

  /** A dropped file lies in a temporary folder, whose neighbours are not its own. It has that and the ROS packages. */
  constructor(
    urdfPath: string,
    private readonly isDropped = false,
  ) {
    // The system's own, as only that gives the letter case that is on disk.
    this.folder = realpathSync.native(dirname(urdfPath));
    this.ancestors = [this.folder];
    while (this.ancestors.length < ANCESTORS) this.ancestors.push(dirname(this.ancestors[this.ancestors.length - 1]));
    const above = dirname(this.folder);
    this.ownPackage = this.ancestors.find((folder) => packageNameOf(folder) !== undefined);
    const assets = entriesOf(above).filter((name) => ASSET_FOLDER.test(name));
    this.roots = new Set([
      this.ownPackage ?? (DESCRIPTION_FOLDER.test(basename(this.folder)) ? above : this.folder),
      ...assets.map((name) => join(above, name)),
    ]);
  }

  /** `name` is a `package://` or `file://` address, or a path from the folder `from`. */
  find(written: string, from = this.folder): Lookup {
    const { likely, guesses } = this.candidates(written, from);
    if (this.isDropped) return this.findDropped(written, from) ?? this.findInstalled([...likely]);
    let outside: string | undefined;
    for (const candidate of [...likely, ...guesses]) {
      const path = onDisk(candidate);
      if (!path || !statSync(path).isFile()) continue;
      if (this.allows(path)) return { path };
      outside ??= path;
    }
    if (outside !== undefined)
      return { problem: `was refused, as it lies outside the character's folders (ROS_PACKAGE_PATH adds to them)` };
    if (likely.size > 0) return { problem: `was not found (tried ${[...likely].join(', ')})` };
    return { problem: 'was not found, and neither was its package (ROS_PACKAGE_PATH says where packages are)' };
  }

  /** The names that a pattern with `*`, `?` or `[…]` in its last part stands for, sorted. Any other name is itself. */
  expand(written: string, from: string): string[] {
    const pattern = basename(written);
    if (!/[*?[]/.test(pattern)) return [written];
    const { likely, guesses } = this.candidates(written, from);
    const lists = [...likely, ...guesses].map((path) => entriesOf(dirname(path)).filter(matcherOf(pattern)));
    const names = lists.find((list) => list.length > 0) ?? [];
    return names
      .sort()
      .map((name) => written.slice(0, -pattern.length) + name)
      .filter((name) => 'path' in this.find(name, from));
  }

  private candidates(written: string, from: string): { likely: Set<string>; guesses: string[] } {
    const name = written.trim().replaceAll('\\', '/');
    const packaged = IN_PACKAGE.exec(name) ?? IN_INSTALLED_PACKAGE.exec(name);
    const named = IN_PACKAGE.test(name) ? [] : pathsOf(name, from);
    const likely = new Set(named.filter((path) => !isOnForeignShare(path, [this.folder, from, ...this.installed])));
    if (packaged) for (const folder of this.packageFolders(packaged[1])) likely.add(join(folder, packaged[2]));
    // These are for a package whose folder was renamed, as a download often is.
    const guesses = packaged ? [dirname(this.folder), this.folder].map((folder) => join(folder, packaged[2])) : [];
    return { likely, guesses };
  }

  /** What came with a dropped file may lie flat or in folders: the file whose path ends most like the name is meant. */
  private findDropped(written: string, from: string): Lookup | undefined {
    const partsOf = (path: string): string[] => folded(path).split(/[\\/]/).reverse();
    this.dropped ??= readdirSync(this.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    const wanted = partsOf(resolve(from, written.trim().replaceAll('\\', '/')));
    const likeness = (path: string): number => [...partsOf(path), '/'].findIndex((part, at) => part !== wanted[at]);
    const path = best(this.dropped, (other) => likeness(other) || -Infinity);
    return path === undefined ? undefined : { path };
  }

  private findInstalled(candidates: readonly string[]): Lookup {
    const path = candidates
      .filter((candidate) => this.installed.some((folder) => isInside(folder, candidate)))
      .map(onDisk)
      .find((found) => found !== undefined && statSync(found).isFile());
    return path ? { path } : { problem: "does not come with a dropped file (drop the character's whole folder)" };
  }

  private allows(path: string): boolean {
    if (this.installed.some((folder) => isInside(folder, path))) return true;
    const real = realpathSync.native(path);
    return [...this.roots].some((root) => isInside(root, real));
  }

  private packageFolders(name: string): string[] {
    let folders = this.packages.get(name);
    if (folders) return folders;
    const enclosing = this.ancestors.filter((folder) => basename(folder) === name || packageNameOf(folder) === name);
    // The packages of one repository lie side by side, often in folders with shorter names than their own.
    const workspace = this.ownPackage && dirname(this.ownPackage);
    const siblings = workspace ? entriesOf(workspace).map((entry) => join(workspace, entry)) : [];
    const nearby = [
      ...siblings.filter((folder) => packageNameOf(folder) === name),
      ...this.ancestors.slice(0, 3).map((folder) => join(folder, name)),
    ];
    const installed = [
      ...foldersIn('ROS_PACKAGE_PATH').flatMap((folder) => packagesUnder(resolve(folder), name)),
      ...this.installed.map((folder) => join(folder, name)),
    ];
    // Any folder can be named as a package, so a neighbour must also look like one.
    const looksLikePackage = (folder: string): boolean =>
      entriesOf(folder).some(
        (entry) => entry === 'package.xml' || ASSET_FOLDER.test(entry) || DESCRIPTION_FOLDER.test(entry),
      );
    for (const folder of [...enclosing, ...nearby].filter(looksLikePackage))
      this.roots.add(realpathSync.native(folder));
    folders = [...enclosing, ...installed, ...nearby].filter((folder) => onDisk(folder) !== undefined);
    this.packages.set(name, folders);
    return folders;
  }
}
