import { quat, vec3 } from 'gl-matrix';
import { most } from '../../../math/lists.js';
import { cross, scaled } from '../../../math/new-vectors.js';
import { newQuat, unrotate } from '../../../math/rotations.js';
import { clamp } from '../../../math/scalars.js';
import { newVec3, UP } from '../../../math/vectors.js';
import type { Frames } from '../../../ik/frames.js';
import type { Point } from '../../../ik/linkage.js';
import type { Scene } from './aim.js';

/** A character travels in proportion to its height against an adult's, in metres, but by at least this share. */
const [ADULT_HEIGHT, LEAST_SCALE] = [1.7, 0.1];

const centre = newVec3();
const travel = newVec3();

/** Carries a wheeled character over the floor after the performer, and turns its wheels as far as they roll. */
export class RollingBase {
  /** Of the base's frame. It tilts where a trunk lies between it and the chassis, which stays level. */
  readonly position = newVec3();
  readonly rotation = newQuat();
  private readonly scale: number;
  private readonly chassis: Point;
  /** `rolling` is the turn of the wheel for each metre that its centre moves; `last` is where that centre was. */
  private readonly wheels: readonly { axis: number; rolling: vec3; last: vec3 }[];

  constructor(
    private readonly scene: Scene,
    private readonly floor: number,
  ) {
    const { linkage, wheels, limbs, hips } = scene.anatomy;
    this.chassis = { frame: hips.frame, at: newVec3() };
    const top = most([floor, ...limbs.map((limb) => Math.max(limb.root[2], limb.tip[2]))]);
    this.scale = clamp((top - floor) / ADULT_HEIGHT, LEAST_SCALE, 1);
    this.wheels = wheels.map((axis) => {
      const { direction, origin } = linkage.axes[axis];
      return { axis, rolling: scaled(cross(direction, UP), 1 / (origin[2] - floor)), last: newVec3() };
    });
  }

  follow(frames: Frames, longestStep: number, isFirst: boolean): void {
    const { performer, anatomy } = this.scene;
    vec3.set(this.position, performer.hips[0] * this.scale, performer.hips[1] * this.scale, -this.floor);
    const { heading } = performer;
    for (const { axis, rolling, last } of this.wheels) {
      const { origin, speed } = anatomy.linkage.axes[axis];
      vec3.add(centre, vec3.transformQuat(centre, origin, heading), this.position);
      const angle = vec3.dot(unrotate(travel, vec3.subtract(travel, centre, last), heading), rolling);
      const furthest = longestStep > 0 ? speed * longestStep : 0;
      if (!isFirst) frames.values[axis] += clamp(angle, -furthest, furthest);
      vec3.copy(last, centre);
    }
    quat.conjugate(this.rotation, frames.rotationOf(this.rotation, this.chassis.frame));
    quat.multiply(this.rotation, heading, this.rotation);
    vec3.transformQuat(centre, frames.locate(centre, this.chassis), this.rotation);
    vec3.subtract(this.position, this.position, centre);
  }
}
