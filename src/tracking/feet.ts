// Contact detection, never looking ahead: a foot is planted while some point of its sole is both slow and low.
// Lengths and speeds are an adult's, in metres and seconds, unless they are in the world.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { ANKLE_HEIGHT } from '../body/figure.js';
import { JOINT } from '../body/joints.js';
import { unrotate } from '../math/rotations.js';
import { approachShare, clamp, lerp, smoothstep } from '../math/scalars.js';
import { directionBetween, newVec3, UP } from '../math/vectors.js';
import { ADULT_LEG } from '../recognise/humanoid/units.js';

interface Thresholds {
  /** A foot is planted below the first speed, and swings above the second. */
  readonly speeds: readonly [number, number];
  /** Both rise by this share of the hips' speed, as a runner's foot hardly stops. */
  readonly haste: number;
  /** The same for its height above the floor. */
  readonly heights: readonly [number, number];
  /** The time over which its velocity is averaged, and in which its contact changes. */
  readonly memory: number;
  readonly easing: number;
}

const FOR_CLIPS: Thresholds = {
  speeds: [0.15, 0.6],
  haste: 0.12,
  heights: [0.035, 0.08],
  memory: 0.025,
  easing: 0.012,
};
const FOR_TRACKERS: Thresholds = { speeds: [0.35, 0.7], haste: 0.1, heights: [0.08, 0.15], memory: 0.1, easing: 0.03 };

/** The heel, from the ankle of a flat foot. */
const HEEL = newVec3(-0.04, 0, -ANKLE_HEIGHT);
/** The time in which the floor follows a planted foot, which mends a floor that slopes or is not quite at zero. */
const FLOOR_MEMORY = 0.08;
/** A clip's floor falls no faster than this, so that a foot that glitches through it does not toss the hips up. */
const FLOOR_FALL = 0.3;
/** A foot that stands this near zero shows where the floor is. */
const FLOOR_ERROR = 0.15;
/** Nobody stays in the air for this long. */
const LONGEST_FLIGHT = 1;
/** No foot is faster: the source has jumped. A tracker's noise can add this distance. */
const [FASTEST, NOISE] = [20, 0.1];
/** The share of a foot's motion along a webcam's line of sight that is ignored. */
const DEPTH_DOUBT = 0.8;
/** A tracker's feet leave the floor as the hips rise above their standing height through this range. */
const TAKE_OFF = [0.03, 0.1];

const place = newVec3();
const moved = newVec3();
const sight = newVec3();

/** What else is known of the performer. Their speed is over the floor. */
interface State {
  readonly isNoisy: boolean;
  readonly isFirst: boolean;
  readonly speed: number;
  readonly camera?: ReadonlyVec3;
}

/** One of the performer's feet. */
export class Foot {
  /** From 0 in the air to 1 when planted. */
  contact = 0;
  /** The height of its lowest point above the floor. */
  lift = 0;
  /** That of its slowest point. */
  speed = 0;
  /** The height of its lowest point, in the world. */
  bottom = 0;
  /** The ankle, the heel and the ball. */
  private readonly points = [0, 1, 2].map(() => ({ place: newVec3(), velocity: newVec3() }));

  constructor(readonly ankle: number) {}

  /** Returns whether it has leapt further than a foot can. */
  locate({ joints }: Body, size: number, step: number, { isNoisy, isFirst, camera }: State): boolean {
    const { position, rotation } = joints[this.ankle];
    const toe = joints[this.ankle + 1].position;
    const hasLeapt = isFirst || vec3.sqrDist(position, this.points[0].place) > (size * (NOISE + FASTEST * step)) ** 2;
    const share = approachShare(step, (isNoisy ? FOR_TRACKERS : FOR_CLIPS).memory);
    // Skeletons put the ball at different heights, so it is lowered to the heel's in a flat foot.
    const ballHeight =
      ANKLE_HEIGHT * size + Math.min(0, unrotate(place, vec3.subtract(place, toe, position), rotation)[2]);
    let slowest = Infinity;
    this.bottom = position[2] - (isNoisy ? 1 : 0.5) * ANKLE_HEIGHT * size;
    // A tracker's toes are mostly guesswork.
    for (let index = 0; index < (isNoisy ? 1 : 3); index++) {
      const point = this.points[index];
      if (index === 1) vec3.scaleAndAdd(place, position, vec3.transformQuat(place, HEEL, rotation), size);
      else vec3.copy(place, index === 0 ? position : toe);
      if (index > 0) this.bottom = Math.min(this.bottom, place[2] - (index === 2 ? ballHeight : 0));
      if (hasLeapt) vec3.zero(point.velocity);
      else if (step > 0) {
        vec3.scale(moved, vec3.subtract(moved, place, point.place), 1 / step);
        if (camera)
          vec3.scaleAndAdd(moved, moved, directionBetween(sight, camera, place), -DEPTH_DOUBT * vec3.dot(moved, sight));
        vec3.lerp(point.velocity, point.velocity, moved, share);
        // A clean foot has stopped the moment that it has, however fast it came.
        if (!isNoisy) slowest = Math.min(slowest, vec3.sqrLen(moved));
      }
      slowest = Math.min(slowest, vec3.sqrLen(point.velocity));
      vec3.copy(point.place, place);
    }
    if (hasLeapt || step > 0) this.speed = Math.sqrt(slowest) / size;
    return hasLeapt;
  }
}

/** Where the performer's floor is, and which feet are on it. */
export class Feet {
  readonly left = new Foot(JOINT.left_ankle);
  readonly right = new Foot(JOINT.right_ankle);
  readonly both = [this.left, this.right];
  /** Its height in the world. */
  floor = 0;
  /** The height at which feet have stood of late. */
  private ground = 0;
  /** Whether a foot has stood at zero, which shows that the source knows its floor. */
  private isLevel = false;

  /** `size` is the performer's against an adult. Returns whether this frame fails to follow on from the last. */
  update(body: Body, size: number, step: number, state: State): boolean {
    const { left, right } = this;
    const { isNoisy } = state;
    const leftLeapt = left.locate(body, size, step, state);
    const isFresh = right.locate(body, size, step, state) || leftLeapt;
    const { speeds, haste, heights, easing } = isNoisy ? FOR_TRACKERS : FOR_CLIPS;
    const slack = haste * state.speed;
    const lower = left.bottom < right.bottom ? left : right;
    const before = this.floor;
    this.findFloor(
      body,
      lower,
      size,
      step * (1 - smoothstep(speeds[0], speeds[1], lower.speed - slack)),
      isNoisy,
      isFresh,
    );
    if (!isNoisy && !isFresh) this.floor = Math.max(this.floor, before - FLOOR_FALL * size * step);
    const flight = isNoisy ? this.holdFloorUnder(body, lower, size) : 1;

    const share = isFresh ? 1 : approachShare(step, easing);
    const slowest = Math.min(left.speed, right.speed);
    for (const foot of this.both) {
      foot.lift = Math.max(0, foot.bottom - this.floor) / size;
      // Someone who is not in the air stands on something, however a tracker moves their feet.
      const other = foot === left ? right : left;
      const excused = (1 - flight) * lerp(slowest, foot.speed, smoothstep(0, heights[0], other.lift - foot.lift));
      const stillness = 1 - smoothstep(speeds[0], speeds[1], foot.speed - slack - Math.max(0, excused - speeds[0]));
      foot.contact = lerp(foot.contact, stillness * (1 - smoothstep(heights[0], heights[1], foot.lift)), share);
    }
    return isFresh;
  }

  /** `stood` is how many of this frame's seconds the lower foot was still for. */
  private findFloor(
    { joints }: Body,
    lower: Foot,
    size: number,
    stood: number,
    isNoisy: boolean,
    isFresh: boolean,
  ): void {
    const isOnFloor = lower.bottom < Math.max(0, this.ground) + FLOOR_ERROR * size;
    const isUnseen = joints[JOINT.left_ankle].confidence === 0 && joints[JOINT.right_ankle].confidence === 0;
    // The feet of someone who lies or kneels are not the shape that was assumed.
    const isUpright = isNoisy || vec3.transformQuat(place, UP, joints[lower.ankle - 1].rotation)[2] > 0.5;
    this.isLevel ||= stood > 0 && Math.abs(lower.bottom) < FLOOR_ERROR * size;
    if (isUnseen || isFresh) this.ground = isUnseen || Math.abs(lower.bottom) < FLOOR_ERROR * size ? lower.bottom : 0;
    // A clip that knows its floor may climb stairs. Otherwise, feet that stay in the air are on a misjudged floor.
    else if (isUpright && (isOnFloor || isNoisy || !this.isLevel))
      this.ground = lerp(this.ground, lower.bottom, approachShare(stood, isOnFloor ? FLOOR_MEMORY : LONGEST_FLIGHT));
    this.floor = Math.min(this.ground, lower.bottom);
  }

  /**
   * Both feet leave the floor only as the hips rise. Otherwise the tracker has lost the legs or, as MediaPipe does,
   * measures from the hips. Returns how surely the performer is in the air.
   */
  private holdFloorUnder({ joints }: Body, lower: Foot, size: number): number {
    const hips = (joints[JOINT.left_hip].position[2] + joints[JOINT.right_hip].position[2]) / 2;
    const risen = (hips - this.ground) / size - ADULT_LEG - ANKLE_HEIGHT;
    const flight = smoothstep(TAKE_OFF[0], TAKE_OFF[1], risen);
    this.floor = clamp(lerp(lower.bottom, this.ground, flight), -Infinity, lower.bottom);
    return flight;
  }
}
