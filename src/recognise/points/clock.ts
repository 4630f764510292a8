import { DEFAULT_FPS } from '../../body/recording.js';
import { median } from '../../math/scalars.js';
import { TIME_UNITS, type TimeUnit } from './units.js';

/** Seconds between frames that carry the same time. Writers of key frames need times that rise. */
const LEAST_STEP = 1e-4;
/** With this share of stamps repeated, they were rounded. */
const LEAST_REPEATS = 0.2;
/** As milliseconds, whole steps up to this would be over 125 frames a second, which no tracker gives. */
const MOST_FRAME_STEP = 7;

export function risesOf(stamps: readonly number[]): number[] {
  return stamps
    .slice(1)
    .map((stamp, index) => stamp - stamps[index])
    .filter((step) => step > 0);
}

export function couldCountFrames(stamps: readonly number[]): boolean {
  return stamps.every((stamp) => Number.isInteger(stamp) || Number.isNaN(stamp));
}

/** Where the stamps are too coarse to tell the frames apart: the rise from frame to frame that they hide. */
export function hiddenStep(stamps: readonly number[]): number | undefined {
  const rises = [...stamps.keys()].filter((index) => stamps[index] > stamps[index - 1]);
  const [first, last] = [rises[0], rises[rises.length - 1]];
  if (rises.length < 2 || rises.length - 1 > (1 - LEAST_REPEATS) * (last - first)) return undefined;
  // By the usual rise, so that a pause does not count.
  return (median(risesOf(stamps)) * (rises.length - 1)) / (last - first);
}

/** The unit in which these stamps come nearest to a tracker's usual rate. */
export function guessTimeUnit(stamps: readonly number[], mayBeFrames: boolean): TimeUnit {
  const step = median(risesOf(stamps));
  if (mayBeFrames && couldCountFrames(stamps) && !(step > MOST_FRAME_STEP)) return 'frames';
  const units = ['s', 'ms', 'us', 'ticks', 'ns', 'days'] as const;
  const frame = hiddenStep(stamps) ?? step;
  const oddness = (unit: (typeof units)[number]): number =>
    Math.abs(Math.log((frame * DEFAULT_FPS) / TIME_UNITS[unit]));
  return units.reduce((best, unit) => (oddness(unit) < oddness(best) ? unit : best));
}

/** Turns a file's stamps into seconds from the first frame that always rise. */
export class Clock {
  /** The latest frame's. */
  time = NaN;
  /** How often the stamps ran backwards. */
  reversals = 0;
  private readonly perSecond: number;
  readonly usualStep: number;
  private readonly repeatStep: number;
  /** Seconds to which the stamps were rounded; 0 if they tell the frames apart. */
  readonly rounding: number;
  private origin = { stamp: NaN, time: 0 };
  private stamp = NaN;
  private count = 0;

  /** `opening` is the stamps of the first frames. With no unit, the stamps are ignored. */
  constructor(
    private readonly unit: TimeUnit | undefined,
    fps: number,
    opening: readonly number[],
  ) {
    const rises = risesOf(opening);
    this.perSecond = unit === undefined || unit === 'frames' ? fps : TIME_UNITS[unit];
    const hidden = unit === 'frames' ? undefined : hiddenStep(opening);
    this.rounding = hidden ? median(rises) / this.perSecond : 0;
    this.usualStep = (hidden ?? median(rises)) / this.perSecond || 1 / fps;
    this.repeatStep = unit === 'frames' ? (0.5 * this.usualStep * (rises.length + 1)) / opening.length : LEAST_STEP;
  }

  copy(): Clock {
    return Object.assign(new Clock(this.unit, 1, []), this);
  }

  next(stamp: number): number {
    if (this.unit === undefined) return (this.time = this.count++ / this.perSecond);
    const following = Number.isNaN(this.time) ? 0 : this.time + this.usualStep;
    if (!Number.isFinite(stamp)) return (this.time = following);
    if (stamp < this.stamp) this.reversals++;
    if (!(stamp >= this.stamp)) this.origin = { stamp, time: following };
    const time = this.origin.time + (stamp - this.origin.stamp) / this.perSecond;
    this.stamp = stamp;
    // Frames between rounded stamps keep an even pace, as long as that stays near them.
    if (this.rounding > 0 && following > time - this.rounding)
      return (this.time = following - (following > time + this.rounding ? this.usualStep / 2 : 0));
    return (this.time = time <= this.time ? this.time + this.repeatStep : time);
  }
}
