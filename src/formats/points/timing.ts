import { Clock, guessTimeUnit, risesOf } from './clock.js';
import { UNIT_WORDS, type TimeUnit } from './units.js';

export interface Timing {
  readonly description: string;
  readonly createClock: () => Clock;
}

/**
 * Settles what a file's stamps mean, from those of its first frames. `stated` is 'time' for a time in an unstated
 * unit, and undefined where the stamps may also be frame numbers.
 */
export function settleTiming(opening: readonly number[], stated: TimeUnit | 'time' | undefined, fps: number): Timing {
  const known = opening.filter(Number.isFinite);
  // Stamps that seldom rise, such as whole seconds, cannot place the frames.
  const timed = known.length > 0 && risesOf(known).length >= 0.2 * (known.length - 1);
  if (!timed)
    return { description: `none, taken as ${fps} frames a second`, createClock: () => new Clock(undefined, fps, []) };
  const unit = stated === undefined || stated === 'time' ? guessTimeUnit(known, stated === undefined) : stated;
  const rate = unit === 'frames' ? `, taken as ${fps} a second` : '';
  return { description: UNIT_WORDS[unit] + rate, createClock: () => new Clock(unit, fps, known) };
}
