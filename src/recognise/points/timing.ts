import { median } from '../../math/scalars.js';
import { Clock, couldCountFrames, guessTimeUnit, risesOf } from './clock.js';
import type { Warn } from './context.js';
import { UNIT_WORDS, type TimeUnit } from './units.js';

export interface Timing {
  readonly description: string;
  readonly createClock: () => Clock;
  /** A warning, where the stamps could as well mean something else. */
  readonly doubt?: string;
}

/** Whole steps in this range are as likely to be frames, of which most were left out, as milliseconds. */
const DOUBTFUL_STEPS = [6, 15];
/** A change of unit makes the steps at least this much longer or shorter, for this many frames on end. */
const LEAST_FACTOR = 300;
const RUN = 20;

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
  const description = UNIT_WORDS[unit] + rate;
  const step = median(risesOf(known));
  const isDoubtful =
    stated === undefined && couldCountFrames(known) && step >= DOUBTFUL_STEPS[0] && step <= DOUBTFUL_STEPS[1];
  const other = unit === 'frames' ? 'milliseconds' : 'frame numbers';
  const doubt = `its times have no name and rise by ${step}, so they were read as ${UNIT_WORDS[unit]}, but may be ${other}; call their column "frame" or "time_ms" in a header, or give units.time in a layout file`;
  return { description, createClock: () => new Clock(unit, fps, known), doubt: isDoubtful ? doubt : undefined };
}

/** Takes each frame's stamp and number in turn, and warns if the unit of time seems to change. */
export function paceWatcher(warn: Warn): (stamp: number, frame: number) => void {
  let last = NaN;
  /** Frames in a row whose steps are alike, and the step of the last such run that was long. */
  let run = { step: NaN, start: 0, length: 0 };
  let settled = NaN;
  const isFar = (a: number, b: number, factor: number): boolean => Math.max(a / b, b / a) > factor;
  return (stamp, frame) => {
    const step = stamp - last;
    if (Number.isFinite(stamp)) last = stamp;
    if (!(step > 0)) return;
    if (run.length === 0 || isFar(step, run.step, Math.sqrt(LEAST_FACTOR))) run = { step, start: frame - 1, length: 0 };
    if (++run.length !== RUN) return;
    if (isFar(run.step, settled, LEAST_FACTOR))
      warn(
        `its unit of time seems to change at frame ${run.start}, and the frames on one side play at the wrong speed; split the file there`,
      );
    settled = run.step;
  };
}
