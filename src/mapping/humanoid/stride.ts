import { quat, vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { ANKLE_HEIGHT } from '../../body/figure.js';
import { JOINT } from '../../body/joints.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import { newQuat } from '../../math/rotations.js';
import { approachShare, DEGREE, lerp, smoothstep } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { Footing, HIPS } from './footing.js';
import { HeldLeg } from './held-leg.js';
import type { HumanoidPlan } from './plan.js';
import { legSpan, reach, yieldPelvis } from './reach.js';
import type { Tuning } from './tuning.js';

// Lengths are an adult's, in metres; times are in seconds.
/** The time in which the hips go over from following one foot to following the other. */
const WEIGHT_SHIFT = 0.06;
/** The distance walked over which the hips return to the performer's own track. */
const RETURN = 3;
/** As the height by which a foot must be raised goes through this range, its knee may bend by up to this much. */
const SINKING = [0.005, 0.04];
const RESCUE_BEND = 35 * DEGREE;

const hips = newVec3();
const moved = newVec3();
const wantedSpan = newVec3();
const pelvis = newQuat();
const scratch = newVec3();

/**
 * Places a character's hips so that its feet do what the performer's do. Where proportions differ, copied rotations
 * alone would make a standing foot slide, float or sink. The hips make up for that, since moving them bends no limb;
 * only what the two feet disagree on is left for the legs.
 */
export class Stride {
  /** The middle of the hip joints, in the world. */
  readonly position = newVec3();
  readonly footing = new Footing();
  private readonly legs: readonly HeldLeg[];
  /** The performer's hips; the character's, with no regard to its feet; and what its feet add to that. */
  private readonly source = newVec3();
  private readonly track = newVec3();
  private readonly shift = newVec3();
  private started = false;

  constructor(private readonly plan: HumanoidPlan) {
    this.legs = [0, 1].map((side) => new HeldLeg(plan, this.footing, side));
  }

  /** Adjusts the turns of the pelvis and the legs. */
  place(turns: readonly quat[], body: Body, step: number, tuning: Tuning): void {
    const { footing, track, shift, plan, legs } = this;
    footing.update(body, step, tuning);
    const scale = plan.build.legLength / footing.legLength;
    this.travel(body, scale);
    if (footing.isFresh) vec3.zero(shift);
    for (let side = 0; side < 2; side++) legs[side].follow(turns, moved, scale, step);
    if (tuning.isNoisy && plan.plant) for (let side = 0; side < 2; side++) legs[side].layFlat(turns, step);
    const height = track[2] + shift[2] * Math.max(legs[0].grounding, legs[1].grounding);
    for (let side = 0; side < 2; side++) legs[side].findHeight(turns[HIPS[side] + 2], height, scale, step);
    this.weighFeet(step);
    const share = footing.isFresh ? 1 : approachShare(step, tuning.handover);
    this.shiftOverFloor(share);
    this.shiftUp(share);
    if (plan.plant) this.pullLegs(turns);
    vec3.add(this.position, track, shift);
    if (!plan.travel) this.position[0] = this.position[1] = 0;
  }

  reset(): void {
    this.started = false;
    this.footing.reset();
  }

  /** Travel is summed a step at a time, so that a better estimate of the legs' length moves nothing. */
  private travel({ joints }: Body, scale: number): void {
    const { track, source, footing } = this;
    vec3.lerp(hips, joints[JOINT.left_hip].position, joints[JOINT.right_hip].position, 0.5);
    if (!this.started) vec3.scale(track, vec3.copy(source, hips), scale);
    vec3.add(track, track, vec3.scale(moved, vec3.subtract(moved, hips, source), scale));
    vec3.copy(source, hips);
    const sourceAnkle = (ANKLE_HEIGHT * footing.legLength) / ADULT_LEG;
    track[2] = (hips[2] - footing.floor - sourceAnkle) * scale + this.plan.build.ankleHeight;
    this.started = true;
  }

  /** The slower and lower foot has the most say. */
  private weighFeet(step: number): void {
    const { legs } = this;
    const { isFresh } = this.footing;
    const { slow } = this.footing.tuning;
    const left = (legs[0].grounding + 1e-6) / (slow + legs[0].foot.speed) ** 2;
    const right = (legs[1].grounding + 1e-6) / (slow + legs[1].foot.speed) ** 2;
    legs[0].say = lerp(legs[0].say, left / (left + right), isFresh ? 1 : approachShare(step, WEIGHT_SHIFT));
    legs[1].say = 1 - legs[0].say;
  }

  private shiftOverFloor(share: number): void {
    const { shift, legs } = this;
    const walked = (Math.sqrt(moved[0] ** 2 + moved[1] ** 2) * ADULT_LEG) / this.plan.build.legLength;
    vec3.scale(scratch, shift, -Math.min(1, walked / RETURN));
    for (let side = 0; side < 2; side++) {
      vec3.scaleAndAdd(scratch, scratch, legs[side].pull, share * legs[side].say * legs[side].hold);
    }
    shift[0] += scratch[0];
    shift[1] += scratch[1];
    for (let side = 0; side < 2; side++) legs[side].giveWay(scratch[0], scratch[1]);
  }

  private shiftUp(share: number): void {
    const { legs, shift, track } = this;
    const left = legs[0].height - legs[0].ankle[2] - track[2];
    const right = legs[1].height - legs[1].ankle[2] - track[2];
    const grounding = Math.max(legs[0].grounding, legs[1].grounding);
    shift[2] = lerp(shift[2], grounding * lerp(right, left, legs[0].say), share);
    legs[0].pull[2] = legs[0].grounding * (left - shift[2]);
    legs[1].pull[2] = legs[1].grounding * (right - shift[2]);
  }

  private pullLegs(turns: readonly quat[]): void {
    const { legs, shift } = this;
    const { isNoisy, mostBend } = this.footing.tuning;
    vec3.scale(scratch, vec3.subtract(scratch, legs[0].pull, legs[1].pull), isNoisy ? 0 : 1);
    yieldPelvis(pelvis, turns[JOINT.pelvis], this.plan.build, scratch);
    for (let side = 0; side < 2; side++) {
      const { ankle, span, pull, miss, build } = legs[side];
      const thigh = turns[HIPS[side]];
      const shin = turns[HIPS[side] + 1];
      vec3.subtract(wantedSpan, vec3.add(wantedSpan, ankle, pull), vec3.transformQuat(scratch, build.hip, pelvis));
      if (vec3.sqrDist(wantedSpan, span) > 1e-12) {
        // Better a knee that is bent too far than a foot that lands well below the floor.
        const sinking = smoothstep(SINKING[0], SINKING[1], (pull[2] * ADULT_LEG) / this.plan.build.legLength);
        reach(thigh, shin, build, wantedSpan, Math.max(mostBend, sinking * RESCUE_BEND));
      }
      vec3.subtract(miss, legSpan(miss, build, thigh, shin), wantedSpan);
    }
    quat.copy(turns[JOINT.pelvis], pelvis);
    // What the legs could not do falls to the hips.
    vec3.subtract(shift, shift, vec3.lerp(scratch, legs[1].miss, legs[0].miss, legs[0].say));
    for (let side = 0; side < 2; side++) legs[side].acceptMiss(-scratch[2]);
  }
}
