import { quat, vec3 } from 'gl-matrix';
import { Frames } from '../../../ik/frames.js';
import type { Term } from '../../../ik/term.js';
import { least, most } from '../../../math/lists.js';
import { level, minus } from '../../../math/new-vectors.js';
import {
  angleBetweenRotations,
  fromRotationVector,
  newQuat,
  relativeRotation,
  toRotationVector,
  twistAngle,
} from '../../../math/rotations.js';
import { approachShare, clamp, lerp, smoothstep, unwrapAngle } from '../../../math/scalars.js';
import { newVec3, UP } from '../../../math/vectors.js';
import { Gait } from '../../feet/gait.js';
import { restOf, type Aim, type Scene } from './aim.js';
import type { Assignment } from './aims.js';
import { BaseTasks } from './base-tasks.js';
import type { Bulk } from './bulk.js';
import { lengthOf } from './relative-limb.js';
import { WalkingLeg } from './walking-leg.js';

/** How a character that rules drive walks. The solver then moves only its legs. */
export interface Walk {
  readonly scale?: number;
  readonly turn: boolean;
}

const WEIGHTS = { place: 6, turn: 1.5 };
/** Feet that cannot keep up wring the body. As that goes through these radians, its weight rises until they slip instead. */
const [ASKEW, RIGHTING] = [[0.2, 0.6], 150] as const;
/** Seconds. A weight that changed at once would shake the body. */
const RIGHTING_TIME = 0.5;
/** Legs that turn badly are asked for no more than this many radians beyond what they have done. */
const MOST_LAG = 0.15;
/** The share of the performer's tilt that the body takes. */
const TILT = 0.35;
/** As shares of its height: the deepest crouch, how far straight legs sink to stride, and the bob of a step. */
const [LOWEST, STRIDING_SINK, BOB] = [0.5, 0.09, 0.035];
/** Legs whose tips rest through this range of their reach have little left to stride with. */
const STRETCHED = [0.8, 0.95];
/** The body leans away from a lifted foot by this share of that foot's place, and radians. */
const [SWAY, ROCK] = [0.1, 0.05];
/** Seconds over which that, and a tracker's noise, is smoothed. */
const EASING = 0.06;
/** The performer is jumping once both feet are this far up, in an adult's metres. A run's flight is less. */
const JUMP = 0.06;
/** A body that has fallen behind goes at most this many times as fast as its gait can. */
const CATCHING_UP = 2.2;

const turn = newQuat();
const [tilt, neutralTilt, lean, place, hips] = Array.from({ length: 5 }, () => newVec3());

/** Carries a character on legs that have a gait of their own. It crouches, leans and jumps with the performer. */
export class WalkingBase implements Aim {
  readonly terms: Term[];
  readonly legs: readonly WalkingLeg[];
  private readonly base: BaseTasks;
  private readonly gait: Gait;
  private readonly height: number;
  private readonly sink: number;
  /** Towards the feet that are down, in the body's frame; and how high it stands, as a share of `height`. */
  private readonly lean = newVec3();

  constructor(
    private readonly scene: Scene,
    private readonly bulk: Bulk,
    legs: readonly Assignment[],
    private readonly walk?: Walk,
  ) {
    const { anatomy, plan } = bulk;
    const { linkage, limbs } = anatomy;
    const frames = new Frames(linkage, anatomy.rest);
    frames.locate(hips, anatomy.hips);
    this.height = Math.max(0.05 * linkage.size, hips[2] - least(plan.soles.map(({ restHeight }) => restHeight)));
    const stances = legs.map(({ limb }) => level(minus(frames.locate(newVec3(), plan.soles[limb].origin), hips)));
    this.gait = new Gait(stances.length > 0 ? stances : [newVec3()], this.height, walk ?? { turn: true });
    this.legs = legs.map((leg, index) => new WalkingLeg(scene, bulk, leg, this.gait.feet[index], walk !== undefined));
    const stretch = ({ limb }: Assignment): number =>
      vec3.distance(restOf(anatomy, limbs[limb]).tip, limbs[limb].root) / lengthOf(scene, limbs[limb]);
    this.sink = STRIDING_SINK * smoothstep(STRETCHED[0], STRETCHED[1], most(legs.map(stretch)));
    this.base = new BaseTasks(anatomy, this.height, WEIGHTS);
    this.terms = [this.base.place, this.base.pelvis, ...this.legs.flatMap(({ terms }) => terms)];
  }

  aim(frames: Frames, isFirst: boolean): void {
    const { gait, base, height, legs, scene } = this;
    const { measures } = this.bulk;
    const { geometry, neutral, feet, step } = measures;
    const isFresh = isFirst || measures.isFresh;
    const upright = (geometry.hips[2] - feet.floor) / measures.legLength;
    const flight =
      (Math.max(0, Math.min(feet.left.lift, feet.right.lift, upright - 1) - JUMP) * height * measures.size) /
      measures.legLength;
    let raisedArm = 0;
    for (const leg of legs) if (leg.isArm) raisedArm = Math.max(raisedArm, leg.wish(0));
    for (const leg of legs) if (!leg.isArm) leg.wish(raisedArm);
    gait.update(measures, flight, isFresh);

    vec3.zero(lean);
    let twist = 0;
    for (const { arc, freedom, stance } of gait.feet) {
      vec3.scaleAndAdd(lean, lean, stance, -Math.max(arc, freedom));
      lean[2] += (BOB * arc) / gait.feet.length;
      twist += arc * Math.sign(stance[0] * stance[1]);
    }
    lean[2] += clamp(geometry.stature() / neutral.stature(), LOWEST, 1 - this.sink * gait.pace);
    const share = isFresh ? 1 : approachShare(step, EASING);
    vec3.lerp(this.lean, this.lean, lean, share);
    scene.sway = lerp(scene.sway, clamp(twist, -1, 1), share);

    vec3.set(tilt, (-ROCK * this.lean[1]) / height, (ROCK * this.lean[0]) / height, 0);
    if (!this.walk) {
      // The sine of the tilt, which unlike its angle is smooth all the way round.
      relativeRotation(turn, geometry.heading, geometry.chest);
      vec3.scaleAndAdd(tilt, tilt, turn, 2 * turn[3] * TILT);
      vec3.scaleAndAdd(
        tilt,
        tilt,
        toRotationVector(neutralTilt, relativeRotation(turn, neutral.heading, neutral.chest)),
        -TILT,
      );
    }
    const heading = quat.setAxisAngle(base.pelvis.target, UP, gait.yaw);
    vec3.scaleAndAdd(place, gait.place, vec3.transformQuat(place, this.lean, heading), SWAY);
    place[2] = this.lean[2] * height + flight;
    if (!isFresh) {
      // Planted legs can hold the body back. It must not leap when they let go.
      frames.locate(hips, this.bulk.anatomy.hips)[2] = place[2];
      const farthest = CATCHING_UP * gait.topSpeed * Math.max(step, 1 / 30);
      vec3.lerp(place, hips, place, Math.min(1, farthest / Math.sqrt(vec3.sqrDist(hips, place))));
    }
    quat.multiply(base.pelvis.target, heading, fromRotationVector(turn, tilt));
    base.turn(frames, isFresh);
    const askew = angleBetweenRotations(base.pelvis.target, frames.rotationOf(turn, this.bulk.anatomy.hips.frame));
    const weight = lerp(WEIGHTS.turn, RIGHTING, smoothstep(ASKEW[0], ASKEW[1], askew));
    base.pelvis.weight = isFresh ? WEIGHTS.turn : lerp(base.pelvis.weight, weight, approachShare(step, RIGHTING_TIME));
    base.moveTo(frames, place, isFresh);
    for (const leg of legs) leg.aim(frames, isFresh);
  }

  settle(frames: Frames): void {
    for (const leg of this.legs) leg.settle(frames);
    frames.rotationOf(turn, this.bulk.anatomy.hips.frame);
    const lag = unwrapAngle(this.gait.yaw - twistAngle(turn, UP));
    this.gait.yaw -= lag - clamp(lag, -MOST_LAG, MOST_LAG);
  }
}
