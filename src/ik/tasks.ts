// What the solver aims at. A task's target is given in its reference frame, and only the axes below that serve it.
import { quat } from 'gl-matrix';
import { newQuat, toRotationVector } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import { DIRECTION, STRIDE, type Frames } from './frames.js';
import { axesBetween, WORLD, type Linkage, type Point } from './linkage.js';
import { Term } from './term.js';

const wanted = newVec3();
const actualTurn = newQuat();
const wantedTurn = newQuat();
const turnVector = newVec3();

/** Brings a point to a place. The error counts in units of `length`. */
export class PointTask extends Term {
  readonly target = newVec3();
  /** Scales the error along each of the world's axes. */
  readonly emphasis = newVec3(1, 1, 1);
  private readonly position = newVec3();
  private readonly goal: Point;

  constructor(
    linkage: Linkage,
    readonly point: Point,
    private readonly length: number,
    weight: number,
    reference = WORLD,
  ) {
    super(axesBetween(linkage, point.frame, reference), weight);
    this.goal = { frame: reference, at: this.target };
  }

  measure(frames: Frames): void {
    const { position, goal, emphasis } = this;
    frames.locate(position, this.point);
    if (goal.frame === WORLD) frames.carry(wanted, WORLD, goal.at);
    else frames.locate(wanted, goal);
    for (let k = 0; k < 3; k++) this.error[k] = ((wanted[k] - position[k]) * emphasis[k]) / this.length;
  }

  differentiate(frames: Frames): void {
    const { axes, jacobian, emphasis } = this;
    for (let index = 0; index < axes.length; index++) {
      frames.velocity(jacobian, index * 3, axes[index], this.position, 1 / this.length);
      for (let k = 0; k < 3; k++) jacobian[index * 3 + k] *= emphasis[k];
    }
  }
}

/** Turns the line between two points along a unit vector. `from` is on the frame of `to`, or on an ancestor of it. */
export class DirectionTask extends Term {
  readonly target = newVec3();
  private readonly start = newVec3();
  private readonly end = newVec3();
  private readonly unit = newVec3();
  private length = 0.5;

  constructor(
    linkage: Linkage,
    private readonly from: Point,
    private readonly to: Point,
    weight: number,
    private readonly reference = WORLD,
  ) {
    const turns = (axis: number): boolean => axis > from.frame || !linkage.axes[axis].slides;
    super(axesBetween(linkage, to.frame, reference).filter(turns), weight);
  }

  measure(frames: Frames): void {
    const { start, end, unit, error } = this;
    frames.locate(start, this.from);
    frames.locate(end, this.to);
    frames.carry(wanted, this.reference, this.target);
    for (let k = 0; k < 3; k++) unit[k] = end[k] - start[k];
    this.length = Math.sqrt(unit[0] * unit[0] + unit[1] * unit[1] + unit[2] * unit[2]) + 1e-12;
    for (let k = 0; k < 3; k++) unit[k] /= this.length;
    const cosine = unit[0] * wanted[0] + unit[1] * wanted[1] + unit[2] * wanted[2];
    for (let k = 0; k < 3; k++) error[k] = wanted[k] - cosine * unit[k];
    const sine = this.miss();
    const stretch = sine < 1e-9 ? 1 : Math.atan2(sine, cosine) / sine;
    for (let k = 0; k < 3; k++) error[k] *= stretch;
  }

  differentiate(frames: Frames): void {
    const { axes, jacobian, unit } = this;
    const { state } = frames;
    const x = unit[0];
    const y = unit[1];
    const z = unit[2];
    for (let index = 0; index < axes.length; index++) {
      const at = index * 3;
      if (axes[index] <= this.from.frame) {
        // It carries both points, and so turns the line as a whole.
        const d = axes[index] * STRIDE + DIRECTION;
        jacobian[at] = state[d + 1] * z - state[d + 2] * y;
        jacobian[at + 1] = state[d + 2] * x - state[d] * z;
        jacobian[at + 2] = state[d] * y - state[d + 1] * x;
        continue;
      }
      frames.velocity(jacobian, at, axes[index], this.end, 1 / this.length);
      const along = jacobian[at] * x + jacobian[at + 1] * y + jacobian[at + 2] * z;
      jacobian[at] -= along * x;
      jacobian[at + 1] -= along * y;
      jacobian[at + 2] -= along * z;
    }
  }
}

/** Brings a frame to a rotation from home. */
export class RotationTask extends Term {
  readonly target = newQuat();

  constructor(
    linkage: Linkage,
    private readonly frame: number,
    weight: number,
    private readonly reference = WORLD,
  ) {
    const turns = (axis: number): boolean => !linkage.axes[axis].slides;
    super(axesBetween(linkage, frame, reference).filter(turns), weight);
  }

  measure(frames: Frames): void {
    quat.multiply(wantedTurn, frames.rotationOf(wantedTurn, this.reference), this.target);
    quat.conjugate(actualTurn, frames.rotationOf(actualTurn, this.frame));
    toRotationVector(turnVector, quat.multiply(wantedTurn, wantedTurn, actualTurn));
    for (let k = 0; k < 3; k++) this.error[k] = turnVector[k];
  }

  differentiate({ state }: Frames): void {
    const { axes, jacobian } = this;
    for (let index = 0; index < axes.length; index++) {
      for (let k = 0; k < 3; k++) jacobian[index * 3 + k] = state[axes[index] * STRIDE + DIRECTION + k];
    }
  }
}

/** Turns a unit vector that a frame carries. */
export function vectorTask(
  linkage: Linkage,
  frame: number,
  vector: Point['at'],
  weight: number,
  reference = WORLD,
): DirectionTask {
  return new DirectionTask(linkage, { frame, at: newVec3() }, { frame, at: vector }, weight, reference);
}
