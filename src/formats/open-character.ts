import { fileURLToPath } from 'node:url';
import { InputError } from '../errors.js';
import type { Character } from '../rig/character.js';
import { formatsThatOpen, recogniseFile } from './table-of-formats.js';

export const DEFAULT_CHARACTER = 'stand';
export const BUILT_IN_CHARACTERS = [DEFAULT_CHARACTER, 'mannequin', 'cylinder'] as const;

const STAND = fileURLToPath(new URL('../../urdf/music_stand.urdf', import.meta.url));

/** The file behind a character's name; none for the characters that our code generates. */
export function characterPath(nameOrPath: string): string | undefined {
  if (nameOrPath === DEFAULT_CHARACTER || nameOrPath === 'music_stand') return STAND;
  return nameOrPath === 'mannequin' || nameOrPath === 'cylinder' ? undefined : nameOrPath;
}

/** Opens a built-in character, or a file by its content. A dropped file has the user's name for it. */
export async function openCharacter(nameOrPath: string, droppedAs?: string): Promise<Character> {
  const path = characterPath(nameOrPath);
  if (path === undefined) {
    const { buildCharacter } = await import('./gltf/built-in.js');
    return buildCharacter(nameOrPath === 'mannequin' ? 'mannequin' : 'cylinder');
  }
  const { source, format } = await recogniseFile(path, droppedAs);
  if (format?.character) return format.character(source, path, droppedAs !== undefined);
  throw new InputError({
    file: source.name,
    cause: 'it is not a character',
    remedy: `Name one of ${BUILT_IN_CHARACTERS.join(', ')}, or a file: ${formatsThatOpen('character')}.`,
  });
}
