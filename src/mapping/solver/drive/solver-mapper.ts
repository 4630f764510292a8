import { vec3 } from 'gl-matrix';
import { Frames } from '../../../ik/frames.js';
import { BASE } from '../../../ik/linkage.js';
import { Solver } from '../../../ik/solver.js';
import { newQuat } from '../../../math/rotations.js';
import { clamp, lerp } from '../../../math/scalars.js';
import { newVec3 } from '../../../math/vectors.js';
import type { Anatomy } from '../../../recognise/creature/anatomy.js';
import { findFloor } from '../../../recognise/creature/ground.js';
import type { Channels, Pose } from '../../../rig/pose.js';
import type { Rig } from '../../../rig/rig.js';
import type { Measures } from '../../../tracking/measures.js';
import type { Mapper, MapperOptions } from '../../mapper.js';
import type { BulkPlan } from '../bulk-plan.js';
import type { Aim } from './aim.js';
import { createAims, restStiffness, type Assignment } from './aims.js';
import { baseOrigin } from './base-tasks.js';
import { Bulk } from './bulk.js';
import { PoseWriter } from './pose-writer.js';
import type { Rescue } from './rescue.js';
import { RollingBase } from './rolling-base.js';
import type { Walk } from './walking-base.js';
import type { WalkingLeg } from './walking-leg.js';

/** What the solver needs to drive a character. Plain data. */
export interface Driving {
  readonly anatomy: Anatomy;
  readonly assignments: readonly Assignment[];
  readonly bulk: BulkPlan;
  readonly channels: Channels;
}

const [ITERATIONS, RAW_ITERATIONS] = [3, 20];
/** A step slower than this, in radians a second, leaves an error too small to need another in the same frame. */
const SETTLED = 2;
/** Radians a second that no joint exceeds, whatever its file allows. */
const TOP_SPEED = 15;
/** Resists joint speed. It is the lag, in seconds, behind a task of weight 1, and it calms poses near a singularity. */
const VISCOSITY = 0.001;
/** Trackers see hands worst. */
const WRIST_VISCOSITY = 0.0025;
/** The pull on a limb that is being steered out of a bad pose, against 1 for a task. */
const STEERING = 5;
/** The same on a leg that its rules have wholly taken over. */
const RULED = 1e4;
/** A first pose takes up to these steps, to within these radians: roughly, and then finely. */
const [ROUGH, FINE] = [
  { steps: 30, within: 0.01 },
  { steps: 100, within: 1e-4 },
];
/** Metres. A trunk that is shorter than this is a source's fault, and would spoil what is remembered. */
const SHORTEST_TRUNK = 0.01;

const position = newVec3();
const rotation = newQuat();

/** Follows a performer with a character's chains, by inverse kinematics within its limits. */
export class SolverMapper implements Mapper {
  private readonly anatomy: Anatomy;
  /** The legs that pass to their rules when raised. */
  private readonly ruledLegs: readonly WalkingLeg[];
  private readonly bulk: Bulk;
  private readonly aims: readonly Aim[];
  private readonly rescues: readonly Rescue[];
  private readonly rolling?: RollingBase;
  private readonly frames: Frames;
  private readonly previous: Frames;
  private readonly solver: Solver;
  /** By axis. */
  private readonly stiffness: Float64Array;
  private readonly lower: Float64Array;
  private readonly upper: Float64Array;
  private readonly speeds: Float64Array;
  private readonly viscosities: Float64Array;
  private readonly writer: PoseWriter;
  private isFirst = true;

  /** With `walk`, rules have already driven the character. The solver then moves its legs, until they are raised. */
  constructor(
    rig: Rig,
    { anatomy, assignments, bulk: plan, channels }: Driving,
    private readonly measures: Measures,
    private readonly options: MapperOptions,
    walk?: Walk,
  ) {
    const { linkage, limbs, rest, base } = (this.anatomy = anatomy);
    const scene = { anatomy, performer: measures.geometry, neutral: measures.neutral, sway: 0 };
    const bulk = (this.bulk = new Bulk(anatomy, plan, measures));
    const { aims, rescues, walking } = createAims(scene, bulk, assignments, walk);
    [this.aims, this.rescues, this.ruledLegs] = [aims, rescues, walk ? walking : []];
    if (base === 'wheeled') this.rolling = new RollingBase(scene, findFloor(anatomy));

    const variables = assignments.flatMap(({ limb }) => limbs[limb].variables);
    if (base === 'free') for (let axis = 0; axis <= BASE; axis++) variables.push(axis);
    this.solver = new Solver(linkage, variables, [...this.aims.flatMap((aim) => aim.terms), ...bulk.barriers], rest);
    this.solver.prepare = (frames) => bulk.prepare(frames);
    this.stiffness = restStiffness(anatomy);
    this.lower = this.solver.lower.slice();
    this.upper = this.solver.upper.slice();
    this.speeds = Float64Array.from(linkage.axes, ({ speed, slides }) =>
      Math.min(speed, TOP_SPEED * (slides ? linkage.size : 1)),
    );
    this.viscosities = new Float64Array(linkage.axes.length).fill(VISCOSITY);
    for (const { limb } of assignments.filter(({ style }) => style === 'copy')) {
      const { axes, elbow, isLeg } = limbs[limb];
      for (const axis of axes) if (elbow && !isLeg && axis > elbow.axis) this.viscosities[axis] = WRIST_VISCOSITY;
    }
    this.frames = new Frames(linkage, rest);
    this.previous = new Frames(linkage, rest);
    this.writer = new PoseWriter(rig, anatomy, channels.rotations, walk && variables);
  }

  map(out: Pose): void {
    const { frames, rolling, measures } = this;
    const { step, geometry } = measures;
    const isFirst = this.isFirst || measures.isFirst;
    if (!(vec3.sqrDist(geometry.hips, geometry.shoulders) > SHORTEST_TRUNK ** 2)) return;
    this.previous.copy(frames);
    if (isFirst) {
      frames.values.set(this.anatomy.rest);
      frames.update();
    }
    for (const aim of this.aims) aim.aim(frames, isFirst);
    if (isFirst) this.start(out);
    else this.follow(out, step);
    for (const aim of this.aims) aim.settle?.(frames);
    rolling?.follow(frames, this.options.raw ? Infinity : step, isFirst);

    this.isFirst = !frames.isFinite();
    if (this.isFirst) return frames.copy(this.previous);
    this.writer.write(out, frames.values);
    if (rolling) this.writer.writeRoot(out, rolling.position, rolling.rotation);
    else if (this.anatomy.base === 'free')
      this.writer.writeRoot(out, baseOrigin(position, frames), frames.rotationOf(rotation, BASE));
  }

  private start(ruled: Pose): void {
    const { frames, solver } = this;
    this.restrain(ruled, Infinity);
    this.bulk.escaping.clear();
    for (const rescue of this.rescues) rescue.start(frames);
    solver.forget();
    // Some aims depend on the pose.
    for (const { steps, within } of [ROUGH, FINE]) {
      for (const aim of this.aims) aim.aim(frames, true);
      solver.solve(frames, steps, within);
    }
  }

  private follow(ruled: Pose, step: number): void {
    const { frames, solver } = this;
    this.restrain(ruled, this.options.raw ? Infinity : step);
    for (const rescue of this.rescues) {
      rescue.watch(frames, step);
      if (rescue.isEscaping) this.bulk.escaping.add(rescue.limb);
      else this.bulk.escaping.delete(rescue.limb);
      if (rescue.steering <= 0) continue;
      for (const axis of rescue.limb.variables) {
        solver.anchors[axis] = rescue.goal.values[axis];
        solver.stiffness[axis] = STEERING;
      }
    }
    if (this.options.raw) solver.solve(frames, RAW_ITERATIONS, ROUGH.within);
    else solver.solve(frames, ITERATIONS, SETTLED * Math.min(step, 1 / 30));
  }

  /** Bounds each joint by its range and by how far it can go in `step`, and sets its pull to rest and against speed. */
  private restrain(ruled: Pose, step: number): void {
    const { solver, stiffness } = this;
    const { rest } = this.anatomy;
    for (const axis of solver.variables) {
      if (axis <= BASE) continue;
      const value = this.frames.values[axis];
      const viscosity = this.viscosities[axis] / Math.max(step, 1e-4);
      const furthest = step * this.speeds[axis];
      solver.lower[axis] = clamp(this.lower[axis], value - furthest, value + furthest);
      solver.upper[axis] = clamp(this.upper[axis], value - furthest, value + furthest);
      solver.stiffness[axis] = stiffness[axis] + viscosity;
      solver.anchors[axis] = (stiffness[axis] * rest[axis] + viscosity * value) / solver.stiffness[axis];
    }
    for (const { limb, foot } of this.ruledLegs) {
      if (foot.freedom === 0) continue;
      const pull = foot.freedom ** 2 / ((1 - foot.freedom) ** 2 + 1 / RULED);
      for (const axis of limb.variables) {
        const value = ruled.values[this.anatomy.linkage.axes[axis].joint] ?? rest[axis];
        // A walking knee folds one way only. The rules may use all of its range.
        const now = this.frames.values[axis];
        const furthest = step * this.speeds[axis];
        const allowed = clamp(lerp(rest[axis], value, foot.freedom), now - furthest, now + furthest);
        solver.lower[axis] = Math.min(solver.lower[axis], allowed);
        solver.upper[axis] = Math.max(solver.upper[axis], allowed);
        solver.anchors[axis] = lerp(solver.anchors[axis], value, pull / (solver.stiffness[axis] += pull));
      }
    }
  }
}
