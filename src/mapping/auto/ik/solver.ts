import { clamp } from '../../../math/scalars.js';
import { Block } from './block.js';
import type { Frames } from './frames.js';
import { axesBetween, BASE, type Linkage } from './linkage.js';
import { NormalEquations } from './normal-equations.js';
import type { Term } from './term.js';

/** The longest step that the linear model is trusted for, and a step too short to need another. Radians. */
const TRUSTED = 0.4;
const CONVERGED = 0.01;
const DAMPING = 1e-4;
/** A barrier further off than this share of the character's size cannot be reached in one step. */
const BARRIER_RANGE = 0.15;
const ACTIVE_SET_ROUNDS = 5;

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
  private readonly near: Block[];
  private nearCount = 0;
  private readonly moved: Int32Array;
  /** By unknown: 1 for a hinge, the character's size for a slider. */
  private readonly units: Float64Array;
  private readonly least: Float64Array;
  private readonly most: Float64Array;
  private readonly equations: NormalEquations;

  constructor(linkage: Linkage, variables: readonly number[], terms: readonly Term[], rest: ArrayLike<number>) {
    const { axes } = linkage;
    this.variables = variables.toSorted((a, b) => b - a);
    this.lower = Float64Array.from(axes, (axis) => axis.lower);
    this.upper = Float64Array.from(axes, (axis) => axis.upper);
    this.anchors = Float64Array.from(rest);
    this.stiffness = new Float64Array(axes.length);
    this.blocks = terms.map((term) => new Block(term, linkage, this.variables)).filter((b) => b.unknowns.length > 0);
    this.near = [...this.blocks];
    const used = new Set([...variables, ...terms.flatMap((term) => [...term.axes])]);
    const follows = (axis: number): boolean =>
      axesBetween(linkage, axis).some((above) => variables.includes(axes[above].leader));
    const placed = new Set([...used].flatMap((axis) => axesBetween(linkage, axis, BASE)));
    this.moved = Int32Array.from([...placed].filter(follows)).sort();
    this.units = Float64Array.from(this.variables, (axis) => (axes[axis].slides ? linkage.size : 1));
    this.least = new Float64Array(variables.length);
    this.most = new Float64Array(variables.length);
    this.equations = new NormalEquations(variables.length);
  }

  /** Moves `frames` towards the least cost, stopping early once a step is shorter than `tolerance`. */
  solve(frames: Frames, iterations: number, tolerance = CONVERGED): void {
    const { variables, units } = this;
    const { solution } = this.equations;
    frames.update(this.moved);
    for (let iteration = 0; iteration < iterations; iteration++) {
      this.linearise(frames);
      this.findStep();
      let longest = 0;
      for (let i = 0; i < variables.length; i++) longest = Math.max(longest, Math.abs(solution[i]) / units[i]);
      const share = Math.min(1, TRUSTED / longest);
      for (let i = 0; i < variables.length; i++) {
        const axis = variables[i];
        frames.advance(axis, solution[i] * share);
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
  }

  private linearise(frames: Frames): void {
    const { equations, variables } = this;
    equations.clear();
    this.nearCount = 0;
    for (const block of this.blocks) {
      const { term } = block;
      if (term.weight === 0) continue;
      term.measure(frames);
      if (term.isBarrier && term.error[0] < -BARRIER_RANGE) continue;
      block.differentiate(frames);
      block.added = false;
      if (term.isBarrier && term.error[0] <= 0) this.near[this.nearCount++] = block;
      else block.addTo(equations);
    }
    for (let i = 0; i < variables.length; i++) {
      const axis = variables[i];
      const value = frames.values[axis];
      const scale = 1 / (this.units[i] * this.units[i]);
      equations.matrix[i * variables.length + i] += (this.stiffness[axis] + DAMPING) * scale;
      equations.right[i] += this.stiffness[axis] * scale * (this.anchors[axis] - value);
      this.least[i] = this.lower[axis] - value;
      this.most[i] = this.upper[axis] - value;
    }
  }

  /** Solves, holds whatever would cross a bound or a barrier, and solves again. */
  private findStep(): void {
    const { equations, least, most } = this;
    const { size, held, solution, right } = equations;
    for (let i = 0; i < size; i++) {
      held[i] = Number(right[i] < 0 ? least[i] > -1e-9 : most[i] < 1e-9);
      solution[i] = 0;
    }
    for (let round = 0, changed = true; changed && round < ACTIVE_SET_ROUNDS; round++) {
      equations.solve();
      changed = false;
      for (let i = 0; i < size; i++) {
        if (solution[i] >= least[i] && solution[i] <= most[i]) continue;
        solution[i] = clamp(solution[i], least[i], most[i]);
        held[i] = 1;
        changed = true;
      }
      for (let index = 0; index < this.nearCount; index++) {
        const block = this.near[index];
        if (block.added || !block.isCrossedBy(solution)) continue;
        block.addTo(equations);
        changed = true;
      }
    }
  }
}
