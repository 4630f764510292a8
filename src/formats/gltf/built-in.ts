import { InputError } from '../../errors.js';
import type { Character } from '../../rig/character.js';

export function buildCharacter(_name: 'mannequin' | 'cylinder'): Promise<Character> {
  throw new InputError({ cause: 'that character is not supported yet' });
}
