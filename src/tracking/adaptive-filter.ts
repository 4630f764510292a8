import { approachShare } from '../math/scalars.js';

/** The filter runs in steps no longer than this, on the input interpolated linearly, so the frame rate does not matter. */
const LONGEST_STEP = 1 / 100;
/** After a pause this long the past says nothing of the present. */
const FORGOTTEN = 1;

// The rate at which the filter closes on its input, per second, is the sum of three terms.
const STILL_RATE = 4.5;
/** Times the square root of the recent error. */
const ERROR_GAIN = 52;
/** Times the recent speed. */
const SPEED_GAIN = 2.7;
/** Seconds that count as recent. */
const MEMORY = 0.09;
/** The output runs ahead of the filter by this share of its error, and by this many seconds of its motion. */
const PASSED_THROUGH = 0.05;
const LEAD = 0.008;

/**
 * A low-pass filter for a short vector, whose cut-off rises with the input's speed and with how far the filter has
 * lately been behind. It is steady at rest and quick in motion. Values are in radians, or in limb lengths.
 */
export class AdaptiveFilter {
  readonly output: number[];
  private readonly state: number[];
  private readonly input: number[];
  private readonly velocity: number[];
  private meanSquareError = 0.5;
  private started = false;

  constructor(private readonly width: number) {
    const vector = (): number[] => Array.from({ length: width }, () => 0.5);
    [this.output, this.state, this.input, this.velocity] = [vector(), vector(), vector(), vector()];
  }

  /** Takes `value` × `scale`, `step` seconds after the previous value. */
  push(value: ArrayLike<number>, scale: number, step: number): void {
    const { output, state, input, velocity, width } = this;
    if (!this.started || step > FORGOTTEN) {
      for (let at = 0; at < width; at++) output[at] = state[at] = input[at] = value[at] * scale;
      velocity.fill(0);
      this.meanSquareError = 0;
      this.started = true;
      return;
    }
    const count = Math.ceil(step / LONGEST_STEP - 1e-6);
    const small = step / count;
    const recent = approachShare(small, MEMORY);
    for (let left = count; left > 0; left--) {
      let squareError = 0;
      let squareSpeed = 0;
      for (let at = 0; at < width; at++) {
        squareError += (input[at] - state[at]) * (input[at] - state[at]);
        squareSpeed += velocity[at] * velocity[at];
      }
      this.meanSquareError += recent * (squareError - this.meanSquareError);
      const rate =
        STILL_RATE + ERROR_GAIN * Math.sqrt(Math.sqrt(this.meanSquareError)) + SPEED_GAIN * Math.sqrt(squareSpeed);
      // The exact response of a first-order filter to a ramp.
      const closing = 1 - Math.exp(-rate * small);
      const following = 1 - closing / (rate * small);
      const ahead = Math.min(1, PASSED_THROUGH + LEAD * rate);
      for (let at = 0; at < width; at++) {
        const rise = (value[at] * scale - input[at]) / left;
        const move = closing * (input[at] - state[at]) + following * rise;
        input[at] += rise;
        state[at] += move;
        velocity[at] += recent * (move / small - velocity[at]);
        output[at] = state[at] + ahead * (input[at] - state[at]);
      }
    }
  }

  reset(): void {
    this.started = false;
  }
}
