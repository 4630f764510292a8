import type { ReadonlyQuat, vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT } from '../../body/joints.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import { approachShare, clamp, lerp, smoothstep } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import type { Footing } from './footing.js';
import type { HumanoidPlan } from './plan.js';
import type { Solid } from './solids.js';

// Lengths and speeds are an adult's, in metres and seconds.
/** The joints other than the feet that a performer rests on, and how far above the floor each then is. */
const RESTS = [JOINT.left_wrist, JOINT.right_wrist, JOINT.head, JOINT.chest, JOINT.pelvis];
const REST_HEIGHTS = [0.08, 0.08, 0.18, 0.14, 0.14];
/** Such a joint bears less and less weight as it rises by this much, and so does a foot through this range. */
const CLEAR = 0.25;
const STEPPING_OFF = [0.05, 0.2];
/** Flesh and clothes give way by this much. */
const GIVE = 0.01;
/** Raising a character takes its feet along. That is done slowly while one stands, and the faster the more it moves. */
const STANDING = 0.1;
const SETTLING = 0.003;
const HASTE = 16;
/** A character that is further than this from its height goes there in this time, even if that is seen. */
const MOST_LAG = 0.08;
const RELEASE = 0.08;

/**
 * Raises a character so that its head, trunk and knees stay above the floor. While the performer is off their feet, it
 * also raises or lowers the character until it rests on the floor as they do.
 */
export class Clearance {
  /** By driven bone, for the solids: the height of its joint before the lift, and the world's up in its own frame. */
  readonly heights: Float64Array;
  readonly ups: readonly vec3[];
  lift = 0;
  // Numbers go from method to method in fields, since V8 allocates for one that a call returns.
  private wanted = 0;
  private lowest = 0;
  private readonly size: number;
  private readonly parts: Readonly<Record<Solid['part'], readonly Solid[]>>;

  constructor(
    private readonly plan: HumanoidPlan,
    private readonly footing: Footing,
  ) {
    this.heights = new Float64Array(plan.driven.length);
    this.ups = plan.driven.map(() => newVec3());
    this.size = plan.build.legLength / ADULT_LEG;
    const only = (wanted: Solid['part']): Solid[] => plan.solids.filter(({ part }) => part === wanted);
    this.parts = { body: only('body'), arm: only('arm'), foot: only('foot') };
  }

  /** Moves `hips`, the place of the first driven bone. `turns` are the driven bones'. */
  raise(hips: vec3, turns: readonly ReadonlyQuat[], body: Body, step: number): void {
    const { size } = this;
    const { feet, isFresh, tuning } = this.footing;
    this.placeJoints(hips, turns);
    this.lowest = -GIVE * size;
    this.findLowest(this.parts.body);
    this.wanted = -this.lowest - GIVE * size;
    const offFeet = smoothstep(STEPPING_OFF[0], STEPPING_OFF[1], Math.min(feet[0].lift, feet[1].lift));
    if (offFeet > 0) this.rest(body, offFeet);

    const { wanted, lift } = this;
    if (isFresh || wanted === lift) this.lift = wanted;
    // A tracker's noise must not shake the whole body.
    else if (tuning.isNoisy) this.lift = lerp(lift, wanted, approachShare(step, tuning.handover));
    else {
      const speed = Math.min(feet[0].speed, feet[1].speed);
      const urgency = Math.max(0, Math.abs(wanted - lift) - MOST_LAG * size) * approachShare(step, RELEASE);
      const pace = size * step * (SETTLING + HASTE * Math.max(0, speed - STANDING)) + urgency;
      this.lift = lerp(clamp(wanted, lift - pace, lift + pace), wanted, offFeet);
    }
    hips[2] += this.lift;
  }

  /** Heads, by `share`, for the height at which the character is as near to the floor as the performer. */
  private rest({ joints }: Body, share: number): void {
    const { floor, legLength } = this.footing;
    let gap = CLEAR;
    for (let at = 0; at < RESTS.length; at++) {
      gap = clamp(((joints[RESTS[at]].position[2] - floor) * ADULT_LEG) / legLength - REST_HEIGHTS[at], 0, gap);
    }
    this.lowest = gap < CLEAR ? Infinity : 0;
    this.findLowest(this.parts.body);
    this.findLowest(this.parts.arm);
    if (this.lowest <= 0) this.wanted = lerp(this.wanted, -this.lowest, share);
    else {
      this.lowest -= gap * this.size;
      this.findLowest(this.parts.foot);
      this.wanted = -Math.max(0, this.lowest) * share * (1 - smoothstep(0, CLEAR, gap));
    }
  }

  private placeJoints(hips: vec3, turns: readonly ReadonlyQuat[]): void {
    const { heights, ups } = this;
    const { solids } = this.plan;
    for (let index = 0; index < solids.length; index++) {
      const { bone, parent, offset } = solids[index];
      if (parent < 0) heights[bone] = hips[2];
      else {
        const above = ups[parent];
        heights[bone] = heights[parent] + above[0] * offset[0] + above[1] * offset[1] + above[2] * offset[2];
      }
      // The last row of the turn's matrix.
      const turn = turns[bone];
      const up = ups[bone];
      up[0] = 2 * (turn[0] * turn[2] - turn[3] * turn[1]);
      up[1] = 2 * (turn[1] * turn[2] + turn[3] * turn[0]);
      up[2] = 1 - 2 * (turn[0] * turn[0] + turn[1] * turn[1]);
    }
  }

  /** Brings `lowest` down to the lowest point of the solids. */
  private findLowest(solids: readonly Solid[]): void {
    let { lowest } = this;
    for (let index = 0; index < solids.length; index++) {
      const { bone, points, centre, radius } = solids[index];
      const height = this.heights[bone];
      const up = this.ups[bone];
      if (height + up[0] * centre[0] + up[1] * centre[1] + up[2] * centre[2] - radius >= lowest) continue;
      for (let at = 0; at < points.length; at += 3) {
        const point = height + up[0] * points[at] + up[1] * points[at + 1] + up[2] * points[at + 2];
        if (point < lowest) lowest = point;
      }
    }
    this.lowest = lowest;
  }
}
