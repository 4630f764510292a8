import { basename, format, parse } from 'node:path';
import type { ItemKind } from '../../protocol/show.js';

/** The first letter of a name that Windows takes for a device, whatever its extension. */
const DEVICE = /^(?=(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$))./i;

/** A user's name for a file, as one part of a path that any system can hold, and that is neither hidden nor `..`. */
export function diskName(name: string): string {
  const escape = (letter: string): string => `%${letter.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return name.replace(/[<>:"/\\|?*\p{Cc}]|%(?=[\dA-F]{2})|^\.|[. ]$/gu, escape).replace(DEVICE, escape);
}

export function userName(onDisk: string): string {
  return onDisk.replace(/%([\dA-F]{2})/g, (_all, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** The first of take.mcap, take-2.mcap and so on that is not taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  const { dir, name, ext } = parse(wanted);
  let free = wanted;
  for (let number = 2; isTaken(free); number++) free = format({ dir, name: `${name}-${number}`, ext });
  return free;
}

export const TRASH = 'trash/';

export const keyFor = (kind: ItemKind, name: string): string => `${kind}s/${diskName(name)}`;
/** A take's name has its folder in front, so that it cannot be a dropped file's. */
export const nameFor = (kind: ItemKind, key: string): string =>
  (kind === 'take' ? 'takes/' : '') + userName(basename(key)).normalize();

/** Where the mapping of the character at `key` lies. */
export const mappingBeside = (key: string): string => `${key.replace('characters/', 'mappings/')}.yaml`;
export const mappingKeyOf = (character: string): string => mappingBeside(keyFor('character', character));
