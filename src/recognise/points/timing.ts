import { median } from '../../math/scalars.js';
import { Clock, couldCountFrames, guessTimeUnit, hiddenStep, risesOf } from './clock.js';
import type { Warn } from './context.js';
import { UNIT_WORDS, type TimeUnit } from './units.js';

export interface Timing {
  readonly description: string;
  readonly createClock: () => Clock;
  /** A warning, where the stamps could as well mean something else. */
  readonly doubt?: string;
}

export interface TimeHint {
  /** 'time' for a time in an unstated unit, and undefined where the stamps may also be frame numbers. */
  readonly unit?: TimeUnit | 'time';
  /** Of their column or key. */
  readonly name?: string;
}

/** Frames a second beyond which the unit of time is more likely wrong than the tracker so slow or fast. */
const USUAL_RATES = [0.5, 1001];
/** Whole steps in this range are as likely to be frames, of which most were left out, as milliseconds. */
const DOUBTFUL_STEPS = [6, 15];
/** A change of unit makes the steps at least this much longer or shorter, for this many frames on end. */
const LEAST_FACTOR = 300;
const RUN = 20;

/** Settles what a file's stamps mean, from those of its first frames. */
export function settleTiming(opening: readonly number[], { unit: stated, name }: TimeHint, fps: number): Timing {
  const known = opening.filter(Number.isFinite);
  const timed =
    known.length > 0 &&
    (risesOf(known).length >= 0.2 * (known.length - 1) || (stated !== undefined && hiddenStep(known)));
  if (!timed)
    return {
      description: `none, taken as ${Number(fps.toPrecision(4))} frames a second`,
      createClock: () => new Clock(undefined, fps, []),
    };
  const unit = stated === undefined || stated === 'time' ? guessTimeUnit(known, stated === undefined) : stated;
  const rate = unit === 'frames' ? `, taken as ${fps} a second` : '';
  const description = UNIT_WORDS[unit] + rate;
  const step = median(risesOf(known));
  const isDoubtful =
    stated === undefined && couldCountFrames(known) && step >= DOUBTFUL_STEPS[0] && step <= DOUBTFUL_STEPS[1];
  const other = unit === 'frames' ? 'milliseconds' : 'frame numbers';
  const { usualStep, rounding } = new Clock(unit, fps, known);
  const [times, pace] = [name ? `its times in "${name}"` : 'its times', Number((1 / usualStep).toPrecision(3))];
  const doubts = [
    isDoubtful &&
      `its times have no name and rise by ${step}, so they were read as ${UNIT_WORDS[unit]}, but may be ${other}; call their column "frame" or "time_ms" in a header, or give units.time in a layout file`,
    unit !== 'frames' &&
      (pace < USUAL_RATES[0] || pace > USUAL_RATES[1]) &&
      `${times}, read as ${UNIT_WORDS[unit]}, make ${pace} frames a second; if that is wrong, give units.time in a layout file`,
    rounding > 0 &&
      `${times} are rounded to ${Number(rounding.toPrecision(2))} s, so the frames were spaced evenly, at ${pace} a second`,
  ];
  return {
    description,
    createClock: () => new Clock(unit, fps, known),
    doubt: doubts.find((doubt) => doubt !== false),
  };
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
