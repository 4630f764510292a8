import { DEFAULT_FPS } from '../../body/recording.js';
import { median } from '../../math/scalars.js';
import { wordsOf } from '../../body/vocabulary.js';
import { TIME_UNITS, type TimeUnit } from './units.js';

/** Seconds between frames that carry the same time. Writers of key frames need times that rise. */
const LEAST_STEP = 1e-4;
/** As milliseconds, whole steps up to this would be over 125 frames a second, which no tracker gives. */
const MOST_FRAME_STEP = 7;

const UNIT_NAMES: readonly (readonly [RegExp, TimeUnit])[] = [
  [/^(time(stamp)?)?(ms|msecs?|millis|milliseconds?)$/, 'ms'],
  [/^(time(stamp)?)?([uµ]s|[uµ]secs?|micros|microseconds?)$/, 'us'],
  [/^(time(stamp)?)?(ns|nsecs?|nanos|nanoseconds?)$/, 'ns'],
  [/^(s|secs?|seconds?)$/, 's'],
];

/** What a column's or key's name says of a clock: its unit, 'time' for one in an unstated unit, or nothing. */
export function clockNamed(name: string): TimeUnit | 'time' | undefined {
  const words = wordsOf(name);
  const text = words.join('');
  if (/delta|duration|interval|start|^dt/.test(text)) return undefined;
  const unit = UNIT_NAMES.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1];
  if (/time|stamp|elapsed|ticks|clock/.test(text) || words[0] === 't')
    return text.includes('100ns') ? 'ticks' : (unit ?? 'time');
  if (/^frames?(id|no|nr|num|number|idx|index|count)?$/.test(text)) return 'frames';
  return words.length === 1 && text !== 's' ? unit : undefined;
}

/** A date and time, or a time of day, in seconds; NaN for other text. */
export function parseClockText(text: string): number {
  const parts = /^(?:.{5,30}?\d[T _,]+)?(?:(\d+):)?(\d\d?):(\d\d?)(?:[.,:](\d+))?\s*(?:Z|[+-]\d\d:?\d\d|[AP]M)?$/i.exec(
    text,
  );
  // The date is left out: its order is ambiguous, and the clock bridges midnight as it does any step back.
  return parts ? Number(parts[1] ?? 0) * 3600 + Number(parts[2]) * 60 + Number(`${parts[3]}.${parts[4] ?? 0}`) : NaN;
}

export function risesOf(stamps: readonly number[]): number[] {
  return stamps
    .slice(1)
    .map((stamp, index) => stamp - stamps[index])
    .filter((step) => step > 0);
}

export function couldCountFrames(stamps: readonly number[]): boolean {
  return stamps.every((stamp) => Number.isInteger(stamp) || Number.isNaN(stamp));
}

/** The unit in which these stamps come nearest to a tracker's usual rate. */
export function guessTimeUnit(stamps: readonly number[], mayBeFrames: boolean): TimeUnit {
  const step = median(risesOf(stamps));
  if (mayBeFrames && couldCountFrames(stamps) && !(step > MOST_FRAME_STEP)) return 'frames';
  const units = ['s', 'ms', 'us', 'ticks', 'ns'] as const;
  const oddness = (unit: (typeof units)[number]): number => Math.abs(Math.log((step * DEFAULT_FPS) / TIME_UNITS[unit]));
  return units.reduce((best, unit) => (oddness(unit) < oddness(best) ? unit : best));
}

/** Turns a file's stamps into seconds from the first frame that always rise. */
export class Clock {
  /** The latest frame's. */
  time = NaN;
  /** How often the stamps ran backwards. */
  reversals = 0;
  private readonly perSecond: number;
  private readonly usualStep: number;
  private readonly repeatStep: number;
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
    this.usualStep = median(rises) / this.perSecond || 1 / fps;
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
    return (this.time = time <= this.time ? this.time + this.repeatStep : time);
  }
}
