import { clamp } from '../math/scalars.js';
import type { NormalEquations } from './normal-equations.js';

const MOST_ROUNDS = 24;

/**
 * Solves normal equations within bounds on each unknown, by a primal active set. Every round keeps the bounds and
 * lowers the cost, so stopping early is safe. It starts from the bounds that held last time, which mostly still do.
 */
export class BoundedStep {
  readonly least: Float64Array;
  readonly most: Float64Array;
  readonly step: Float64Array;
  /** −1 where an unknown is held at `least`, 1 at `most`, 0 where it is free. */
  private readonly sides: Int8Array;

  constructor(private readonly equations: NormalEquations) {
    this.least = new Float64Array(equations.size);
    this.most = new Float64Array(equations.size);
    this.step = new Float64Array(equations.size);
    this.sides = new Int8Array(equations.size);
  }

  forget(): void {
    this.sides.fill(0);
  }

  minimise(): void {
    const { equations, least, most, step, sides } = this;
    const { size, held, solution } = equations;
    for (let i = 0; i < size; i++)
      step[i] = sides[i] < 0 ? least[i] : sides[i] > 0 ? most[i] : clamp(0, least[i], most[i]);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      for (let i = 0; i < size; i++) {
        held[i] = sides[i] === 0 ? 0 : 1;
        solution[i] = step[i];
      }
      equations.solve();
      if (this.advance() && !this.release()) return;
    }
  }

  /** Goes towards the solution as far as the first bound, and holds that. Returns whether it got all the way. */
  private advance(): boolean {
    const { least, most, step, sides } = this;
    const { size, solution } = this.equations;
    let share = 1;
    for (let i = 0; i < size; i++) {
      const allowed = clamp(solution[i], least[i], most[i]);
      if (allowed !== solution[i]) share = Math.min(share, (allowed - step[i]) / (solution[i] - step[i]));
    }
    for (let i = 0; i < size; i++) {
      step[i] = clamp(step[i] + share * (solution[i] - step[i]), least[i], most[i]);
      if (solution[i] < least[i] && step[i] < least[i] + 1e-9) sides[i] = -1;
      if (solution[i] > most[i] && step[i] > most[i] - 1e-9) sides[i] = 1;
    }
    return share === 1;
  }

  /** Frees the held unknowns that are pulled back within their bounds. Returns whether there were any. */
  private release(): boolean {
    const { step, sides, equations } = this;
    let released = false;
    for (let i = 0; i < sides.length; i++) {
      if (sides[i] === 0 || equations.pullOn(i, step) * sides[i] > -1e-6) continue;
      sides[i] = 0;
      released = true;
    }
    return released;
  }
}
