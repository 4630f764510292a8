import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import type { Frames } from '../../../ik/frames.js';
import { PointTask, vectorTask, type DirectionTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import { lerp, smoothstep } from '../../../math/scalars.js';
import { FORWARD, newVec3, rejectAxis, UP } from '../../../math/vectors.js';
import type { FootCycle } from '../../feet/foot-cycle.js';
import type { LegSole } from '../bulk-plan.js';
import type { Bulk } from './bulk.js';
import { segmentLengths, type CopyingLimb } from './copy-limb.js';

/** Against 1 for the direction of a thigh or shin: a held foot's place, and shares of that which make up its errors. */
const PLANTED_WEIGHT = 800;
const [LANDING, HEIGHT] = [0.15, 0.6];
/** The same for its tilt and its heading, when it is held and when it swings. */
const [FLAT_WEIGHT, SWINGING_WEIGHT] = [3, 0.3];
const [SWIVEL_WEIGHT, HEADING_WEIGHT] = [0.2, 0.05];
/** The floor matters less and less to a foot as it rises by this share of the leg. */
const CLEAR = 0.2;
/** Radians of a knee's range that are kept in reserve. */
const KNEE_RESERVE = 0.15;

const axle = newVec3();

/** Has the solver follow a FootCycle, by the point of the sole that bears the weight. */
export class PlantedFoot {
  readonly terms: Term[];
  private readonly pivot = newVec3();
  private readonly place: PointTask;
  private readonly flat?: DirectionTask;
  private readonly heading?: DirectionTask;
  private readonly sole: LegSole;
  private readonly lengths: readonly number[];
  /** From hip to ankle, with the knee as folded as it should be asked to go. */
  private readonly shortest: number;

  constructor(
    private readonly bulk: Bulk,
    private readonly leg: CopyingLimb,
    private readonly cycle: FootCycle,
    private readonly legLength: number,
  ) {
    const { linkage } = bulk.anatomy;
    this.sole = bulk.plan.soles[leg.limb];
    this.lengths = segmentLengths(bulk.anatomy.linkage, leg.elbow);
    const [[thigh, shin], { axis, straight }] = [this.lengths, leg.elbow];
    const { lower, upper } = linkage.axes[axis];
    const fold = Math.min(Math.PI, Math.max(upper - straight, straight - lower) - KNEE_RESERVE);
    this.shortest = Math.sqrt(thigh ** 2 + shin ** 2 + 2 * thigh * shin * Math.cos(fold));
    const { frame } = this.sole.origin;
    this.place = new PointTask(linkage, { frame, at: this.pivot }, legLength, PLANTED_WEIGHT);
    this.terms = [this.place];
    if (this.sole.ankleAxes.length === 0) return;
    this.flat = vectorTask(linkage, frame, UP, FLAT_WEIGHT);
    this.heading = vectorTask(linkage, frame, FORWARD, HEADING_WEIGHT);
    this.terms.push(this.flat, this.heading);
  }

  /** Tells the cycle where the performer's directions put the foot, from `hips`, and how it is turned. */
  prepare(frames: Frames, hips: ReadonlyVec3): void {
    const { cycle, lengths, sole } = this;
    const { elbow, source } = this.leg;
    vec3.subtract(cycle.hip, frames.locate(cycle.hip, elbow.shoulder), hips);
    vec3.scaleAndAdd(cycle.span, vec3.scale(cycle.span, source.upper, lengths[0]), source.lower, lengths[1]);
    // Hips that went lower than the knees can fold would wring the whole body.
    const stretch = Math.max(1, this.shortest / Math.sqrt(vec3.sqrLen(cycle.span) + 1e-12));
    vec3.scaleAndAdd(cycle.span, cycle.hip, cycle.span, stretch);
    cycle.orient(source.endRotation, source.endRotation, source.lower, this.bulk.measures);
    // A foot with no ankle turns with its shin.
    if (sole.ankleAxes.length === 0) cycle.sole.turnTo(frames.rotationOf(cycle.turn, sole.origin.frame));
  }

  aim(frames: Frames): void {
    const { cycle, place, flat, heading, sole } = this;
    const { hold, turn } = cycle;
    vec3.add(this.pivot, sole.origin.at, cycle.sole.pivot);
    vec3.add(place.target, vec3.transformQuat(place.target, cycle.sole.pivot, turn), cycle.ankle);
    const near = 1 - smoothstep(0, CLEAR * this.legLength, cycle.height);
    const across = lerp(LANDING * near, 1, hold);
    vec3.set(place.emphasis, across, across, HEIGHT * near);
    place.weight = near > 0 ? PLANTED_WEIGHT : 0;
    if (!flat || !heading) return;

    const up = vec3.transformQuat(flat.target, UP, turn);
    // An ankle that only pitches is not asked to roll.
    const [first] = sole.ankleAxes;
    if (sole.ankleAxes.length === 1)
      vec3.normalize(up, rejectAxis(up, up, frames.carry(axle, first, frames.linkage.axes[first].direction)));
    flat.weight = lerp(SWINGING_WEIGHT, FLAT_WEIGHT, hold * cycle.standing);
    vec3.normalize(heading.target, rejectAxis(axle, vec3.transformQuat(axle, FORWARD, turn), up));
    heading.weight = lerp(HEADING_WEIGHT, SWIVEL_WEIGHT, hold * cycle.standing);
  }
}
