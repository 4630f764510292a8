import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { JOINT } from '../../body/joints.js';
import { DOWN } from '../../recognise/humanoid/t-pose.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import { newQuat, twistAngle } from '../../math/rotations.js';
import { approachShare, clamp, lerp, smoothstep, unwrapAngle } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { LegBuild } from './build.js';
import { HIPS, soleDepth, type Foot, type Footing } from './footing.js';
import type { HumanoidPlan } from './plan.js';
import { legSpan } from './reach.js';

// Lengths and speeds are an adult's, in metres and seconds.
/** How far a leg may be pulled from the performer's pose before its foot gives way. */
const MOST_PULL = 0.12;
/** A foot that is further than this from its height goes there, even if that is seen. */
const MOST_LAG = 0.04;
/** The time in which a lifted foot returns to the performer's pose. */
const RELEASE = 0.08;
/** The floor matters less and less to a foot as it rises to this. */
const CLEAR = 0.15;
/** The time in which a planted foot comes round to where a tracker says that it points. */
const PIVOT = 0.7;
/** A foot that is faster than this is stepping, which hides a correction. */
const STEPPING = 0.6;

const slip = newVec3();
const flat = newQuat();

/** Where one of a character's ankles should be, as against where copied rotations put it. */
export class HeldLeg {
  readonly build: LegBuild;
  /** The performer's foot. */
  readonly foot: Foot;
  /** From the hip, and from the middle of the hips, to the ankle, in the performer's pose. */
  readonly span = newVec3();
  readonly ankle = newVec3();
  /** How far the ankle is held from there, and by how much the leg last fell short of that. */
  readonly pull = newVec3();
  readonly miss = newVec3();
  /** How firmly it is held over the floor, and at its height, from 0 to 1. */
  hold = 0;
  grounding = 0;
  /** Its share in placing the hips. The two legs' add up to 1. */
  say = 0;
  /** Where the ankle should be above the floor, and how far that is from where it is heading. */
  height = 0;
  private lag = 0;
  private heading = 0;
  private readonly size: number;

  constructor(
    private readonly plan: HumanoidPlan,
    private readonly footing: Footing,
    private readonly side: number,
  ) {
    this.build = plan.build.legs[side];
    this.foot = footing.feet[side];
    this.size = plan.build.legLength / ADULT_LEG;
  }

  /** Adds to the pull whatever the ankle would slip over the floor, now that the hips have `moved`. */
  follow(turns: readonly ReadonlyQuat[], moved: ReadonlyVec3, scale: number, step: number): void {
    const { foot, ankle, pull, build } = this;
    const { tuning, isFresh } = this.footing;
    vec3.subtract(slip, moved, ankle);
    legSpan(this.span, build, turns[HIPS[this.side]], turns[HIPS[this.side] + 1]);
    vec3.add(ankle, vec3.transformQuat(ankle, build.hip, turns[JOINT.pelvis]), this.span);
    // A clean source's own small movements are meant, and a noisy one's are not.
    vec3.scaleAndAdd(slip, vec3.add(slip, slip, ankle), foot.step, tuning.isNoisy ? 0 : -scale);

    this.grounding = 1 - smoothstep(0, CLEAR, foot.lift);
    this.hold =
      this.plan.plant && this.plan.travel && !isFresh ? foot.stillness * (tuning.isNoisy ? this.grounding : 1) : 0;
    // A foot that moves while the other stands is on its way to a new place.
    const leaving = smoothstep(0.5, 0, this.say) * smoothstep(STEPPING / 2, 1.5 * STEPPING, foot.speed);
    const kept = isFresh ? 0 : 1 - approachShare(step * Math.max(1 - this.hold, leaving), RELEASE);
    pull[0] = kept * pull[0] - this.hold * slip[0];
    pull[1] = kept * pull[1] - this.hold * slip[1];
  }

  /** Lays the foot and its toes flat as they near the floor, and steadies the way that they point while they stand. */
  layFlat(turns: readonly quat[], step: number): void {
    const ankle = HIPS[this.side] + 2;
    const seen = unwrapAngle(twistAngle(turns[ankle], UP), this.heading);
    const share = this.footing.isFresh ? 1 : approachShare(step, lerp(RELEASE, PIVOT, this.foot.stillness));
    this.heading = lerp(this.heading, seen, share);
    quat.setAxisAngle(flat, UP, this.heading);
    // Someone who lies or kneels has their feet near the floor, but not standing on it.
    const standing = this.grounding * smoothstep(0.3, 0.6, -vec3.transformQuat(slip, DOWN, turns[ankle - 1])[2]);
    quat.slerp(turns[ankle], turns[ankle], flat, standing);
    quat.slerp(turns[ankle + 1], turns[ankle + 1], flat, standing);
  }

  /** Heads for the height at which the sole is as far off the floor as the performer's. `hips` is their height. */
  findHeight(footTurn: ReadonlyQuat, hips: number, scale: number, step: number): void {
    const { foot, size } = this;
    const { tuning, isFresh } = this.footing;
    const onFloor = foot.lift * size + soleDepth(footTurn, this.plan.build.ankleHeight, this.build.foot);
    const wanted = lerp(hips + this.ankle[2], onFloor, this.grounding);
    const eased = wanted + this.lag * (1 - approachShare(step, RELEASE));
    // A foot that stays may stop short of the performer's rise or fall, but hardly go beyond it: that would be a slip.
    const followed = this.height + foot.step[2] * scale;
    const rise = clamp(foot.velocity[2] * step, -Math.abs(foot.step[2]), Math.abs(foot.step[2])) * scale;
    const urgency = Math.max(0, Math.abs(this.lag) / size - MOST_LAG) / RELEASE;
    const pace = size * step * (tuning.settling + Math.max(0, foot.speed - STEPPING) + urgency);
    const paced = clamp(eased, followed - pace - Math.max(0, rise), followed + pace - Math.min(0, rise));
    this.height = isFresh ? wanted : lerp(eased, paced, foot.stillness);
    this.lag = this.height - wanted;
    if (!tuning.isNoisy) this.grounding = Math.max(this.grounding, foot.stillness);
  }

  /** Takes the hips' move over the floor out of the pull. */
  giveWay(x: number, y: number): void {
    const { pull } = this;
    pull[0] -= this.hold * x;
    pull[1] -= this.hold * y;
    const excess = Math.sqrt(pull[0] ** 2 + pull[1] ** 2) / (MOST_PULL * this.size);
    if (excess > 1) vec3.scale(pull, pull, 1 / excess);
  }

  /** Holds the ankle from now on where it came to be, once the hips have risen by `raised`. */
  acceptMiss(raised: number): void {
    vec3.add(this.pull, this.pull, this.miss);
    this.height += this.hold * (this.miss[2] + raised);
    this.lag += this.hold * (this.miss[2] + raised);
  }
}
