import { quat, vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ANKLE_HEIGHT } from '../../body/figure.js';
import { JOINT } from '../../body/joints.js';
import { ADULT_LEG } from '../../humanoid/units.js';
import { newQuat } from '../../math/rotations.js';
import { approachShare, clamp, DEGREE, lerp, smoothstep } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { Footing, HIPS, soleDepth } from './footing.js';
import type { HumanoidPlan } from './plan.js';
import { legSpan, reach, yieldPelvis } from './reach.js';

// Lengths are an adult's, in metres. A pair is for a clean source and for a noisy one.
/** How far a leg may be pulled from the performer's pose before its foot gives way. */
const MOST_PULL = 0.12;
const MOST_BEND = [8 * DEGREE, 45 * DEGREE];
/** Seconds in which the hips take over a leg's pull. A noisy foot must not shake the whole body. */
const HANDOVER = [0.001, 0.3];
/** Seconds in which a lifted foot returns to the performer's pose. */
const RELEASE = 0.08;
/** A foot has less and less say in the height of the hips as it rises to this. */
const CLEAR = 0.15;
/** Metres a second at which a planted foot settles onto the floor. */
const SETTLING = [0.005, 0.5];
/** A foot that is faster than this, as when its heel rises, hides a faster settling. */
const CREEP = 0.6;
/** Below this speed, one foot is hardly slower than the other. */
const SLOW = [0.15, 0.5];
/** Seconds in which the hips go over from one foot to the other. */
const WEIGHT_SHIFT = 0.06;
/** The distance walked over which the hips return to the performer's own, scaled, track. */
const RETURN = 3;

const hips = newVec3();
const moved = newVec3();
const wantedSpan = newVec3();
const pelvis = newQuat();
const scratch = newVec3();

class Leg {
  /** From the hip, and from the middle of the hips, to the ankle, as the performer's pose has it. */
  readonly span = newVec3();
  readonly ankle = newVec3();
  /** How far the ankle is held from there. */
  readonly pull = newVec3();
  /** By how much the leg fell short of that. */
  readonly miss = newVec3();
  /** How firmly it is held over the floor, and at its height. */
  hold = 0;
  grounding = 0;
  /** Where the ankle should be above the floor. */
  height = 0;
  /** How far that is from where it is heading. */
  lag = 0;
  /** Its share in placing the hips. The two add up to 1, and the slower foot has the most. */
  say = 0;
}

/**
 * Places a character's hips so that its feet do what the performer's do. Where proportions differ, copied rotations
 * alone would make a standing foot slide, float or sink. The hips make up for that, since moving them bends no limb;
 * only what the two feet disagree on is left for the legs.
 */
export class Stride {
  /** The middle of the hip joints, in the world. */
  readonly position = newVec3();
  private readonly footing = new Footing();
  private readonly legs = [new Leg(), new Leg()];
  /** The performer's hips, and the character's as they would be with no regard to its feet. */
  private readonly source = newVec3();
  private readonly track = newVec3();
  private readonly shift = newVec3();
  private started = false;

  constructor(private readonly plan: HumanoidPlan) {}

  /** Adjusts the turns of the legs. */
  place(turns: readonly quat[], body: Body, step: number): void {
    const { footing, track, shift, plan } = this;
    footing.update(body, step);
    const scale = plan.build.legLength / footing.legLength;
    vec3.lerp(hips, body.joints[JOINT.left_hip].position, body.joints[JOINT.right_hip].position, 0.5);
    // Travel is summed a step at a time, so that a better estimate of the legs' length moves nothing.
    if (!this.started) vec3.scale(track, vec3.copy(this.source, hips), scale);
    vec3.scale(moved, vec3.subtract(moved, hips, this.source), scale);
    vec3.add(track, track, moved);
    vec3.copy(this.source, hips);
    const sourceAnkle = (ANKLE_HEIGHT * footing.legLength) / ADULT_LEG;
    track[2] = (hips[2] - footing.floor - sourceAnkle) * scale + plan.build.ankleHeight;
    this.started = true;

    if (footing.isFresh) vec3.zero(shift);
    for (let side = 0; side < 2; side++) this.followFoot(turns, side, scale, step);
    this.weighFeet(step);
    this.shiftOverFloor(step);
    this.shiftUp(step);
    if (plan.plant) this.pullLegs(turns);
    vec3.add(this.position, track, shift);
    if (!plan.travel) this.position[0] = this.position[1] = 0;
  }

  reset(): void {
    this.started = false;
    this.footing.reset();
  }

  private followFoot(turns: readonly quat[], side: number, scale: number, step: number): void {
    const { build, plant, travel } = this.plan;
    const { noise, isFresh } = this.footing;
    const leg = this.legs[side];
    const foot = this.footing.feet[side];
    const hip = HIPS[side];
    vec3.subtract(scratch, moved, leg.ankle);
    legSpan(leg.span, build.legs[side], turns[hip], turns[hip + 1]);
    vec3.add(leg.ankle, vec3.transformQuat(leg.ankle, build.legs[side].hip, turns[JOINT.pelvis]), leg.span);
    // How far the ankle has slipped: a clean source's own small movements are meant, and a noisy one's are not.
    vec3.scaleAndAdd(scratch, vec3.add(scratch, scratch, leg.ankle), foot.step, -scale * (1 - noise));

    leg.grounding = 1 - smoothstep(0, CLEAR, foot.lift);
    leg.hold = plant && travel && !isFresh ? foot.stillness * lerp(1, leg.grounding, noise) : 0;
    // A foot that moves while the other stands is on its way to a new place, and need not keep its offset.
    const trailing = smoothstep(0.5, 0, leg.say) * smoothstep(CREEP / 2, 1.5 * CREEP, foot.speed);
    const kept = isFresh ? 0 : 1 - approachShare(step * Math.max(1 - leg.hold, trailing), RELEASE);
    for (let axis = 0; axis < 2; axis++) leg.pull[axis] = kept * leg.pull[axis] - leg.hold * scratch[axis];
    const depth = soleDepth(turns[hip + 2], build.ankleHeight, build.legs[side].foot);
    const size = build.legLength / ADULT_LEG;
    const posed = this.track[2] + leg.ankle[2] + this.shift[2] * this.legs[1 - side].grounding;
    const wanted = lerp(posed, foot.lift * size + depth, leg.grounding);
    // A foot that stays finds its height no faster than the performer's moves, so that it is never seen to slip.
    const pace = size * step * (lerp(SETTLING[0], SETTLING[1], noise) + Math.max(0, foot.speed - CREEP));
    const followed = leg.height + foot.step[2] * scale;
    const rise =
      clamp(foot.velocity[2], -Math.abs(foot.step[2]) / step || 0, Math.abs(foot.step[2]) / step || 0) * step * scale;
    const eased = wanted + leg.lag * (1 - approachShare(step, RELEASE));
    const paced = lerp(
      eased,
      clamp(eased, followed - pace - Math.max(0, rise), followed + pace - Math.min(0, rise)),
      foot.stillness,
    );
    leg.height = isFresh ? wanted : paced;
    leg.lag = leg.height - wanted;
    leg.grounding = Math.max(leg.grounding, foot.stillness * (1 - noise));
  }

  private weighFeet(step: number): void {
    const { legs } = this;
    const { feet, noise, isFresh } = this.footing;
    const slow = lerp(SLOW[0], SLOW[1], noise);
    const left = (legs[0].grounding + 1e-6) / (slow + feet[0].speed) ** 2;
    const right = (legs[1].grounding + 1e-6) / (slow + feet[1].speed) ** 2;
    legs[0].say = lerp(legs[0].say, left / (left + right), isFresh ? 1 : approachShare(step, WEIGHT_SHIFT));
    legs[1].say = 1 - legs[0].say;
  }

  private shiftOverFloor(step: number): void {
    const { shift, footing } = this;
    const left = this.legs[0];
    const right = this.legs[1];
    const size = this.plan.build.legLength / ADULT_LEG;
    const share = approachShare(step, lerp(HANDOVER[0], HANDOVER[1], footing.noise));
    const back = Math.min(1, Math.sqrt(moved[0] ** 2 + moved[1] ** 2) / (RETURN * size));
    for (let axis = 0; axis < 2; axis++) {
      const pull = left.say * left.hold * left.pull[axis] + right.say * right.hold * right.pull[axis];
      const change = share * pull - back * shift[axis];
      shift[axis] += change;
      left.pull[axis] -= left.hold * change;
      right.pull[axis] -= right.hold * change;
    }
    const most = MOST_PULL * size;
    for (let side = 0; side < 2; side++) {
      const { pull } = this.legs[side];
      const length = Math.sqrt(pull[0] ** 2 + pull[1] ** 2);
      if (length > most) vec3.scale(pull, pull, most / length);
    }
  }

  private shiftUp(step: number): void {
    const { legs, shift, track, footing } = this;
    let sum = 0;
    for (let side = 0; side < 2; side++) sum += legs[side].say * (legs[side].height - legs[side].ankle[2] - track[2]);
    const grounding = Math.max(legs[0].grounding, legs[1].grounding);
    const share = footing.isFresh ? 1 : approachShare(step, lerp(HANDOVER[0], HANDOVER[1], footing.noise));
    shift[2] = lerp(shift[2], grounding * sum, share);
    for (let side = 0; side < 2; side++) {
      legs[side].pull[2] = legs[side].grounding * (legs[side].height - legs[side].ankle[2] - track[2] - shift[2]);
    }
  }

  private pullLegs(turns: readonly quat[]): void {
    const { legs, shift } = this;
    const mostBend = lerp(MOST_BEND[0], MOST_BEND[1], this.footing.noise);
    vec3.subtract(scratch, legs[0].pull, legs[1].pull);
    yieldPelvis(pelvis, turns[JOINT.pelvis], this.plan.build, vec3.scale(scratch, scratch, 1 - this.footing.noise));
    vec3.zero(scratch);
    for (let side = 0; side < 2; side++) {
      const { span, pull, miss, say } = legs[side];
      const build = this.plan.build.legs[side];
      const thigh = turns[HIPS[side]];
      const shin = turns[HIPS[side] + 1];
      vec3.add(wantedSpan, vec3.transformQuat(wantedSpan, build.hip, turns[JOINT.pelvis]), vec3.add(miss, span, pull));
      vec3.subtract(wantedSpan, wantedSpan, vec3.transformQuat(miss, build.hip, pelvis));
      if (vec3.sqrDist(wantedSpan, span) > 1e-12) reach(thigh, shin, build, wantedSpan, mostBend);
      vec3.subtract(miss, legSpan(miss, build, thigh, shin), wantedSpan);
      vec3.scaleAndAdd(scratch, scratch, miss, -say);
    }
    quat.copy(turns[JOINT.pelvis], pelvis);
    // What the legs could not do falls to the hips. What is still missed is where each foot is held from now on.
    vec3.add(shift, shift, scratch);
    for (let side = 0; side < 2; side++) {
      const leg = legs[side];
      vec3.add(leg.pull, leg.pull, leg.miss);
      leg.height += leg.hold * (leg.miss[2] + scratch[2]);
      leg.lag += leg.hold * (leg.miss[2] + scratch[2]);
    }
  }
}
