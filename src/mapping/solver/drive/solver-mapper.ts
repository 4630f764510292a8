import type { Body } from '../../../body/body.js';
import { newQuat } from '../../../math/rotations.js';
import { newVec3 } from '../../../math/vectors.js';
import type { Pose } from '../../../rig/pose.js';
import type { Rig } from '../../../rig/rig.js';
import type { Mapper, MapperOptions } from '../../mapper.js';
import type { Anatomy } from '../../../recognise/creature/anatomy.js';
import { findFloor } from '../../../recognise/creature/ground.js';
import { Frames } from '../../../ik/frames.js';
import { BASE, type Point } from '../../../ik/linkage.js';
import { Solver } from '../../../ik/solver.js';
import type { Aim, Scene } from './aim.js';
import { createAims, restStiffness, type Assignment } from './aims.js';
import { Footfalls } from './footfalls.js';
import { isBelievable, Performer } from './performer.js';
import { PoseWriter } from './pose-writer.js';
import type { Rescue } from './rescue.js';
import { RollingBase } from './rolling-base.js';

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
const BASE_ORIGIN: Point = { frame: BASE, at: newVec3() };

const position = newVec3();
const rotation = newQuat();

/** Follows a performer with a character's chains, by inverse kinematics within its limits. */
export class SolverMapper implements Mapper {
  private readonly scene: Scene;
  private readonly footfalls: Footfalls;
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

  constructor(
    rig: Rig,
    private readonly anatomy: Anatomy,
    assignments: readonly Assignment[],
    bones: readonly number[],
    private readonly options: MapperOptions,
  ) {
    const { linkage, limbs, rest, base } = anatomy;
    this.scene = { anatomy, performer: new Performer(), neutral: new Performer() };
    this.footfalls = new Footfalls(this.scene.performer);
    const { aims, barriers, rescues } = createAims(this.scene, assignments, this.footfalls);
    this.aims = aims;
    this.rescues = rescues;
    if (base === 'wheeled') this.rolling = new RollingBase(this.scene, findFloor(anatomy));
    const variables = assignments.flatMap(({ limb }) => limbs[limb].variables);
    if (base === 'free') for (let axis = 0; axis <= BASE; axis++) variables.push(axis);
    this.solver = new Solver(linkage, variables, [...aims.flatMap((aim) => aim.terms), ...barriers], rest);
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
    this.writer = new PoseWriter(rig, anatomy, bones);
  }

  map(out: Pose, body: Body, step: number): void {
    const { frames, isFirst, rolling } = this;
    if (!isBelievable(body)) return;
    this.scene.performer.update(body);
    this.footfalls.update(step, isFirst);
    this.previous.copy(frames);
    if (isFirst) frames.values.set(this.anatomy.rest);
    for (const aim of this.aims) aim.aim(frames, step, isFirst);
    if (isFirst) this.start();
    else this.follow(step);
    for (const aim of this.aims) aim.settle?.(frames, step, isFirst);
    rolling?.follow(frames, this.options.raw ? Infinity : step, isFirst);
    this.isFirst = !frames.isFinite();
    if (this.isFirst) {
      frames.copy(this.previous);
      return;
    }
    this.writer.write(out, frames.values);
    if (rolling) this.writer.writeRoot(out, rolling.position, rolling.rotation);
    if (this.anatomy.base !== 'free') return;
    this.writer.writeRoot(out, frames.locate(position, BASE_ORIGIN), frames.rotationOf(rotation, BASE));
  }

  reset(): void {
    this.isFirst = true;
  }

  setNeutral(neutral: Body): void {
    this.scene.neutral.update(neutral);
  }

  private start(): void {
    const { frames, solver } = this;
    this.restrain(Infinity);
    frames.update();
    for (const rescue of this.rescues) rescue.start(frames);
    solver.forget();
    solver.solve(frames, 30, 0.01);
    // Some aims depend on the pose.
    for (const aim of this.aims) aim.aim(frames, 0, true);
    solver.solve(frames, 100, 1e-4);
  }

  private follow(step: number): void {
    const { frames, solver } = this;
    this.restrain(this.options.raw ? Infinity : step);
    for (const rescue of this.rescues) {
      rescue.watch(frames, step);
      if (rescue.steering <= 0) continue;
      for (const axis of rescue.limb.variables) {
        solver.anchors[axis] = rescue.goal.values[axis];
        solver.stiffness[axis] = STEERING;
      }
    }
    if (this.options.raw) solver.solve(frames, RAW_ITERATIONS, 0.01);
    else solver.solve(frames, ITERATIONS, SETTLED * Math.min(step, 1 / 30));
  }

  /** Bounds each joint by its range and by how far it can go in `step`, and sets its pull to rest and against speed. */
  private restrain(step: number): void {
    const { solver, stiffness } = this;
    const { rest } = this.anatomy;
    for (const axis of solver.variables) {
      if (axis <= BASE) continue;
      const value = this.frames.values[axis];
      const viscosity = this.viscosities[axis] / Math.max(step, 1e-4);
      const furthest = step * this.speeds[axis];
      solver.lower[axis] = Math.max(this.lower[axis], value - furthest);
      solver.upper[axis] = Math.min(this.upper[axis], value + furthest);
      solver.stiffness[axis] = stiffness[axis] + viscosity;
      solver.anchors[axis] = (stiffness[axis] * rest[axis] + viscosity * value) / solver.stiffness[axis];
    }
  }
}
