// Names of files, as Windows, macOS and Linux each treat them.
import { existsSync, readdirSync } from 'node:fs';
import path, { basename, dirname, join, type PlatformPath } from 'node:path';

/** The same for names that Windows or macOS take for one: in another letter case, or with accents as letters of their own. */
export const folded = (name: string): string => name.normalize('NFC').toLowerCase();

/** Hidden files, and those that a file manager leaves in any folder. */
export const isHidden = (name: string): boolean => /^\.|^(thumbs\.db|desktop\.ini|icon\r)$/i.test(name);

/** None if it cannot be listed. */
export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The path as it is on disk. What was made on Windows or macOS often spells a file's name in another way. */
export function onDisk(asked: string): string | undefined {
  if (existsSync(asked)) return asked;
  const folder = dirname(asked) === asked ? undefined : onDisk(dirname(asked));
  const name = folder && entriesOf(folder).find((entry) => folded(entry) === folded(basename(asked)));
  return folder && name && existsSync(join(folder, name)) ? join(folder, name) : undefined;
}

/** Whether a path is on a Windows network share that none of `known` is on. Merely looking for it signs in there. */
export function isOnForeignShare(asked: string, known: readonly string[], system: PlatformPath = path): boolean {
  const rootOf = (one: string): string => folded(system.parse(one).root);
  return rootOf(asked).startsWith('\\\\') && !known.some((one) => rootOf(one) === rootOf(asked));
}

/** The way from a folder to a file, with forward slashes. Another drive is a folder named by its letter. */
export function portablePath(folder: string, file: string, system: PlatformPath = path): string {
  const way = system.relative(folder, file);
  return (system.isAbsolute(way) ? way.replace(/^\\+|:/g, '') : way).replaceAll(system.sep, '/');
}

/** For sorting, with "take 2" before "take 10". */
export const byName = new Intl.Collator('en', { numeric: true }).compare;
