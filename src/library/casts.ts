import { loadCast as loadWhole } from '../stage/cast.js';
import type { Cast as WholeCast } from '../pipeline/cast.js';
import { handleOf, type Character } from './characters.js';
import { Handles } from './handles.js';
import { castOptions, checkOptions } from './options.js';

export interface CastOptions {
  /** A file, or a built-in character's name. The music stand by default. */
  readonly character?: string;
  /** A mapping file. By default the one beside the character, or else one is worked out. */
  readonly mapping?: string;
  /** A file of key frames that carry the character. */
  readonly path?: string;
}

/** A character with the mapping that moves it. Any number of pipelines can share one. */
export interface Cast {
  readonly character: Character;
}

export const casts = new Handles<Cast, WholeCast>('loadCast');

/**
 * Opens a character, and finds or works out its mapping.
 *
 * @example
 * const cast = await loadCast({ character: 'robot.urdf' });
 */
export async function loadCast(options: CastOptions = {}): Promise<Cast> {
  checkOptions('loadCast', castOptions, options);
  const whole = await loadWhole(options);
  return casts.wrap({ character: handleOf(whole.character) }, whole);
}
