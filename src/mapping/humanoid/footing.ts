import { vec3, type ReadonlyQuat } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ANKLE_HEIGHT } from '../../body/figure.js';
import { JOINT } from '../../body/joints.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import { unrotate } from '../../math/rotations.js';
import { approachShare, clamp, lerp, smoothstep } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import { FOR_CLIPS, type Tuning } from './tuning.js';

export const HIPS = [JOINT.left_hip, JOINT.right_hip];

/** Seconds over which the height of the floor, and the length of the legs, are averaged. */
const FLOOR_MEMORY = 0.25;
const LENGTH_MEMORY = 2;
/** Seconds. Nobody stays in the air for this long. */
const LONGEST_FLIGHT = 1;
/** Metres. Shorter legs than this are a source's fault. */
const SHORTEST_LEG = 0.01;
/** Metres. A foot that stands this near zero shows where the floor is. */
const FLOOR_ERROR = 0.12;
/** Metres a second. No foot is faster: the source has jumped. */
const FASTEST = 25;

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
  /** The height of its lowest point. */
  sole = 0;
  /** As an adult's: the ankle's speed, and the sole's height above the floor, which is exactly 0 while it touches. */
  speed = 0;
  lift = 0;
  /** From 0 for a foot that moves to 1 for one that stays. */
  stillness = 0;
}

/** Watches a performer's legs, never looking ahead: how long they are, where the floor is, and which foot is on it. */
export class Footing {
  readonly feet = [new Foot(), new Foot()];
  tuning = FOR_CLIPS;
  legLength = ADULT_LEG;
  floor = 0;
  /** Whether this frame does not follow on from the last. */
  isFresh = true;
  private frames = 0;
  /** The height at which feet have stood of late. */
  private ground = 0;

  update(body: Body, step: number, tuning: Tuning): void {
    this.tuning = tuning;
    this.measureLegs(body, step);
    const { feet } = this;
    const size = this.legLength / ADULT_LEG;
    this.isFresh = this.frames <= 1;
    for (let side = 0; side < 2; side++) {
      const foot = feet[side];
      const { position, rotation } = body.joints[HIPS[side] + 2];
      vec3.subtract(foot.step, position, foot.position);
      vec3.copy(foot.position, position);
      if (vec3.sqrLen(foot.step) > (size * (0.1 + FASTEST * step)) ** 2) this.isFresh = true;
      vec3.subtract(scratch, body.joints[HIPS[side] + 3].position, position);
      // A tracker's toes are mostly guesswork.
      const height = ANKLE_HEIGHT * size;
      foot.sole =
        position[2] - (tuning.isNoisy ? height : soleDepth(rotation, height, unrotate(scratch, scratch, rotation)[0]));
    }
    const { floor } = this;
    this.findFloor(body, size, step);
    for (let side = 0; side < 2; side++) {
      if (tuning.isNoisy) feet[side].step[2] -= this.floor - floor;
      this.measureSpeed(feet[side], size, step);
      const lift = (feet[side].sole - this.floor) / size;
      feet[side].lift = Math.max(0, lift - tuning.touch * (1 - smoothstep(tuning.touch, 5 * tuning.touch, lift)));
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
    this.frames = length < SHORTEST_LEG ? 0 : this.frames + 1;
    if (this.frames === 0) return;
    this.legLength = lerp(this.legLength, length, Math.max(1 / this.frames, step / (step + LENGTH_MEMORY)));
  }

  private measureSpeed(foot: Foot, size: number, step: number): void {
    const { isNoisy, speedMemory, still, moving } = this.tuning;
    let latest = Infinity;
    if (this.isFresh) vec3.zero(foot.velocity);
    else if (step > 0) {
      vec3.lerp(
        foot.velocity,
        foot.velocity,
        vec3.scale(scratch, foot.step, 1 / step),
        approachShare(step, speedMemory),
      );
      // A clean foot has stopped the moment that it has, however fast it came.
      if (!isNoisy) latest = vec3.sqrLen(scratch);
    }
    foot.speed = Math.sqrt(Math.min(vec3.sqrLen(foot.velocity), latest)) / size;
    foot.stillness = 1 - smoothstep(still, moving, foot.speed);
  }

  private findFloor({ joints }: Body, size: number, step: number): void {
    const lower = this.feet[0].sole < this.feet[1].sole ? this.feet[0] : this.feet[1];
    const isOnFloor = lower.sole < Math.max(0, this.tuning.isNoisy ? this.ground : 0) + FLOOR_ERROR * size;
    const unseen = joints[JOINT.left_ankle].confidence === 0 && joints[JOINT.right_ankle].confidence === 0;
    // Many clips open with one frame of T-pose, at no particular height.
    if (unseen || this.isFresh || this.frames === 2) this.ground = unseen || isOnFloor ? lower.sole : 0;
    else if (isOnFloor) {
      const share = approachShare(step * lerp(0.1, 1, lower.stillness), FLOOR_MEMORY);
      this.ground = lerp(this.ground, lower.sole, Math.max(share, 1 / this.frames));
    } else if (this.tuning.isNoisy) {
      // A clip may climb stairs. Feet that a tracker keeps in the air are on a floor that it has wrong.
      this.ground = lerp(this.ground, lower.sole, approachShare(step * lower.stillness, LONGEST_FLIGHT));
    }
    this.floor = Math.min(this.ground, lower.sole);
    if (!this.tuning.isNoisy) return;
    // Both feet leave the floor only as the hips rise. Otherwise the tracker has lost the legs or, as MediaPipe does,
    // measures from the hips.
    const hips = (joints[JOINT.left_hip].position[2] + joints[JOINT.right_hip].position[2]) / 2;
    const risen = Math.max(0, hips - this.ground - this.legLength - ANKLE_HEIGHT * size);
    const noise = this.tuning.touch * size;
    this.floor = clamp(this.ground, lower.sole - noise - 2 * risen, lower.sole + noise);
  }
}
