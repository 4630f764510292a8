import type { Frames } from './frames.js';
import type { Linkage } from './linkage.js';
import type { NormalEquations } from './normal-equations.js';
import type { Term } from './term.js';

/** A Term's Jacobian over one solver's unknowns: held axes are left out, and a mimic's column joins its leader's. */
export class Block {
  /** How far it has got in this iteration. Most barriers are too far off to need more than measuring. */
  stage: 'measured' | 'differentiated' | 'added' = 'measured';
  /** Ascending. */
  readonly unknowns: Int32Array;
  /** The Term's own, where that already has the columns in this order. */
  private readonly jacobian: Float64Array;
  /** For each of the Term's axes, its place in `unknowns` or −1, and its multiplier. */
  private readonly places: Int32Array;
  private readonly multipliers: Float64Array;
  private readonly curved: Uint8Array;
  private lastMiss = Infinity;
  private lasting = 0.5;

  constructor(
    readonly term: Term,
    { axes }: Linkage,
    variables: readonly number[],
  ) {
    const own = Array.from(term.axes, (axis) => variables.indexOf(axes[axis].leader));
    this.unknowns = Int32Array.from(new Set(own.filter((unknown) => unknown >= 0))).sort();
    this.places = Int32Array.from(own, (unknown) => this.unknowns.indexOf(unknown));
    this.multipliers = Float64Array.from(term.axes, (axis) => axes[axis].multiplier);
    this.curved = Uint8Array.from(this.unknowns, (unknown) => Number(!axes[variables[unknown]].slides));
    const isInOrder = this.places.every((place, index) =>
      place < 0 ? index >= this.unknowns.length : place === index && this.multipliers[index] === 1,
    );
    this.jacobian = isInOrder ? term.jacobian : new Float64Array(this.unknowns.length * 3);
  }

  forget(): void {
    this.lastMiss = Infinity;
  }

  private differentiate(frames: Frames): void {
    this.stage = 'differentiated';
    const { places, multipliers, jacobian } = this;
    const source = this.term.jacobian;
    this.term.differentiate(frames);
    if (jacobian === source) return;
    for (let at = 0; at < jacobian.length; at++) jacobian[at] = 0;
    for (let index = 0; index < places.length; index++) {
      const at = places[index] * 3;
      if (at >= 0) for (let k = 0; k < 3; k++) jacobian[at + k] += source[index * 3 + k] * multipliers[index];
    }
  }

  addTo(equations: NormalEquations, frames: Frames): void {
    if (this.stage === 'measured') this.differentiate(frames);
    // Gauss–Newton ignores the curvature that an error brings, and so shakes about a target that is out of reach.
    // Damping by a bound on that curvature stills it. Only an error that lasts counts, so a moving target is not lagged.
    const miss = this.term.miss();
    this.lasting = Math.min(miss, this.lastMiss);
    this.lastMiss = miss;
    this.accumulate(equations, 1);
    this.stage = 'added';
  }

  removeFrom(equations: NormalEquations): void {
    this.accumulate(equations, -1);
    this.stage = 'differentiated';
  }

  /** How far a step would take this barrier's point beyond it. */
  depthAfter(step: Float64Array, frames: Frames): number {
    if (this.stage === 'measured') this.differentiate(frames);
    let depth = this.term.error[0];
    for (let a = 0; a < this.unknowns.length; a++) depth -= this.jacobian[a * 3] * step[this.unknowns[a]];
    return depth;
  }

  private accumulate({ matrix, right, size }: NormalEquations, sign: number): void {
    const { unknowns, jacobian, lasting } = this;
    const { error } = this.term;
    const weight = sign * this.term.weight;
    const count = unknowns.length;
    for (let a = 0; a < count; a++) {
      const x = jacobian[a * 3] * weight;
      const y = jacobian[a * 3 + 1] * weight;
      const z = jacobian[a * 3 + 2] * weight;
      const row = unknowns[a] * size;
      right[unknowns[a]] += x * error[0] + y * error[1] + z * error[2];
      matrix[row + unknowns[a]] += sign * this.curved[a] * lasting * Math.sqrt(x * x + y * y + z * z);
      for (let b = a, at = a * 3; b < count; b++, at += 3) {
        matrix[row + unknowns[b]] += x * jacobian[at] + y * jacobian[at + 1] + z * jacobian[at + 2];
      }
    }
  }
}
