import { clamp } from '../math/scalars.js';
import { POSTURE_WIDTH as WIDTH } from './posture.js';

/** Postures at even steps of time, one after another in a flat array. */
export interface Movement {
  /** Seconds from the first posture to the last. */
  readonly duration: number;
  readonly postures: Float64Array;
}

/** A posture has changed once it is this far from where it was, as when one bone turns by 20°. Less is noise. */
export const LEAST_CHANGE = 0.35;

export function countOf(postures: Float64Array): number {
  return postures.length / WIDTH;
}

/** The squared distance between a posture of one array and a posture of another. */
export function squaredGap(a: Readonly<Float64Array>, rowA: number, b: Readonly<Float64Array>, rowB: number): number {
  let sum = 0;
  for (let at = 0; at < WIDTH; at++) {
    const difference = a[rowA * WIDTH + at] - b[rowB * WIDTH + at];
    sum += difference * difference;
  }
  return sum;
}

/** Whether any posture from row `first` to row `last` differs from the first by more than noise. */
export function moves(postures: Float64Array, first: number, last: number): boolean {
  for (let row = first + 1; row <= last; row++) {
    if (squaredGap(postures, first, postures, row) > LEAST_CHANGE ** 2) return true;
  }
  return false;
}

/** Writes the rows from `first` to `last`, blurred along time by a Gaussian whose deviation is `sigma` rows. */
export function smooth(
  out: Float64Array,
  postures: Float64Array,
  first: number,
  last: number,
  sigma: number,
): Float64Array {
  const reach = Math.floor(3 * sigma);
  out.fill(0, 0, (last - first + 1) * WIDTH);
  let total = 0;
  for (let offset = -reach; offset <= reach; offset++) total += Math.exp(-0.5 * (offset / sigma) ** 2);
  for (let offset = -reach; offset <= reach; offset++) {
    const weight = Math.exp(-0.5 * (offset / sigma) ** 2) / total;
    for (let row = first; row <= last; row++) {
      const from = clamp(row + offset, first, last) * WIDTH;
      const to = (row - first) * WIDTH;
      for (let at = 0; at < WIDTH; at++) out[to + at] += weight * postures[from + at];
    }
  }
  return out;
}

/** Fills `out` with postures at even steps along `places`, which gives a rising place for each of `count` postures. */
export function resample(
  out: Float64Array,
  postures: Float64Array,
  places: ArrayLike<number>,
  count: number,
): Float64Array {
  const rows = countOf(out);
  let before = 0;
  for (let row = 0; row < rows; row++) {
    const place = places[0] + ((places[count - 1] - places[0]) * row) / (rows - 1);
    while (before < count - 2 && places[before + 1] < place) before++;
    const span = places[before + 1] - places[before];
    const share = span > 0 ? (place - places[before]) / span : 0;
    for (let at = 0; at < WIDTH; at++) {
      const value = postures[before * WIDTH + at];
      out[row * WIDTH + at] = value + share * (postures[(before + 1) * WIDTH + at] - value);
    }
  }
  return out;
}

/** The same postures in another number of rows. Fewer rows are smoothed first, so that noise averages out. */
export function withCount(postures: Float64Array, rows: number): Float64Array {
  const count = countOf(postures);
  const source = rows < count ? smooth(postures.slice(), postures, 0, count - 1, (0.4 * count) / rows) : postures;
  const places = Array.from({ length: count }, (_, row) => row);
  return resample(new Float64Array(rows * WIDTH), source, places, count);
}
