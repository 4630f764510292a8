export const DEGREE = Math.PI / 180;

export function clamp(value: number, lower: number, upper: number): number {
  return value < lower ? lower : value > upper ? upper : value;
}

export function lerp(a: number, b: number, share: number): number {
  return a + (b - a) * share;
}

/** 0 up to `from`, 1 from `to`, and an S-curve between. */
export function smoothstep(from: number, to: number, value: number): number {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

/** The same angle, shifted by whole turns to lie within π of `near`. */
export function unwrapAngle(angle: number, near = 0): number {
  return angle - 2 * Math.PI * Math.round((angle - near) / (2 * Math.PI));
}

/** How much of the way a first-order filter with that time constant goes in `step` seconds, at any frame rate. */
export function approachShare(step: number, timeConstant: number): number {
  return 1 - Math.exp(-step / timeConstant);
}

/** The value that `share` (0 to 1) of the values lie below. NaN for no values. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  const place = (sorted.length - 1) * share;
  return lerp(sorted[Math.floor(place)], sorted[Math.ceil(place)], place % 1);
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}
