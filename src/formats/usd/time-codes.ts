import { DEFAULT_FPS } from '../../body/recording.js';
import { sum } from '../../math/lists.js';
import { median } from '../../math/scalars.js';

/** Seconds by which a frame may move to land on a whole time code. Files round their frame times by about as much. */
const SLACK = 5e-5;
const MOST_DECIMALS = 6;

/**
 * The time codes a second, and each frame's code. Programs step through whole codes and stop at the last, so a steady
 * recording gets the simplest rate that makes its codes whole. Any other gets the whole rate nearest to its own.
 */
export function timeCodesOf(times: readonly number[]): { rate: number; codes: number[] } {
  const steps = times.map((time, frame) => time - times[frame - 1]).filter((step) => step > 1e-4);
  if (steps.length === 0) return { rate: DEFAULT_FPS, codes: times.map((time) => time * DEFAULT_FPS) };
  // A tracker's steps waver, and gaps are no steps.
  const typical = median(steps);
  const usual = steps.filter((step) => step < 1.75 * typical);
  const ownRate = usual.length / sum(usual);
  for (let decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
    const rate = Number(ownRate.toFixed(decimals));
    const codes = times.map((time) => Math.round(time * rate));
    const fits = (code: number, frame: number): boolean =>
      Math.abs(code / rate - times[frame]) < SLACK && (frame === 0 || code > codes[frame - 1]);
    if (codes.every(fits)) return { rate, codes };
  }
  const rate = Math.max(1, Math.round(ownRate));
  return { rate, codes: times.map((time) => time * rate) };
}
