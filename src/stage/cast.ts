import { existsSync } from 'node:fs';
import { InputError } from '../errors.js';
import { fileSource } from '../formats/bytes.js';
import { characterPath, DEFAULT_CHARACTER, openCharacter } from '../formats/open-character.js';
import { readSettings } from '../formats/settings-file.js';
import { planMapping } from '../mapping/plan.js';
import { mappingSchema } from '../mapping/schema.js';
import type { Cast } from './events.js';

export interface CastOptions {
  /** A file, or a built-in character's name. The music stand by default. */
  readonly character?: string;
  /** A mapping file. By default the one beside the character, or else one is worked out. */
  readonly mapping?: string;
}

/** Where a character's own mapping lies: `robot.mapping.yaml` beside `robot.urdf`. */
export function ownMappingPath(character: string): string | undefined {
  return characterPath(character)?.replace(/(\.urdf)?(\.\w+)?$/i, '.mapping.yaml');
}

/** Opens a character, and finds or works out its mapping. */
export async function loadCast({ character: name = DEFAULT_CHARACTER, mapping }: CastOptions = {}): Promise<Cast> {
  const character = await openCharacter(name);
  const own = ownMappingPath(name);
  const path = mapping ?? (own !== undefined && existsSync(own) ? own : undefined);
  if (path !== undefined) {
    const { value, complain } = await readSettings(await fileSource(path), mappingSchema, 'a mapping');
    return { character, plan: planMapping(character, value, complain) };
  }
  const plan = planMapping(character, { version: 1 }, (_path, cause, remedy) => {
    throw new InputError({ file: name, cause, remedy });
  });
  return { character, plan };
}
