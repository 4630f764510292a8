import { existsSync } from 'node:fs';
import { fileSource } from '../formats/bytes.js';
import { characterPath, DEFAULT_CHARACTER, openCharacter } from '../formats/open-character.js';
import { readSettings } from '../formats/settings-file.js';
import { complainAbout } from '../mapping/complain.js';
import { pathSchema, type PathFile } from '../mapping/finish/path-schema.js';
import { planMapping, type Plan } from '../mapping/plan.js';
import { mappingSchema, type Mapping } from '../mapping/schema.js';
import type { Character } from '../rig/character.js';
import type { Cast } from '../pipeline/cast.js';

export interface CastOptions {
  /** A file, or a built-in character's name. The music stand by default. */
  readonly character?: string;
  /** A mapping file. By default the one beside the character, or else one is worked out. */
  readonly mapping?: string;
  /** A file of key frames that carry the character. */
  readonly path?: string;
  /** The user's names for those files, when they were dropped on the dashboard. */
  readonly characterName?: string;
  readonly mappingName?: string;
}

/** Where a character's own mapping lies: `robot.mapping.yaml` beside `robot.urdf`. */
function ownMappingPath(character: string): string | undefined {
  return characterPath(character)?.replace(/(\.urdf)?(\.\w+)?$/i, '.mapping.yaml');
}

function castOf(character: Character, plan: Plan, path: PathFile | undefined, files: readonly string[]): Cast {
  if (!path) return { character, plan, files };
  return { character, plan: { ...plan, channels: { ...plan.channels, root: true } }, path, files };
}

/** Opens a character, and finds or works out its mapping. */
export async function loadCast(options: CastOptions = {}): Promise<Cast> {
  const name = options.character ?? DEFAULT_CHARACTER;
  const character = await openCharacter(name, options.characterName);
  const own = ownMappingPath(name);
  const path = options.mapping ?? (own !== undefined && existsSync(own) ? own : undefined);
  const { value, complain } =
    path === undefined
      ? { value: { version: 1 } as const, complain: complainAbout(options.characterName ?? name) }
      : await readSettings(await fileSource(path, options.mappingName), mappingSchema, 'a mapping');
  const keys =
    options.path === undefined ? undefined : await readSettings(await fileSource(options.path), pathSchema, 'a path');
  const files = [characterPath(name), path, options.path].filter((file) => file !== undefined);
  return castOf(character, planMapping(character, value, complain), keys?.value, files);
}

/** The same character under another mapping. */
export function remap(cast: Cast, mapping: Mapping): Cast {
  return castOf(
    cast.character,
    planMapping(cast.character, mapping, complainAbout(cast.character.name)),
    cast.path,
    cast.files,
  );
}
