import type { Frames } from './frames.js';
import type { Linkage } from './linkage.js';
import type { NormalEquations } from './normal-equations.js';
import type { Term } from './term.js';

/** A Term's Jacobian over one solver's unknowns: held axes are left out, and a mimic's column joins its leader's. */
export class Block {
  /** Whether its rows are in the equations. A barrier's go in only once it is touched. */
  added = false;
  /** Ascending. */
  readonly unknowns: Int32Array;
  private readonly jacobian: Float64Array;
  /** For each of the Term's axes, its place in `unknowns` or −1, and its multiplier. */
  private readonly places: Int32Array;
  private readonly multipliers: Float64Array;
  private readonly curved: Uint8Array;
  private lastMiss = Infinity;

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
    this.jacobian = new Float64Array(this.unknowns.length * 3);
  }

  forget(): void {
    this.lastMiss = Infinity;
  }

  differentiate(frames: Frames): void {
    const { places, multipliers, jacobian } = this;
    const source = this.term.jacobian;
    this.term.differentiate(frames);
    for (let at = 0; at < jacobian.length; at++) jacobian[at] = 0;
    for (let index = 0; index < places.length; index++) {
      const at = places[index] * 3;
      if (at >= 0) for (let k = 0; k < 3; k++) jacobian[at + k] += source[index * 3 + k] * multipliers[index];
    }
  }

  addTo({ matrix, right, size }: NormalEquations): void {
    const { unknowns, jacobian, term } = this;
    const { weight, error } = term;
    // Gauss–Newton ignores the curvature that an error brings, and so shakes about a target that is out of reach.
    // Damping by a bound on that curvature stills it. Only an error that lasts counts, so a moving target is not lagged.
    const miss = term.miss();
    const lasting = Math.min(miss, this.lastMiss);
    this.lastMiss = miss;
    for (let a = 0; a < unknowns.length; a++) {
      const x = jacobian[a * 3] * weight;
      const y = jacobian[a * 3 + 1] * weight;
      const z = jacobian[a * 3 + 2] * weight;
      const row = unknowns[a] * size;
      right[unknowns[a]] += x * error[0] + y * error[1] + z * error[2];
      matrix[row + unknowns[a]] += this.curved[a] * lasting * Math.sqrt(x * x + y * y + z * z);
      for (let b = a; b < unknowns.length; b++) {
        matrix[row + unknowns[b]] += x * jacobian[b * 3] + y * jacobian[b * 3 + 1] + z * jacobian[b * 3 + 2];
      }
    }
    this.added = true;
  }

  /** Whether a step would cross this barrier. */
  isCrossedBy(step: Float64Array): boolean {
    let depth = this.term.error[0];
    for (let a = 0; a < this.unknowns.length; a++) depth -= this.jacobian[a * 3] * step[this.unknowns[a]];
    return depth > 0;
  }
}
