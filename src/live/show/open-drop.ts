import { rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { InputError, messageOf } from '../../errors.js';
import { fileSource } from '../../formats/bytes.js';
import type { DropResult } from '../../protocol/show.js';
import { inBackground } from '../background/jobs.js';
import { ROLES, sortDrop, strayPart, type Dropped } from './drop-contents.js';
import type { Drop } from './drop.js';
import { copyPath, movePath } from './files.js';
import type { Show } from './keeper.js';
import { diskName } from './names.js';

/** Opens each file of a drop as what it is, or a glTF or BVH `as` what is asked. A bad one costs no other. */
export async function openDrop(show: Show, drop: Drop, as?: 'character' | 'recording'): Promise<DropResult> {
  const result: DropResult = { faults: [], notes: [] };
  const onFault = (error: unknown): void => void result.faults.push(messageOf(error));
  for (const [path, name] of drop.zips) await inBackground('unzip', drop.folder, drop.total, path, name).catch(onFault);
  const files = await sortDrop(drop.folder, onFault);
  const parts = files.filter(({ role }) => role === 'part');
  if (as) for (const file of files) if (file.role === 'character' || file.role === 'recording') file.role = as;

  /** A file that may read what lies beside it gets a folder to itself, and lies at its top. */
  const inOwnFolder = async (file: Dropped, open: (folder: string, path: string) => Promise<void>): Promise<void> => {
    const folder = await show.library.folder.incoming();
    try {
      // A glTF names its parts from its own place. A robot's are found wherever they lie.
      const top = /\.gltf$/i.test(file.name) ? join(file.path, '..') : drop.folder;
      for (const part of file.hasParts ? parts : []) {
        const way = relative(top, part.path);
        if (!way.startsWith('..')) await copyPath(part.path, join(folder, way));
      }
      const path = join(folder, diskName(file.name));
      await movePath(file.path, path);
      await open(folder, path);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
  const noteEarlier = (name: string, earlier: string | undefined): void => {
    if (earlier !== undefined) result.notes.push(`The earlier ${name} is kept as ${earlier}.`);
  };
  const open = async (file: Dropped): Promise<void> => {
    const { role, path, name } = file;
    if (role === 'mapping' && !show.characters.isDropShown && files.some((other) => other.role === 'character'))
      throw new InputError({ file: name, cause: 'another character was chosen meanwhile', remedy: 'Drop it again.' });
    if (role === 'mapping') return show.characters.openMapping(path, name);
    if (role === 'gestures') return show.gestures.merge(await fileSource(path, name));
    if (role === 'recording' && !file.hasParts) return noteEarlier(name, await show.recordings.add(name, path));
    const owner = role === 'character' ? show.characters : show.recordings;
    return inOwnFolder(file, async (folder, own) => noteEarlier(name, await owner.add(name, own, folder)));
  };

  // A package often holds variants of one robot, of which the first that opens is taken.
  const robots = files.filter(({ hasParts, role }) => hasParts && role === 'character');
  const variants = robots.filter(({ isNested }) => isNested);
  let chosen = robots.find(({ isNested }) => !isNested);
  const wanted = ROLES.flatMap((role) => files.filter((file) => file.role === role));
  for (const file of wanted) {
    if (chosen && variants.includes(file)) continue;
    await open(file).then(() => (chosen ??= variants.find((variant) => variant === file)), onFault);
  }
  const others = chosen?.isNested ? variants.slice(variants.indexOf(chosen) + 1).map(({ name }) => name) : [];
  if (others.length > 0)
    result.notes.push(`Opened ${chosen?.name}. For another, drop its file with the folder: ${others.join(', ')}.`);
  if (!wanted.some(({ hasParts }) => hasParts))
    for (const { name, isNested } of parts) if (!isNested) onFault(strayPart(name));
  if (wanted.length === 0 && result.faults.length === 0)
    onFault(new InputError({ cause: 'The drop holds no recording, character, mapping or gesture set' }));
  return result;
}
