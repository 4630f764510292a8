import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { approachShare, clamp, smoothstep, unwrapAngle } from '../../../math/scalars.js';
import { FORWARD, LEFT, newVec3, rejectAxis, UP } from '../../../math/vectors.js';
import type { Limb } from '../../../recognise/creature/anatomy.js';
import type { Elbow } from '../../../recognise/creature/elbow.js';
import { findSole, type Sole } from '../../../recognise/creature/ground.js';
import { FloorBarrier } from '../../../ik/barriers.js';
import type { Frames } from '../../../ik/frames.js';
import { pivotOf } from '../../../ik/linkage.js';
import { PointTask, vectorTask, type DirectionTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import type { Aim, Scene } from './aim.js';
import type { Footfall, Footfalls } from './footfalls.js';
import type { FreeBase } from './free-base.js';

/** Against 1 for the direction of a thigh or shin. */
const PLANTED_WEIGHT = 400;
const [FLAT_WEIGHT, SWIVEL_WEIGHT] = [3, 0.4];
const [SWINGING_WEIGHT, HEADING_WEIGHT] = [0.1, 0.05];
/** How far the performer's foot may turn on the spot before a planted foot turns with it. Radians. */
const SWIVEL = 0.2;
/** Cosines of a shin's angle from the vertical. */
const [LEVEL_SHIN, UPRIGHT_SHIN] = [0.35, 0.65];

const ankle = newVec3();
const natural = newVec3();

/** A foot's heading, from its left, which stays level however it pitches. */
const yawOf = (left: ReadonlyVec3): number => Math.atan2(-left[0], left[1]);

/** Keeps the foot of a leg that copies the performer's in place and flat while theirs is, and out of the floor. */
export class PlantedFoot implements Aim {
  readonly terms: Term[];
  private readonly place: PointTask;
  private readonly flat?: DirectionTask;
  private readonly heading?: DirectionTask;
  private readonly sole: Sole;
  private readonly hip: Elbow['shoulder'];
  private readonly thigh: number;
  private readonly shin: number;
  /** Where the foot was put down, and which way it pointed. */
  private readonly held = newVec3();
  private heldYaw = 0;
  /** Of the performer's foot, without its swivelling. */
  private steadyYaw = 0;

  constructor(
    scene: Scene,
    leg: Limb,
    knee: Elbow,
    private readonly base: FreeBase,
    private readonly footfalls: Footfalls,
    private readonly footfall: Footfall,
  ) {
    const { linkage } = scene.anatomy;
    const middle = pivotOf(linkage, knee.axis);
    this.sole = findSole(scene.anatomy, leg, knee);
    this.hip = knee.shoulder;
    this.thigh = vec3.distance(knee.shoulder.at, middle.at);
    this.shin = vec3.distance(middle.at, knee.ankle.at);
    this.place = new PointTask(linkage, knee.ankle, base.legLength, PLANTED_WEIGHT);
    const { heel, toe, ankleAxes, height } = this.sole;
    this.terms = [this.place, new FloorBarrier(linkage, middle, 0.05 * base.legLength)];
    if (ankleAxes.length === 0) {
      this.terms.push(new FloorBarrier(linkage, knee.ankle, height));
      return;
    }
    // A little below the floor, so that a flat foot is not for ever touching them.
    const depth = -0.002 * base.legLength;
    this.flat = vectorTask(linkage, heel.frame, UP, FLAT_WEIGHT);
    this.heading = vectorTask(linkage, heel.frame, FORWARD, HEADING_WEIGHT);
    this.terms.push(
      this.flat,
      this.heading,
      new FloorBarrier(linkage, heel, depth),
      new FloorBarrier(linkage, toe, depth),
    );
  }

  aim(frames: Frames, _step: number, isFirst: boolean): void {
    const { footfall, footfalls, held, place } = this;
    const { contact, lift, leg, travel } = footfall;
    const { scale } = this.base;
    vec3.scaleAndAdd(held, held, travel, scale);
    // A foot that shuffles round on the floor finds its way to where the leg would have put it.
    frames.locate(natural, this.hip);
    vec3.scaleAndAdd(natural, vec3.scaleAndAdd(natural, natural, leg.upper, this.thigh), leg.lower, this.shin);
    vec3.lerp(held, held, natural, approachShare(Math.sqrt(vec3.squaredLength(travel)), 0.5 * footfalls.legLength));
    vec3.set(place.target, held[0], held[1], this.sole.height + scale * lift);

    const grip = contact * contact;
    const above = (lift - Math.min(footfalls.left.lift, footfalls.right.lift)) / footfalls.legLength;
    const bearing = 1 - smoothstep(0, 0.03, above);
    const across = isFirst ? 0 : grip;
    vec3.set(place.emphasis, across, across, Math.max(0.5 * grip, 0.06 * bearing));
    place.weight = grip + bearing > 0 ? PLANTED_WEIGHT : 0;
    if (!this.flat || !this.heading) return;

    // Someone who kneels or lies has feet on the floor, but does not stand on their soles.
    const standing = smoothstep(LEVEL_SHIN, UPRIGHT_SHIN, -leg.lower[2]);
    const planted = contact * standing * (1 - smoothstep(0.01, 0.05, lift / footfalls.legLength));
    const up = vec3.transformQuat(this.flat.target, UP, leg.endRotation);
    // A foot tilts no further than its lift leaves room for, or a long one would lever its ankle up.
    const dip = vec3.distance(up, UP) * (this.sole.toe.at[0] - place.point.at[0]);
    vec3.lerp(up, up, UP, Math.max(planted, standing * (1 - (scale * lift) / (dip + 1e-9))));
    const { ankleAxes } = this.sole;
    if (ankleAxes.length === 1) {
      // An ankle that only pitches is not asked to roll.
      frames.carry(natural, ankleAxes[0], frames.linkage.axes[ankleAxes[0]].direction);
      rejectAxis(up, up, natural);
    }
    vec3.normalize(up, up);
    this.flat.weight = SWINGING_WEIGHT + (ankleAxes.length > 1 ? FLAT_WEIGHT * planted : 0);
    const forward = vec3.transformQuat(this.heading.target, FORWARD, leg.endRotation);
    const swivel = unwrapAngle(yawOf(vec3.transformQuat(natural, LEFT, leg.endRotation)) - this.steadyYaw);
    const turned = isFirst ? swivel : swivel - clamp(swivel, -SWIVEL * contact, SWIVEL * contact);
    this.steadyYaw += turned;
    this.heldYaw += turned;
    if (!isFirst)
      vec3.lerp(forward, forward, vec3.set(natural, Math.cos(this.heldYaw), Math.sin(this.heldYaw), 0), planted);
    vec3.normalize(forward, rejectAxis(forward, forward, up));
    this.heading.weight = HEADING_WEIGHT + (isFirst ? 0 : SWIVEL_WEIGHT * planted);
  }

  settle(frames: Frames, step: number, isFirst: boolean): void {
    const loose = 1 - this.footfall.contact;
    const share = isFirst ? 1 : approachShare(step * loose * loose, 0.004);
    vec3.lerp(this.held, this.held, frames.locate(ankle, this.place.point), share);
    this.heldYaw += share * unwrapAngle(yawOf(frames.carry(ankle, this.sole.heel.frame, LEFT)) - this.heldYaw);
  }
}
