import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import type { Character } from '../../rig/character.js';

export function readGltfCharacter(_source: ByteSource, _path: string): Promise<Character> {
  throw new InputError({ cause: 'a glTF character is not supported yet' });
}
