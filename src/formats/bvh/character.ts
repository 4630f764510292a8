import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import type { Character } from '../../rig/character.js';

export function readBvhCharacter(_source: ByteSource): Promise<Character> {
  throw new InputError({ cause: 'a BVH character is not supported yet' });
}
