import { fileURLToPath } from 'node:url';
import { InputError } from '../errors.js';
import type { Character } from '../rig/character.js';
import { fileSource, refuseEmpty } from './bytes.js';
import { sniff } from './sniff.js';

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
  const source = await fileSource(path, droppedAs);
  refuseEmpty(source);
  const kind = await sniff(source);
  if (kind === 'xml')
    return (await import('./urdf/character.js')).readUrdfCharacter(source, path, droppedAs !== undefined);
  if (kind === 'gltf') return (await import('./gltf/character.js')).readGltfCharacter(source, path);
  if (kind === 'bvh') return (await import('./bvh/character.js')).readBvhCharacter(source);
  throw new InputError({
    file: source.name,
    cause: 'it is not a character',
    remedy: `Name a URDF, xacro, glTF, GLB, VRM or BVH file, or one of ${BUILT_IN_CHARACTERS.join(', ')}.`,
  });
}
