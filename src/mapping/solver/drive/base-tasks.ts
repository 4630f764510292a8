import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Frames } from '../../../ik/frames.js';
import { axesBetween, BASE, type Point } from '../../../ik/linkage.js';
import { PointTask, RotationTask } from '../../../ik/tasks.js';
import { newQuat } from '../../../math/rotations.js';
import { newVec3 } from '../../../math/vectors.js';
import type { Anatomy } from '../../../recognise/creature/anatomy.js';

const BASE_ORIGIN: Point = { frame: BASE, at: newVec3() };
const [turn, change] = [newQuat(), newQuat()];
const [origin, hips] = [newVec3(), newVec3()];

/**
 * Where a free base's hips should be, and how they should be turned. The solver starts from the last pose moved as a
 * whole by as much as these have changed, so no turn or jump is too big for it.
 */
export class BaseTasks {
  readonly place: PointTask;
  readonly pelvis: RotationTask;
  private readonly hipAxes: Int32Array;
  private readonly lastPlace = newVec3();
  private readonly lastTurn = newQuat();

  constructor(
    private readonly anatomy: Anatomy,
    length: number,
    weights: { readonly place: number; readonly turn: number },
  ) {
    const { linkage, hips: point } = anatomy;
    this.place = new PointTask(linkage, point, length, weights.place);
    this.pelvis = new RotationTask(linkage, point.frame, weights.turn);
    this.hipAxes = Int32Array.from(axesBetween(linkage, point.frame, BASE)).reverse();
  }

  /** Turns the character about its hips, after `pelvis` has its target. */
  turn(frames: Frames, isFresh: boolean): void {
    frames.locate(hips, this.anatomy.hips);
    quat.conjugate(change, isFresh ? frames.rotationOf(change, this.anatomy.hips.frame) : this.lastTurn);
    quat.multiply(change, quat.copy(this.lastTurn, this.pelvis.target), change);
    quat.normalize(turn, quat.multiply(turn, change, frames.rotationOf(turn, BASE)));
    frames.setBase(hips, turn);
    frames.update(this.hipAxes);
    frames.setBase(vec3.add(hips, hips, vec3.subtract(origin, hips, frames.locate(origin, this.anatomy.hips))), turn);
    frames.update();
  }

  moveTo(frames: Frames, place: ReadonlyVec3, isFresh: boolean): void {
    vec3.subtract(hips, place, isFresh ? frames.locate(hips, this.anatomy.hips) : this.lastPlace);
    vec3.copy(this.lastPlace, vec3.copy(this.place.target, place));
    frames.shift(hips);
  }
}

export function baseOrigin(out: vec3, frames: Frames): vec3 {
  return frames.locate(out, BASE_ORIGIN);
}
