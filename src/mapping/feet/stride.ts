// Lengths are an adult's, in metres; times are in seconds.
import { vec3 } from 'gl-matrix';
import { BoundedFollower } from '../../math/bounded-follower.js';
import { approachShare, lerp, smoothstep } from '../../math/scalars.js';
import { DOWN, newVec3 } from '../../math/vectors.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import type { Measures } from '../../tracking/measures.js';
import { FootCycle } from './foot-cycle.js';
import { extentOf, type SoleShape } from './sole.js';
import { Travel } from './travel.js';

/** How the hips follow the feet: in these times over the floor and upward, and taking on this share of their speed, with this many times the jolts below. */
const FOR_CLIPS = { across: 0.1, upward: 0.025, lead: 1, jolt: 1 };
const FOR_TRACKERS = { across: 0.15, upward: 0.04, lead: 0, jolt: 4 };
/** The most that this adds to the hips' acceleration: m/s² upward and over the floor, and a share of the performer's. */
const [UPWARD_JOLT, ACROSS_JOLT, SHARED_JOLT] = [1.1, 0.6, 0.15];
/** The time over which the performer's acceleration is remembered. */
const JOLT_MEMORY = 0.3;
/** The time in which the hips go over from following one foot to following the other. */
const WEIGHT_SHIFT = 0.04;
/** Below this speed, one foot is hardly slower than the other. */
const SLOW = 0.15;
/** The distance walked over which the hips return to the performer's own track. */
const RETURN = 3;
/** A part bears less and less weight as it rises by this much. */
const CLEAR = 0.15;
/** A foot may hover by this much before the hips come down for it. */
const UNSEEN = 0.005;
/** A body that lies on the floor, and hovers by this much, comes down this many times as hard. */
const [HOVERING, FALLING] = [0.02, 3];
const TALLEST_ADULT = 2;
/** Flesh and clothes give way by this much. */
const GIVE = 0.005;

export interface Biped {
  /** From hip to ankle, in metres. */
  readonly legLength: number;
  /** From its soles to its top, if that is known. */
  readonly height?: number;
  /** Left and right. */
  readonly soles: readonly SoleShape[];
}

/** A character's size against an adult's, as it looks. Short legs under a big head need more than their own to be seen. */
export function lookedSize({ legLength, height = 0 }: Biped): number {
  return Math.max(legLength / ADULT_LEG, height / TALLEST_ADULT);
}

const velocity = newVec3();

/**
 * Places a biped's hips and feet. Where proportions differ, the performer's directions alone would make a standing foot
 * slide, float or sink. The hips make up for that, since moving them bends no limb, but only as fast as stays smooth.
 * What is left falls to the legs.
 */
export class Stride {
  /** The middle of the hip joints, in the world. */
  readonly hips = newVec3();
  readonly feet: readonly FootCycle[];
  /** The mapper sets these: how far the trunk, head and knees reach below the hips, and how far the hands do. */
  bodyDepth = 0;
  handDepth = 0;
  private readonly travel = new Travel();
  /** What the hips add to the performer's track. */
  private readonly shift = [0, 1, 2].map(() => new BoundedFollower());
  /** The left foot's share in placing the hips. */
  private say = 0.5;
  private jolt = 0;
  private readonly lastVelocity = newVec3();
  private readonly size: number;
  private readonly ankleHeight: number;
  private started = false;

  constructor(
    private readonly biped: Biped,
    private readonly measures: Measures,
    /** False lets a standing foot go with its leg, as for a character that does not travel. */
    private readonly holdsFeet = true,
  ) {
    this.feet = measures.feet.both.map(
      (foot, side) => new FootCycle(foot, biped.soles[side], biped.legLength, lookedSize(biped)),
    );
    this.size = biped.legLength / ADULT_LEG;
    this.ankleHeight = extentOf(biped.soles[0], DOWN);
  }

  /** After each foot has its `span`, and has been oriented. */
  place(): void {
    const { measures, travel, feet, hips, shift, size } = this;
    const { step } = measures;
    const isFresh = measures.isFresh || !this.started;
    const { across, upward, lead, jolt } = measures.isNoisy ? FOR_TRACKERS : FOR_CLIPS;
    travel.update(measures, this.biped.legLength / measures.legLength);
    this.weighFeet(isFresh);

    const walked = Math.min(1, Math.sqrt(vec3.sqrLen(travel.moved)) / (RETURN * size));
    for (let axis = 0; axis < 2; axis++) {
      let wanted = shift[axis].value * (1 - (walked * across) / Math.max(step, 1e-3));
      for (let side = 0; side < 2; side++) {
        const { ankle, span, sole, hold } = feet[side];
        const needed = ankle[axis] - sole.rolled[axis] - span[axis] - travel.place[axis];
        wanted += (side === 0 ? this.say : 1 - this.say) * hold * (needed - shift[axis].value);
      }
      if (isFresh || !this.holdsFeet) shift[axis].reset(0);
      else shift[axis].follow(wanted, step, across, size * (jolt * ACROSS_JOLT + SHARED_JOLT * this.jolt), 0);
      hips[axis] = travel.place[axis] + shift[axis].value;
    }

    const wanted = this.wantedHeight(isFresh || !this.holdsFeet) - travel.place[2];
    const hovering =
      smoothstep(UNSEEN, HOVERING, (shift[2].value - wanted) / size) * (1 - smoothstep(0, HOVERING, measures.bodyGap));
    const most = Math.max(jolt, lerp(1, FALLING, hovering)) * UPWARD_JOLT + SHARED_JOLT * this.jolt;
    if (isFresh) shift[2].reset(wanted);
    else shift[2].follow(wanted, step, upward, size * most, lead);
    hips[2] = travel.place[2] + shift[2].keepAbove(this.bodyDepth - GIVE * size - travel.place[2]);
    for (let side = 0; side < 2; side++) feet[side].place(hips, feet[1 - side], measures, this.holdsFeet);
    this.started = true;
  }

  /** The slower and lower foot has the most say. */
  private weighFeet(isFresh: boolean): void {
    const { step, feet, size } = this.measures;
    const { left, right } = feet;
    const leftWeight = (1.001 - smoothstep(0, CLEAR, left.lift)) / (SLOW + left.speed) ** 2;
    const rightWeight = (1.001 - smoothstep(0, CLEAR, right.lift)) / (SLOW + right.speed) ** 2;
    this.say = lerp(this.say, leftWeight / (leftWeight + rightWeight), isFresh ? 1 : approachShare(step, WEIGHT_SHIFT));

    vec3.subtract(velocity, this.measures.velocity, this.lastVelocity);
    vec3.copy(this.lastVelocity, this.measures.velocity);
    const jolt = isFresh || step <= 0 ? 0 : Math.sqrt(vec3.sqrLen(velocity)) / (step * size);
    this.jolt = Math.max(jolt, this.jolt * (1 - approachShare(step, JOLT_MEMORY)));
  }

  /** The height at which the character rests on whatever the performer rests on: trunk before feet before hands. */
  private wantedHeight(isFresh: boolean): number {
    const { feet, size, measures } = this;
    const { hands } = measures.touches;
    const [left, right] = feet;
    const [onLeft, onRight] = [left.hipsHeight(this.hips, isFresh), right.hipsHeight(this.hips, isFresh)];
    let onFeet = lerp(onRight, onLeft, this.say);
    // A knee can always bend, but a straight leg cannot reach further. A tracker's feet disagree on the floor.
    for (const foot of measures.isNoisy ? feet : [])
      onFeet -=
        foot.hold * Math.max(0, onFeet - foot.hipsHeight(this.hips, isFresh, this.biped.legLength) - UNSEEN * size);
    const lowestFoot = Math.min(left.source.lift, right.source.lift);
    const onHands = Math.max(hands[0].floor.weight, hands[1].floor.weight);
    const inAir = this.travel.place[2] + this.ankleHeight;
    let height = lerp(inAir, this.handDepth + Math.min(hands[0].floor.gap, hands[1].floor.gap) * size, onHands);
    height = lerp(onFeet, height, smoothstep(0, 2 * CLEAR, lowestFoot));
    height = lerp(this.bodyDepth + measures.bodyGap * size, height, smoothstep(0, CLEAR, measures.bodyGap));
    return Math.max(height, this.bodyDepth);
  }
}
