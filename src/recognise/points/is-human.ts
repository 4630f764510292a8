import { judgeAnatomy } from './human-fit.js';
import type { TrackerLayout } from '../../body/layouts.js';
import type { Points } from '../../body/points.js';

/** The misfit up to which a guess is believed, and that up to which joints that the file or the user names are. */
export const GUESS_LIMIT = 0.14;
export const NAMED_LIMIT = 0.3;

export function isHuman(layout: TrackerLayout, sample: readonly Points[]): boolean {
  return judgeAnatomy(layout, sample).misfit <= GUESS_LIMIT;
}
