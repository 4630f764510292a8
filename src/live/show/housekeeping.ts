// Renaming and deleting a show's files, and the way back.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { InputError, suggestName } from '../../errors.js';
import { identityOf } from '../../formats/file-identity.js';
import { movePath } from './files.js';
import type { Item, Library } from './library.js';
import { diskName, freeName, keyFor, mappingBeside, TRASH } from './names.js';

/** Its extension stays. */
export async function renameItem(library: Library, item: Item, to: string): Promise<void> {
  const ending = extname(item.name);
  const name = to.trim().toLowerCase().endsWith(ending.toLowerCase()) ? to.trim() : to.trim() + ending;
  if (name === ending) throw new InputError({ cause: 'the name is empty', remedy: 'Give one.' });
  const from = item.key === undefined ? library.pathOf(item) : library.folder.path(item.key);
  const path = join(dirname(from), diskName(name));
  if (library.unreserved(name) !== name || (existsSync(path) && identityOf(path) !== identityOf(from)))
    throw new InputError({ cause: `there is a "${name}" already`, remedy: 'Choose another name.' });
  if (item.key !== undefined) return library.move(item, keyFor(item.kind, name)).then(() => library.save());
  await movePath(from, path);
  Object.assign(item, { outside: path, name: item.name.slice(0, -basename(item.name).length) + name });
}

/** Moves it to the trash. A file that a flag named is the user's own, and only leaves the list. */
export async function removeItem(library: Library, item: Item): Promise<void> {
  library.forget(item);
  const key = library.freeKey(TRASH + (item.key ?? keyFor(item.kind, basename(item.name))));
  try {
    if (item.key !== undefined) await library.move(item, key);
    else if (item.kind === 'take') await movePath(library.pathOf(item), library.folder.path(key));
    item.key = key;
  } finally {
    library.list(item);
  }
  await library.save();
}

export async function restoreItem(library: Library, name = library.trash.at(-1)?.name ?? ''): Promise<void> {
  const item = library.trash.findLast((one) => one.name === name);
  if (item?.key === undefined) {
    const names = library.trash.map((one) => one.name);
    throw new InputError({ cause: `there is no "${name}" in the trash`, remedy: suggestName(name, names) });
  }
  if (item.outside !== undefined && item.kind === 'take') {
    const path = freeName(item.outside, existsSync);
    await movePath(library.folder.path(item.key), path);
    [item.outside, item.name] = [path, item.name.slice(0, -basename(item.name).length) + basename(path)];
  }
  if (item.outside === undefined) await library.move(item, library.freeKey(item.key.slice(TRASH.length)));
  else item.key = undefined;
  await library.save();
}

export async function emptyTrash(library: Library): Promise<void> {
  for (const item of library.trash) {
    const { key = TRASH } = item;
    for (const own of [key, mappingBeside(key)]) await rm(library.folder.path(own), { recursive: true, force: true });
    library.forget(item);
  }
  await library.save();
}
