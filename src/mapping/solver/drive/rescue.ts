import { clamp } from '../../../math/scalars.js';
import type { Anatomy, Limb } from '../../../recognise/creature/anatomy.js';
import { Frames } from '../../../ik/frames.js';
import { Solver } from '../../../ik/solver.js';
import type { Term } from '../../../ik/term.js';

/** Seconds between looks for a better solution, and the longest that a limb is steered towards one. */
const [INTERVAL, PATIENCE] = [0.05, 1.5];
/** A cost that is not worth improving. It is that of a segment 12° off. */
const GOOD_ENOUGH = 0.045;
/** Below this cost the looks are fewer. */
const URGENT = 0.2;
/** A limb that is held this many radians from its goal for this many seconds is on the wrong side of something. */
const [TRAPPED, TRAPPED_FOR] = [1.2, 0.4];
/** The cost of a joint's being a radian from rest, which makes the less contorted of two solutions win. */
const CONTORTION = 0.006;
/** Steering ends once every joint is this near. Radians. */
const ARRIVED = 0.2;
/** Radians: how far a seed lies from the middle of a joint's range at most, and a step that ends a descent. */
const [SEED_SPREAD, SETTLED] = [1.2, 0.03];
/** The solver's steps: from each seed at the start, while steering, from the present pose, and from one seed. */
const STEPS = { start: 25, steering: 3, local: 8, seed: 14 };
/** Another solution wins at this share of the cost, less a margin, which is wide for a limb with too few joints. */
const [BETTER, WIDE_MARGIN] = [0.5, 0.3];

/** The rest pose, and eight poses spread over the ranges of the joints at the limb's root. */
function seedsOf({ linkage, rest }: Anatomy, { variables, elbow }: Limb): number[][] {
  const spread = [0, 7, 1, 6, 2, 5, 3, 4].map((corner) =>
    variables.map((axis, index) => {
      const { lower, upper } = linkage.axes[axis];
      if (axis === elbow?.axis) return (lower + upper) / 2;
      if (index > 2 || !Number.isFinite(upper - lower)) return rest[axis];
      return (lower + upper) / 2 + ((corner >> index) & 1 ? 1 : -1) * Math.min(SEED_SPREAD, (upper - lower) / 4);
    }),
  );
  return [variables.map((axis) => rest[axis]), ...spread];
}

/**
 * A solver that goes downhill from its last pose can be caught against a limit, or keep a contorted pose after a bad
 * frame. This looks for a better solution for one limb from other starting poses, and steers the limb to it.
 */
export class Rescue {
  /** Holds the solution that the limb is being steered to, while `steering` is above 0. */
  readonly goal: Frames;
  /** Seconds of steering left. */
  steering = 0;
  /** Whether it may pass through the body meanwhile. */
  isEscaping = false;
  private trappedFor = 0;
  private readonly solver: Solver;
  private readonly seeds: readonly (readonly number[])[];
  private readonly margin: number;
  private nextSeed = 0;
  private waited = 0;

  constructor(
    private readonly anatomy: Anatomy,
    readonly limb: Limb,
    readonly terms: readonly Term[],
    stiffness: Float64Array,
  ) {
    this.goal = new Frames(anatomy.linkage);
    this.solver = new Solver(anatomy.linkage, limb.variables, terms, anatomy.rest);
    this.solver.stiffness.set(stiffness);
    this.seeds = seedsOf(anatomy, limb);
    // A limb with too few joints is always somewhat off, and must not keep flipping between its compromises.
    this.margin = limb.variables.length < 4 ? WIDE_MARGIN : GOOD_ENOUGH / 4;
  }

  /** Puts the limb in the best pose that any seed leads to. */
  start(frames: Frames): void {
    this.steering = this.trappedFor = 0;
    this.isEscaping = false;
    this.nextSeed = 0;
    this.waited = 0;
    let least = Infinity;
    for (const seed of this.seeds) {
      const cost = this.descend(frames, seed, STEPS.start);
      if (cost > least - 1e-3) continue;
      least = cost;
      for (const axis of this.limb.variables) frames.values[axis] = this.goal.values[axis];
      if (cost < GOOD_ENOUGH / 10) break;
    }
    frames.update();
  }

  /** Follows `Aim.aim`, on frames that are up to date. */
  watch(frames: Frames, step: number): void {
    const { goal, solver } = this;
    if (this.steering > 0) {
      goal.follow(frames, this.limb.variables);
      solver.solve(goal, STEPS.steering, SETTLED);
      const way = this.wayToGoal(frames);
      this.steering = way < ARRIVED ? 0 : this.steering - step;
      // The trunk gives way to a limb that is steered against it.
      this.checkTrap(way > TRAPPED / 2, step);
      this.isEscaping &&= this.steering > 0;
      return;
    }
    this.waited += step;
    if (this.waited < INTERVAL - 1e-6) return;
    this.waited = 0;
    const cost = this.costOf(frames);
    if (cost < URGENT) this.trappedFor = 0;
    if (cost < GOOD_ENOUGH) return;
    if (cost < URGENT) this.waited = -3 * INTERVAL;
    // The limb may only be lagging, or held off by a barrier. So the rival is where it would get to by itself.
    const local = this.descend(frames, undefined, STEPS.local);
    this.checkTrap(local < BETTER * cost && this.wayToGoal(frames) > TRAPPED, INTERVAL);
    if (local < GOOD_ENOUGH || this.isEscaping) return;
    // Every other look starts from rest, which is the likeliest.
    const seed = this.nextSeed % 2 === 0 ? 0 : 1 + ((this.nextSeed >> 1) % (this.seeds.length - 1));
    this.nextSeed++;
    if (this.descend(frames, this.seeds[seed], STEPS.seed) < BETTER * local - this.margin) this.steering = PATIENCE;
  }

  private checkTrap(isHeldOff: boolean, seconds: number): void {
    this.trappedFor = isHeldOff && !this.isEscaping ? this.trappedFor + seconds : 0;
    if (this.trappedFor >= TRAPPED_FOR) [this.steering, this.isEscaping] = [PATIENCE, true];
  }

  /** How far the joint that has furthest to go is from the goal. */
  private wayToGoal({ values }: Frames): number {
    return this.limb.variables.reduce((way, axis) => Math.max(way, Math.abs(this.goal.values[axis] - values[axis])), 0);
  }

  private descend(frames: Frames, seed: readonly number[] | undefined, iterations: number): number {
    const { goal, solver } = this;
    const { variables } = this.limb;
    goal.copy(frames);
    for (let index = 0; seed && index < variables.length; index++) {
      const axis = variables[index];
      goal.values[axis] = clamp(seed[index], solver.lower[axis], solver.upper[axis]);
    }
    solver.forget();
    solver.solve(goal, iterations, SETTLED);
    return this.costOf(goal);
  }

  private costOf(frames: Frames): number {
    const { variables, elbow } = this.limb;
    let cost = this.solver.cost(frames);
    for (const axis of variables) {
      if (!elbow || axis < elbow.axis) cost += CONTORTION * (frames.values[axis] - this.anatomy.rest[axis]) ** 2;
    }
    return cost;
  }
}
