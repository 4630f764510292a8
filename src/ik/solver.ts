import { clamp } from '../math/scalars.js';
import { Block } from './block.js';
import { BoundedStep } from './bounded-step.js';
import type { Frames } from './frames.js';
import { axesBetween, BASE, type Linkage } from './linkage.js';
import { NormalEquations } from './normal-equations.js';
import type { Term } from './term.js';

/** The longest step that the linear model is trusted for. Radians. */
const TRUSTED = 0.4;

const DAMPING = 1e-4;
/** How far a step can close a gap, in the character's sizes for each radian of its longest part. */
const CLOSING = 2;
const BARRIER_ROUNDS = 8;

/** Damped Gauss–Newton over some of a Linkage's axes, within hard bounds. It allocates nothing once made. */
export class Solver {
  /** The axes that it moves, leaves first. */
  readonly variables: readonly number[];
  /** By axis: the bounds, and a spring of that stiffness towards that value. */
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly anchors: Float64Array;
  readonly stiffness: Float64Array;
  private readonly blocks: readonly Block[];
  /** Called before each step's terms are measured. */
  prepare: ((frames: Frames) => void) | undefined;
  /** The barriers that are near enough to matter in this step. */
  private readonly barriers: Block[] = [];
  private readonly moved: Int32Array;
  /** By unknown: 1 for a hinge, the character's size for a slider. */
  private readonly units: Float64Array;
  private readonly box: BoundedStep;
  private readonly equations: NormalEquations;

  constructor(linkage: Linkage, variables: readonly number[], terms: readonly Term[], rest: ArrayLike<number>) {
    const { axes } = linkage;
    this.variables = variables.toSorted((a, b) => b - a);
    this.lower = Float64Array.from(axes, (axis) => axis.lower);
    this.upper = Float64Array.from(axes, (axis) => axis.upper);
    this.anchors = Float64Array.from(rest);
    this.stiffness = new Float64Array(axes.length);
    this.blocks = terms.map((term) => new Block(term, linkage, this.variables)).filter((b) => b.unknowns.length > 0);
    const used = new Set([...variables, ...terms.flatMap((term) => [...term.axes])]);
    const follows = (axis: number): boolean =>
      axesBetween(linkage, axis).some((above) => variables.includes(axes[above].leader));
    const placed = new Set([...used].flatMap((axis) => axesBetween(linkage, axis, BASE)));
    this.moved = Int32Array.from([...placed].filter(follows)).sort();
    this.units = Float64Array.from(this.variables, (axis) => (axes[axis].slides ? linkage.size : 1));
    this.equations = new NormalEquations(variables.length);
    this.box = new BoundedStep(this.equations);
  }

  /** Moves `frames` towards the least cost, stopping early once a step is shorter than `tolerance`. */
  solve(frames: Frames, iterations: number, tolerance: number): void {
    const { variables } = this;
    const { step } = this.box;
    frames.update(this.moved);
    for (let iteration = 0; iteration < iterations; iteration++) {
      this.linearise(frames);
      this.findStep(frames);
      const longest = this.longestStep();
      const share = Math.min(1, TRUSTED / longest);
      for (let i = 0; i < variables.length; i++) {
        const axis = variables[i];
        frames.advance(axis, step[i] * share);
        frames.values[axis] = clamp(frames.values[axis], this.lower[axis], this.upper[axis]);
      }
      frames.update(this.moved);
      if (longest < tolerance) return;
    }
  }

  /** The cost of the terms, springs apart. */
  cost(frames: Frames): number {
    let sum = 0;
    for (const { term } of this.blocks) {
      term.measure(frames);
      sum += term.weight * term.miss() ** 2;
    }
    return sum;
  }

  /** For a solve that does not carry on from the last. */
  forget(): void {
    for (const block of this.blocks) block.forget();
    this.box.forget();
  }

  private longestStep(): number {
    const { step } = this.box;
    let longest = 0;
    for (let i = 0; i < step.length; i++) longest = Math.max(longest, Math.abs(step[i]) / this.units[i]);
    return longest;
  }

  private linearise(frames: Frames): void {
    const { equations, variables } = this;
    equations.clear();
    this.prepare?.(frames);
    this.barriers.length = 0;

    for (const block of this.blocks) {
      const { term } = block;
      if (term.weight === 0) continue;
      term.measure(frames);
      block.stage = 'measured';
      if (term.isBarrier && term.error[0] > -Infinity) this.barriers.push(block);
      if (!term.isBarrier || term.error[0] > 0) block.addTo(equations, frames);
    }
    for (let i = 0; i < variables.length; i++) {
      const axis = variables[i];
      const value = frames.values[axis];
      const scale = 1 / (this.units[i] * this.units[i]);
      equations.matrix[i * variables.length + i] += (this.stiffness[axis] + DAMPING) * scale;
      equations.right[i] += this.stiffness[axis] * scale * (this.anchors[axis] - value);
      this.box.least[i] = this.lower[axis] - value;
      this.box.most[i] = this.upper[axis] - value;
    }
  }

  /** The best step within the bounds. Barriers come in, the deepest first, and go out once they would pull. */
  private findStep(frames: Frames): void {
    const { equations, box } = this;
    for (let round = 0, changed = true; changed && round < BARRIER_ROUNDS; round++) {
      box.minimise();
      changed = false;
      const reach = CLOSING * this.longestStep();
      let deepest: Block | undefined;
      let most = 0;
      for (const barrier of this.barriers) {
        if (barrier.stage !== 'added' && barrier.term.error[0] < -reach) continue;
        const depth = barrier.depthAfter(box.step, frames);
        if (barrier.stage !== 'added' && depth > most) {
          deepest = barrier;
          most = depth;
        } else if (barrier.stage === 'added' && depth < -1e-9) {
          barrier.removeFrom(equations);
          changed = true;
        }
      }
      deepest?.addTo(equations, frames);
      changed ||= deepest !== undefined;
    }
  }
}
