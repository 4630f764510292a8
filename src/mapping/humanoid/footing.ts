import { vec3, type ReadonlyQuat } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ANKLE_HEIGHT, FIGURE_OFFSETS } from '../../body/figure.js';
import { JOINT } from '../../body/joints.js';
import { ADULT_LEG } from '../../humanoid/units.js';
import { unrotate } from '../../math/rotations.js';
import { approachShare, lerp, smoothstep } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';

export const HIPS = [JOINT.left_hip, JOINT.right_hip];

// Lengths and speeds are an adult's, in metres and seconds. A pair is for a clean source and for a noisy one.
/** A foot is planted below the first speed, and free above the second. */
const STILL = [0.9, 0.15];
const MOVING = [1.8, 0.45];
const SPEED_MEMORY = [0.025, 0.1];
/** A sole this near the floor is on it. */
const TOUCH = [0.01, 0.04];
/** A foot that stands this near the floor shows where the floor is. One that stands higher is on a step. */
const FLOOR_ERROR = [0.12, 0.25];
const FLOOR_MEMORY = 0.25;
/** No foot is faster: the source has jumped. */
const FASTEST = 25;
/** Seconds over which the length of the legs, and how much it wavers, are averaged. */
const LENGTH_MEMORY = 2;

const scratch = newVec3();

/** How far below the ankle a foot's lowest point is: its heel, its ball, or its side when it is turned over. */
export function soleDepth(turn: ReadonlyQuat, ankleHeight: number, footLength: number): number {
  const up = unrotate(scratch, UP, turn);
  return Math.max(0.5 * ankleHeight, up[2] * ankleHeight + Math.max(0, -up[0] * footLength));
}

export class Foot {
  /** The ankle, and how far it went since the last frame. */
  readonly position = newVec3();
  readonly step = newVec3();
  readonly velocity = newVec3();
  speed = 0;
  sole = 0;
  /** The sole's height above the floor, in adult metres; exactly 0 while it touches. */
  lift = 0;
  /** From 0 for a foot that moves to 1 for one that stays. */
  stillness = 0;
}

/** Watches a performer's legs: how long they are, where the floor is, and which foot stands on it. It never looks ahead. */
export class Footing {
  readonly feet = [new Foot(), new Foot()];
  legLength = ADULT_LEG;
  /** 0 for animation, whose bones keep their lengths; 1 for a tracker, whose bones do not. */
  noise = 0;
  floor = 0;
  /** Whether this frame does not follow on from the last. */
  isFresh = true;
  private frames = 0;
  private waver = 0;
  /** The height at which feet have stood of late. */
  private ground = 0;

  update(body: Body, step: number): void {
    this.measureLegs(body, step);
    const size = this.legLength / ADULT_LEG;
    this.isFresh = this.frames === 1;
    for (let side = 0; side < 2; side++) {
      const foot = this.feet[side];
      const ankle = body.joints[HIPS[side] + 2];
      vec3.subtract(foot.step, ankle.position, foot.position);
      vec3.copy(foot.position, ankle.position);
      if (vec3.sqrLen(foot.step) > (size * (0.1 + FASTEST * step)) ** 2) this.isFresh = true;
      vec3.subtract(scratch, body.joints[HIPS[side] + 3].position, ankle.position);
      const ahead =
        this.noise > 0 ? FIGURE_OFFSETS[JOINT.left_toe][0] * size : unrotate(scratch, scratch, ankle.rotation)[0];
      foot.sole = ankle.position[2] - soleDepth(ankle.rotation, ANKLE_HEIGHT * size, ahead);
    }
    const share = approachShare(step, lerp(SPEED_MEMORY[0], SPEED_MEMORY[1], this.noise));
    for (let side = 0; side < 2; side++) {
      const foot = this.feet[side];
      if (this.isFresh) vec3.zero(foot.velocity);
      else if (step > 0) vec3.lerp(foot.velocity, foot.velocity, vec3.scale(scratch, foot.step, 1 / step), share);
      // A clean foot has stopped the moment that it has, however fast it came.
      const latest = step > 0 && this.noise === 0 ? vec3.sqrLen(foot.step) / step ** 2 : Infinity;
      foot.speed = Math.sqrt(Math.min(vec3.sqrLen(foot.velocity), latest)) / size;
      foot.stillness =
        1 - smoothstep(lerp(STILL[0], STILL[1], this.noise), lerp(MOVING[0], MOVING[1], this.noise), foot.speed);
    }
    this.findFloor(body, size, step);
    const touch = lerp(TOUCH[0], TOUCH[1], this.noise);
    for (let side = 0; side < 2; side++) {
      const lift = (this.feet[side].sole - this.floor) / size;
      this.feet[side].lift = Math.max(0, lift - touch * (1 - smoothstep(touch, 5 * touch, lift)));
    }
  }

  reset(): void {
    this.frames = 0;
  }

  private measureLegs({ joints }: Body, step: number): void {
    let length = 0;
    for (let side = 0; side < 2; side++) {
      for (let joint = HIPS[side]; joint < HIPS[side] + 2; joint++) {
        length += Math.sqrt(vec3.sqrDist(joints[joint].position, joints[joint + 1].position)) / 2;
      }
    }
    const share = Math.max(1 / ++this.frames, step / (step + LENGTH_MEMORY));
    this.legLength = Math.max(0.01, lerp(this.legLength, length, share));
    this.waver = lerp(this.waver, Math.abs(length / this.legLength - 1), share);
    this.noise = smoothstep(0.0005, 0.002, this.waver);
  }

  private findFloor({ joints }: Body, size: number, step: number): void {
    const lower = this.feet[0].sole < this.feet[1].sole ? this.feet[0] : this.feet[1];
    const error = lerp(FLOOR_ERROR[0], FLOOR_ERROR[1], this.noise) * size;
    const unseen = joints[JOINT.left_ankle].confidence === 0 && joints[JOINT.right_ankle].confidence === 0;
    // Many clips open with one frame of T-pose, at no particular height.
    if (unseen || this.isFresh || this.frames === 2) this.ground = unseen || lower.sole < error ? lower.sole : 0;
    else if (lower.sole < error) {
      const trust = lerp(0.1, 1, lower.stillness);
      this.ground = lerp(this.ground, lower.sole, Math.max(approachShare(step * trust, FLOOR_MEMORY), 1 / this.frames));
    }
    // Animation never dips below its floor, but noise does.
    this.floor = lerp(Math.min(this.ground, lower.sole), this.ground, this.noise);
  }
}
