import { quat, vec3, type ReadonlyQuat } from 'gl-matrix';
import { Frames } from '../../../ik/frames.js';
import type { Point } from '../../../ik/linkage.js';
import { PointTask, RotationTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import { newQuat, unrotate } from '../../../math/rotations.js';
import { lerp, smoothstep } from '../../../math/scalars.js';
import { newVec3, UP } from '../../../math/vectors.js';
import type { Limb } from '../../../recognise/creature/anatomy.js';
import type { Foot } from '../../../tracking/feet.js';
import type { LimbPart } from '../../../tracking/geometry.js';
import type { GaitFoot } from '../../feet/gait.js';
import { Sole } from '../../feet/sole.js';
import type { Scene } from './aim.js';
import type { Assignment } from './aims.js';
import type { Bulk } from './bulk.js';
import { Displacement, lengthOf } from './relative-limb.js';

/** Against the base's 6 for its place. A swinging foot keeps its height, and otherwise goes where its leg lets it. */
const [PLANTED_WEIGHT, SWINGING_WEIGHT, SWINGING_ACROSS] = [1500, 30, 0.15];
/** A landing foot makes up no more than this share of the leg, since more would drag the feet that stand. */
const LANDING = 0.02;
/** The same for a paw that lies flat, and one in the air. */
const [FLAT_WEIGHT, HANGING_WEIGHT] = [1, 0.05];
/** A planted foot that its leg cannot keep this near, as a share of the leg, is dragged. */
const SLACK = 0.01;
/** A leg passes to an arm as its hand rises through these shares of its length: at rest, and when walking or running. */
const RAISED = [0.22, 0.45];
const RAISED_AT_SPEED = 0.45;
/** And to a leg as its foot rises through these heights, in an adult's metres. */
const KICKED = [0.14, 0.3];
/** The performer's speeds, in an adult's metres a second, from staying on the spot to travelling. */
const TRAVELLING = [0.25, 0.7];
/** Their foot is stepping once it is this far up, in an adult's metres. */
const STEPPING = 0.03;

const [shift, before] = [newVec3(), newVec3()];
const turn = newQuat();

/** Has the solver follow a foot of a Gait, until the part of the performer that drives the leg is raised. */
export class WalkingLeg {
  readonly terms: Term[];
  readonly limb: Limb;
  readonly isArm: boolean;
  private readonly origin: Point;
  private readonly sole: Sole;
  private readonly pivot = newVec3();
  /** Over the floor, from where the foot was last wanted to where it got. */
  private readonly missed = newVec3();
  private readonly place: PointTask;
  private readonly flat?: RotationTask;
  private readonly restRotation: ReadonlyQuat;
  private readonly displacement?: Displacement;
  private readonly source?: Foot;
  private readonly length: number;

  /** With `isRuled`, a raised leg is left to its rules. */
  constructor(
    scene: Scene,
    private readonly bulk: Bulk,
    private readonly assignment: Assignment,
    readonly foot: GaitFoot,
    private readonly isRuled: boolean,
  ) {
    const { linkage, limbs, rest } = bulk.anatomy;
    const { part, gain } = assignment;
    const { origin, shape } = bulk.plan.soles[assignment.limb];
    this.limb = limbs[assignment.limb];
    this.isArm = part.endsWith('arm');
    this.origin = origin;
    this.length = lengthOf(scene, this.limb);
    this.sole = new Sole(shape, this.length);
    if (part !== 'trunk' && part !== 'head') this.displacement = new Displacement(scene, this.limb, part, gain);
    if (part.endsWith('leg')) this.source = bulk.measures.feet[part === 'left_leg' ? 'left' : 'right'];
    this.place = new PointTask(linkage, { frame: origin.frame, at: this.pivot }, this.length, PLANTED_WEIGHT);
    this.restRotation = new Frames(linkage, rest).rotationOf(newQuat(), origin.frame);
    this.terms = [this.place];
    if (!this.limb.elbow || this.limb.elbow.ankle.frame === origin.frame) return;
    this.flat = new RotationTask(linkage, origin.frame, FLAT_WEIGHT);
    this.terms.push(this.flat);
  }

  /** Tells the gait how far the performer wants this leg, and returns that. `busy` is how far others are wanted. */
  wish(busy: number): number {
    const { foot, source, isArm } = this;
    const { geometry, neutral, speed, feet } = this.bulk.measures;
    const travelling = smoothstep(TRAVELLING[0], TRAVELLING[1], speed);
    if (source) {
      foot.isCued = travelling < 1 && source.contact < 0.5 && source.lift > STEPPING;
      const above = source.lift - Math.min(feet.left.lift, feet.right.lift);
      foot.wish = smoothstep(KICKED[0], KICKED[1], above) * (1 - travelling) * (1 - busy);
    } else if (isArm) {
      const [arm, atEase] = [geometry, neutral].map(({ limbs }) => limbs[this.assignment.part as LimbPart]);
      const rise = Math.min(unrotate(shift, arm.reach, arm.anchor)[2], arm.reach[2]) - atEase.reach[2];
      foot.wish = smoothstep(RAISED[0], RAISED[1], rise - RAISED_AT_SPEED * travelling);
      // Four legs and more are needed for walking.
      if (!this.isRuled) foot.wish *= 1 - travelling;
    }
    return foot.wish;
  }

  aim(frames: Frames, isFresh: boolean): void {
    const { foot, sole, place, displacement, limb } = this;
    const { freedom } = foot;
    sole.turnTo(frames.rotationOf(turn, this.origin.frame));
    if (foot.hasLanded && !isFresh) {
      vec3.scale(
        foot.miss,
        this.missed,
        Math.max(0, 1 - (LANDING * this.length) / Math.sqrt(vec3.sqrLen(this.missed))),
      );
      vec3.add(foot.place, foot.place, foot.miss);
    }
    if (foot.isDown && !isFresh) for (let axis = 0; axis < 2; axis++) foot.place[axis] -= sole.rolled[axis];
    vec3.add(this.pivot, this.origin.at, sole.pivot);
    vec3.add(place.target, vec3.transformQuat(place.target, sole.pivot, turn), foot.place);
    place.target[2] += sole.depth;
    if (freedom > 0 && displacement && !this.isRuled) {
      vec3.add(shift, vec3.add(shift, displacement.measure(shift), displacement.restReach), limb.root);
      frames.locate(before, { frame: limb.parent, at: shift });
      before[2] = Math.max(before[2], place.target[2]);
      vec3.lerp(place.target, place.target, before, freedom);
    }
    const down = 1 - smoothstep(0, 0.4, Math.max(foot.arc, 2 * freedom));
    const across = foot.phase < 1 ? lerp(SWINGING_ACROSS, 1, foot.phase < 0.5 ? down : 0) : 1;
    vec3.set(place.emphasis, across, across, 1);
    place.weight =
      lerp(SWINGING_WEIGHT, PLANTED_WEIGHT, down * down) * (this.isRuled ? (1 - freedom) ** 2 : 1 - 0.95 * freedom);
    if (!this.flat) return;
    quat.multiply(this.flat.target, quat.setAxisAngle(turn, UP, foot.yaw), this.restRotation);
    this.flat.weight = lerp(HANGING_WEIGHT, FLAT_WEIGHT, down);
  }

  /** A foot stays where it really landed. */
  settle(frames: Frames): void {
    const { foot, place, missed } = this;
    vec3.subtract(missed, frames.locate(missed, place.point), place.target)[2] = 0;
    if (foot.freedom > 0) vec3.zero(missed);
    if (!foot.isDown) return;
    const share = foot.hasLanded ? 1 : Math.max(0, 1 - (SLACK * this.length) / Math.sqrt(vec3.sqrLen(missed)));
    vec3.scaleAndAdd(foot.place, foot.place, missed, share);
  }
}
