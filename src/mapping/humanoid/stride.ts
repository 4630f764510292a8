import { vec3, type quat } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ANKLE_HEIGHT } from '../../body/figure.js';
import { JOINT } from '../../body/joints.js';
import { ADULT_LEG } from '../../humanoid/units.js';
import { approachShare, DEGREE, lerp, smoothstep } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { Footing, HIPS, soleDepth } from './footing.js';
import type { HumanoidPlan } from './plan.js';
import { legSpan, reach } from './reach.js';

// Lengths are an adult's, in metres. A pair is for a clean source and for a noisy one.
/** How far a leg may be pulled from the performer's pose before its foot gives way. */
const MOST_PULL = [0.05, 0.12];
const MOST_BEND = [8 * DEGREE, 45 * DEGREE];
/** Seconds in which the hips take over a leg's pull. A noisy foot must not shake the whole body. */
const HANDOVER = [0.001, 0.3];
/** Seconds in which a lifted foot returns to the performer's pose. */
const RELEASE = 0.08;
/** A foot has less and less say in the height of the hips as it rises to this. */
const CLEAR = 0.15;
/** The distance walked over which the hips return to the performer's own, scaled, track. */
const RETURN = 3;

const hips = newVec3();
const moved = newVec3();
const scratch = newVec3();

class Leg {
  /** From the hip, and from the middle of the hips, to the ankle, as the performer's pose has it. */
  readonly span = newVec3();
  readonly ankle = newVec3();
  /** How far the ankle is held from there. */
  readonly pull = newVec3();
  /** How firmly it is held over the floor, and at its height. */
  hold = 0;
  grounding = 0;
  /** The height of the middle of the hips that would put the foot at its right height. */
  hipHeight = 0;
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
    this.shiftOverFloor(step);
    this.shiftUp(step);
    vec3.add(this.position, track, shift);
    if (!plan.travel) this.position[0] = this.position[1] = 0;
    if (plan.plant) for (let side = 0; side < 2; side++) this.pullLeg(turns, side);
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
    const kept = isFresh ? 0 : 1 - approachShare(step * (1 - leg.hold), RELEASE);
    for (let axis = 0; axis < 2; axis++) leg.pull[axis] = kept * leg.pull[axis] - leg.hold * scratch[axis];
    const depth = soleDepth(turns[hip + 2], build.ankleHeight, build.legs[side].foot);
    leg.hipHeight = (foot.lift * build.legLength) / ADULT_LEG + depth - leg.ankle[2];
  }

  private shiftOverFloor(step: number): void {
    const { shift, footing } = this;
    const left = this.legs[0];
    const right = this.legs[1];
    const size = this.plan.build.legLength / ADULT_LEG;
    const share = approachShare(step, lerp(HANDOVER[0], HANDOVER[1], footing.noise));
    const back = Math.min(1, Math.sqrt(moved[0] ** 2 + moved[1] ** 2) / (RETURN * size));
    for (let axis = 0; axis < 2; axis++) {
      const pull = (left.hold * left.pull[axis] + right.hold * right.pull[axis]) / Math.max(1, left.hold + right.hold);
      const change = share * pull - back * shift[axis];
      shift[axis] += change;
      left.pull[axis] -= left.hold * change;
      right.pull[axis] -= right.hold * change;
    }
    const most = lerp(MOST_PULL[0], MOST_PULL[1], footing.noise) * size;
    for (let side = 0; side < 2; side++) {
      const { pull } = this.legs[side];
      const length = Math.sqrt(pull[0] ** 2 + pull[1] ** 2);
      if (length > most) vec3.scale(pull, pull, most / length);
    }
  }

  private shiftUp(step: number): void {
    const { legs, shift, track, footing } = this;
    let sum = 0;
    let weights = 0;
    for (let side = 0; side < 2; side++) {
      const weight = legs[side].grounding * (0.05 + footing.feet[side].stillness);
      sum += weight * (legs[side].hipHeight - track[2]);
      weights += weight;
    }
    const grounding = Math.max(legs[0].grounding, legs[1].grounding);
    const wanted = weights > 0 ? (grounding * sum) / weights : 0;
    const share = footing.isFresh ? 1 : approachShare(step, lerp(HANDOVER[0], HANDOVER[1], footing.noise));
    shift[2] = lerp(shift[2], wanted, share);
    for (let side = 0; side < 2; side++) {
      legs[side].pull[2] = legs[side].grounding * (legs[side].hipHeight - track[2] - shift[2]);
    }
  }

  private pullLeg(turns: readonly quat[], side: number): void {
    const { span, pull } = this.legs[side];
    if (vec3.sqrLen(pull) < 1e-12) return;
    const mostBend = lerp(MOST_BEND[0], MOST_BEND[1], this.footing.noise);
    const hip = HIPS[side];
    reach(turns[hip], turns[hip + 1], this.plan.build.legs[side], vec3.add(scratch, span, pull), mostBend);
  }
}
