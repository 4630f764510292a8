import { openCharacter as openWhole } from '../formats/open-character.js';
import type { Character as WholeCharacter } from '../rig/character.js';
import type { Rig } from '../rig/rig.js';
import type { Skin, SkinMesh } from '../skin/mesh.js';
import { Handles } from './handles.js';

export interface Character {
  readonly name: string;
  /** Such as "URDF" or "VRM 1.0". */
  readonly format: string;
  readonly rig: Rig;
  readonly warnings: readonly string[];
}

export interface Avatar {
  /** One for each triangle primitive, under its node's name. A mesh with no skin is bound to its own node. */
  readonly meshes: readonly { readonly name: string; readonly mesh: SkinMesh; readonly skin: Skin }[];
}

const characters = new Handles<Character, WholeCharacter>('openCharacter');

export function handleOf(whole: WholeCharacter): Character {
  const { name, format, rig, warnings } = whole;
  return characters.wrap({ name, format, rig, warnings }, whole);
}

/** Opens `stand`, `mannequin`, `cylinder`, or a URDF, xacro, glTF, VRM or BVH file. */
export async function openCharacter(nameOrPath: string): Promise<Character> {
  return handleOf(await openWhole(nameOrPath));
}

/**
 * Unpacks the meshes of a glTF or VRM character.
 *
 * @example
 * const [{ mesh, skin }] = (await openAvatar(await openCharacter('avatar.vrm'))).meshes;
 */
export async function openAvatar(character: Character): Promise<Avatar> {
  const { meshes } = await (await import('../formats/gltf/avatar.js')).openAvatar(characters.open(character));
  return { meshes: meshes.map(({ name, mesh, skin }) => ({ name, mesh, skin })) };
}
