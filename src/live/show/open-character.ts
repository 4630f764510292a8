import { basename, join } from 'node:path';
import { rm, writeFile } from 'node:fs/promises';
import { InputError, suggestName } from '../../errors.js';
import { portableForm } from '../../formats/display.js';
import { BUILT_IN_CHARACTERS, characterPath, DEFAULT_CHARACTER } from '../../formats/open-character.js';
import type { Cast } from '../../pipeline/cast.js';
import type { Character } from '../../rig/character.js';
import type { CastOptions } from '../../stage/cast.js';
import { inBackground } from '../background/jobs.js';
import { copyPath } from './files.js';
import type { Item, Library } from './library.js';
import { diskName, mappingKeyOf } from './names.js';

export const isBuiltIn = (name: string): boolean => BUILT_IN_CHARACTERS.some((own) => own === name);

/** The name under which a character that a flag names is listed. */
export function nameOfCharacter(flag: string): string {
  return characterPath(flag) === characterPath(DEFAULT_CHARACTER) ? DEFAULT_CHARACTER : basename(flag);
}

/** How to open a listed character. */
export function castOptionsOf(library: Library, name: string): CastOptions {
  const item = library.find('character', name);
  if (item) return { character: library.pathOf(item), characterName: item.key === undefined ? undefined : name };
  if (isBuiltIn(name)) return { character: name };
  const names = [...BUILT_IN_CHARACTERS, ...library.among('character').map((one) => one.name)];
  throw new InputError({ cause: `there is no character "${name}"`, remedy: suggestName(name, names) });
}

/** Loads a character under the show's mapping for it. If that does not fit, it is named, and left out. */
export async function loadInShow(
  { folder }: Library,
  name: string,
  options: CastOptions,
  load: (options: CastOptions) => Promise<Cast> = (given) => inBackground('loadCast', given),
): Promise<Cast> {
  const key = mappingKeyOf(name);
  if (options.mapping !== undefined || !folder.has(key)) return load(options);
  return load({ ...options, mapping: folder.path(key), mappingName: key }).catch(async (error: unknown) => {
    if (!(error instanceof InputError) || error.fault.file !== key) throw error;
    await folder.noteDamage(key, error.message);
    return load(options);
  });
}

/** Copies a character that lies elsewhere into the show, with its meshes. Returns an earlier namesake's new name. */
export async function copyCharacterIn(library: Library, item: Item, character: Character): Promise<string | undefined> {
  const { content, files } = portableForm(character, library.pathOf(item));
  const folder = await library.folder.incoming();
  try {
    for (const [name, path] of Object.entries(files)) await copyPath(path, join(folder, name));
    const main = join(folder, diskName(item.name));
    await (content === undefined ? copyPath(library.pathOf(item), main) : writeFile(main, content));
    return await library.bringIn(item, 'move', folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
