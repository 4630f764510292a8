import type { Body } from '../body/body.js';
import { InputError } from '../errors.js';
import { countOf, LEAST_CHANGE, resample, smooth, squaredGap, withCount, type Movement } from './movement.js';
import { POSTURE_WIDTH as WIDTH, PostureReader } from './posture.js';

export const FEWEST_POSTURES = 3;
export const MOST_POSTURES = 150;
/** A movement keeps this many postures if it has them, or so many a second if that is more. */
const USUAL_POSTURES = 32;
const POSTURES_PER_SECOND = 15;
/** Postures are stored in hundredths. */
export const STEPS_PER_UNIT = 100;

/** Collects a performer's Bodies, and gives the movement among them. */
export class Capture {
  private readonly reader = new PostureReader();
  private readonly times: number[] = [];
  private readonly values: number[] = [];

  add(body: Body, time: number): void {
    const isLater = time > (this.times.at(-1) ?? -Infinity);
    if (!isLater || !this.reader.read(body, time)) return;
    this.times.push(time);
    for (const value of this.reader.posture) this.values.push(value);
  }

  /** The movement without the idle time at its ends. `file` names the clip if it has to be refused. */
  finish(file?: string): Movement {
    const { times } = this;
    const count = times.length;
    if (count < FEWEST_POSTURES) {
      throw new InputError({
        file,
        cause: `the clip shows a performer in ${count} ${count === 1 ? 'frame' : 'frames'}, and a gesture needs at least ${FEWEST_POSTURES}`,
        remedy: 'Use a longer clip, with both shoulders in view.',
      });
    }
    const step = (times[count - 1] - times[0]) / (count - 1);
    const even = resample(new Float64Array(count * WIDTH), Float64Array.from(this.values), times, count);
    const [first, last] = movingRows(even, step);
    const duration = (last - first) * step;
    const wanted = Math.max(USUAL_POSTURES, Math.round(duration * POSTURES_PER_SECOND));
    const kept = withCount(
      even.subarray(first * WIDTH, (last + 1) * WIDTH),
      Math.min(last - first + 1, wanted, MOST_POSTURES),
    );
    // Rounded as the file will be, so that a set behaves the same before and after it is saved.
    return {
      duration: Math.max(1, Math.round(duration * 1000)) / 1000,
      postures: kept.map((value) => Math.round(value * STEPS_PER_UNIT) / STEPS_PER_UNIT + 0),
    };
  }
}

/** The first and last rows of the part that moves; all of them if nothing does. */
function movingRows(postures: Float64Array, step: number): [number, number] {
  const count = countOf(postures);
  const calm = smooth(postures.slice(), postures, 0, count - 1, Math.min(0.05 / step, 10));
  const idleRows = (end: number, inward: number): number => {
    const gaps = Array.from({ length: count }, (_, row) => Math.sqrt(squaredGap(calm, end, calm, end + inward * row)));
    const peak = gaps.reduce((a, b) => Math.max(a, b));
    if (peak < LEAST_CHANGE) return 0;
    // From the first clear change, go back to where it began: a slow sway before that is idle too.
    let row = gaps.findIndex((gap) => gap > peak / 4);
    while (row > 0 && gaps[row] - gaps[row - 1] > (peak / 4) * step) row--;
    return row;
  };
  const first = idleRows(0, 1);
  const last = count - 1 - idleRows(count - 1, -1);
  return last - first + 1 >= FEWEST_POSTURES ? [first, last] : [0, count - 1];
}
