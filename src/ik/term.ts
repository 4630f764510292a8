import type { Frames } from './frames.js';

/** One part of the solver's cost: `weight` × |error|². Errors are angles, or lengths as shares of a limb's. */
export abstract class Term {
  readonly error = new Float64Array(3);
  /** 3 numbers for each of `axes`: how fast that axis takes the error away. */
  readonly jacobian: Float64Array;
  readonly axes: Int32Array;

  constructor(
    axes: readonly number[],
    public weight: number,
    /** A barrier has one error, which costs only while it is above zero. */
    readonly isBarrier = false,
  ) {
    this.axes = Int32Array.from(axes);
    this.jacobian = new Float64Array(axes.length * 3);
  }

  /** Sets `error`. */
  abstract measure(frames: Frames): void;

  /** Sets `jacobian`. It follows `measure` on the same frames. */
  abstract differentiate(frames: Frames): void;

  /** The length of the error that was last measured. */
  miss(): number {
    const { error } = this;
    if (this.isBarrier) return Math.max(0, error[0]);
    return Math.sqrt(error[0] * error[0] + error[1] * error[1] + error[2] * error[2]);
  }
}
