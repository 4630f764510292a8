import { vec3 } from 'gl-matrix';
import type { Body, BodyJoint } from '../body/body.js';
import { AT_EASE, poseFigure } from '../body/figure.js';
import { JOINT } from '../body/joints.js';
import { isUsable } from '../tracking/sanitise.js';
import { approachShare, clamp } from '../math/scalars.js';
import { directionBetween, newVec3, UP } from '../math/vectors.js';

/**
 * Where each part starts in a posture: a row of numbers that is the same for every tracker, body size, position and
 * heading. All but `rise` are unit vectors, with x where the performer has lately faced, y to their left and z up.
 * Sets store postures, so this layout cannot change.
 */
export const PART = {
  leftUpperArm: 0,
  leftForearm: 3,
  rightUpperArm: 6,
  rightForearm: 9,
  leftThigh: 12,
  leftShin: 15,
  rightThigh: 18,
  rightShin: 21,
  /** From the hips to the shoulders. */
  spine: 24,
  /** From the right shoulder to the left. */
  shoulders: 27,
  /** One number: how far the hips are above their recent height, in lengths of the spine. It shows a jump. */
  rise: 30,
} as const;
export const POSTURE_WIDTH = 31;

/** The joints at the ends of each limb's bone, in the order of `PART`. Every tracker has them. */
const BONES = [
  [JOINT.left_shoulder, JOINT.left_elbow],
  [JOINT.left_elbow, JOINT.left_wrist],
  [JOINT.right_shoulder, JOINT.right_elbow],
  [JOINT.right_elbow, JOINT.right_wrist],
  [JOINT.left_hip, JOINT.left_knee],
  [JOINT.left_knee, JOINT.left_ankle],
  [JOINT.right_hip, JOINT.right_knee],
  [JOINT.right_knee, JOINT.right_ankle],
];

/** Seconds over which the heading and the hips' height follow the performer. A quick twist stays in the posture. */
const FOLLOW_TIME = 0.6;
/** Seconds over which a bone that is no longer seen sinks to where it is at ease. */
const FORGET_TIME = 0.5;

const shoulders = newVec3();
const hips = newVec3();
const top = newVec3();
const bottom = newVec3();
const direction = newVec3();

function directionOfSeen(out: vec3, from: BodyJoint, to: BodyJoint): boolean {
  if (!isUsable(from, 0) || !isUsable(to, 0)) return false;
  return vec3.squaredLength(directionBetween(out, from.position, to.position)) > 0.5;
}

/** Turns one performer's Bodies, in order of time, into postures. */
export class PostureReader {
  readonly posture = new Float64Array(POSTURE_WIDTH);
  /** The performer's left in the world's x and y, smoothed. */
  private leftX = 0;
  private leftY = 0;
  private height = NaN;
  private time = NaN;

  /** Updates `posture`. Returns false, and changes nothing, unless both shoulders were seen. */
  read({ joints }: Body, time: number): boolean {
    if (!directionOfSeen(shoulders, joints[JOINT.right_shoulder], joints[JOINT.left_shoulder])) return false;
    const step = Number.isNaN(this.time) ? Infinity : Math.max(0, time - this.time);
    this.time = time;
    const follow = approachShare(step, FOLLOW_TIME);
    const forget = approachShare(step, FORGET_TIME);

    const hasHips = directionOfSeen(hips, joints[JOINT.right_hip], joints[JOINT.left_hip]);
    const across = hasHips ? hips : shoulders;
    this.leftX += follow * (shoulders[0] + across[0] - this.leftX);
    this.leftY += follow * (shoulders[1] + across[1] - this.leftY);
    this.write(PART.shoulders, shoulders);
    for (let bone = 0; bone < BONES.length; bone++) {
      if (directionOfSeen(direction, joints[BONES[bone][0]], joints[BONES[bone][1]])) this.write(3 * bone, direction);
      else for (let at = 3 * bone; at < 3 * bone + 3; at++) this.ease(at, POSTURE_AT_EASE[at], forget);
    }

    vec3.lerp(top, joints[JOINT.left_shoulder].position, joints[JOINT.right_shoulder].position, 0.5);
    vec3.lerp(bottom, joints[JOINT.left_hip].position, joints[JOINT.right_hip].position, 0.5);
    const spineLength = hasHips ? vec3.distance(top, bottom) : 0;
    if (spineLength > 0) {
      this.write(PART.spine, directionBetween(direction, bottom, top));
      this.height = Number.isNaN(this.height) ? bottom[2] : this.height + follow * (bottom[2] - this.height);
      this.posture[PART.rise] = clamp((bottom[2] - this.height) / spineLength, -1, 1);
    } else {
      for (let axis = 0; axis < 3; axis++) this.ease(PART.spine + axis, UP[axis], forget);
      this.ease(PART.rise, 0, forget);
      this.height = NaN;
    }
    return true;
  }

  reset(): void {
    this.time = this.height = NaN;
  }

  private write(at: number, world: vec3): void {
    const length = Math.sqrt(this.leftX * this.leftX + this.leftY * this.leftY);
    const cos = length > 0 ? this.leftY / length : 1;
    const sin = length > 0 ? -this.leftX / length : 0;
    this.posture[at] = cos * world[0] + sin * world[1];
    this.posture[at + 1] = cos * world[1] - sin * world[0];
    this.posture[at + 2] = world[2];
  }

  private ease(at: number, target: number, share: number): void {
    this.posture[at] += share * (target - this.posture[at]);
  }
}

const atEase = new PostureReader();
atEase.read(poseFigure(AT_EASE), 0);
export const POSTURE_AT_EASE: Readonly<Float64Array> = atEase.posture;
