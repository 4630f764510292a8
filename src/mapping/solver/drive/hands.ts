import { vec3 } from 'gl-matrix';
import type { Frames } from '../../../ik/frames.js';
import { pivotOf, type Point } from '../../../ik/linkage.js';
import { PointTask } from '../../../ik/tasks.js';
import { plus } from '../../../math/new-vectors.js';
import { newQuat } from '../../../math/rotations.js';
import { girdleOf } from '../../../recognise/creature/anatomy.js';
import { ADULT_LEG } from '../../../recognise/humanoid/units.js';
import { HandGoals } from '../../solids/hand-goals.js';
import type { Aim } from './aim.js';
import type { Bulk } from './bulk.js';
import { segmentLengths, type CopyingLimb } from './copy-limb.js';

/** How firmly a touching hand is drawn to its place, against 1 for a segment's direction. */
const TOUCH_WEIGHT = 25;

const chest = newQuat();

/** Draws the hands of a biped whose arms copy the performer's to where theirs touch. */
export class Hands implements Aim {
  readonly terms: readonly PointTask[];
  private readonly goals: HandGoals;
  private readonly girdle: Point;
  /** By side: the upper arm's length, and from the elbow to the middle of the hand. */
  private readonly lengths: readonly (readonly number[])[];

  /** Both lists are the left and the right. Each arm has a Solid. */
  constructor(
    private readonly bulk: Bulk,
    private readonly arms: readonly CopyingLimb[],
    private readonly legs: readonly CopyingLimb[],
  ) {
    const { anatomy, placed, plan } = bulk;
    const hands = arms.map(({ limb }) => plan.solids.findLastIndex((solid) => solid.limb === limb));
    const middles = hands.map((hand): Point => ({
      ...plan.joints[hand],
      at: plus(plan.joints[hand].at, plan.solids[hand].centre),
    }));
    this.lengths = arms.map(({ elbow }, side) => segmentLengths(anatomy.linkage, elbow, middles[side]));
    const [thigh, shin] = segmentLengths(anatomy.linkage, legs[0].elbow);
    this.goals = new HandGoals(
      hands.map((hand) => placed[hand]),
      placed,
      legs.map(({ limb }) => limb),
      (thigh + shin) / ADULT_LEG,
    );
    this.terms = middles.map(
      (middle, side) => new PointTask(anatomy.linkage, middle, this.lengths[side][0] + this.lengths[side][1], 0),
    );
    this.girdle = girdleOf(
      anatomy,
      arms.map(({ limb }) => anatomy.limbs[limb]),
    );
  }

  /** How low the performer's directions would put a hand. */
  lowestFree(frames: Frames): number {
    this.placeFree(frames);
    return Math.min(this.goals.hands[0].free[2], this.goals.hands[1].free[2]);
  }

  aim(frames: Frames): void {
    const { bulk, goals, legs, terms } = this;
    const { regions } = goals;
    if (!bulk.measures.touches.isAnyNear()) return void (terms[0].weight = terms[1].weight = 0);
    bulk.place(frames);
    this.placeFree(frames);
    frames.locate(regions[0].from, bulk.anatomy.hips);
    frames.locate(regions[0].to, this.girdle);
    for (let side = 0; side < 2; side++) {
      frames.locate(regions[2 + side].from, legs[side].elbow.shoulder);
      frames.locate(regions[2 + side].to, pivotOf(frames.linkage, legs[side].elbow.axis));
    }
    goals.update(bulk.measures, frames.rotationOf(chest, this.girdle.frame));
    for (let side = 0; side < 2; side++) {
      goals.hands[side].withinReach(terms[side].target);
      terms[side].weight = TOUCH_WEIGHT * goals.hands[side].weight ** 2;
    }
  }

  private placeFree(frames: Frames): void {
    for (let side = 0; side < 2; side++) {
      const goal = this.goals.hands[side];
      const { elbow, source } = this.arms[side];
      const [upper, lower] = this.lengths[side];
      frames.locate(goal.shoulder, elbow.shoulder);
      vec3.scaleAndAdd(goal.free, vec3.scaleAndAdd(goal.free, goal.shoulder, source.upper, upper), source.lower, lower);
      goal.reach = upper + lower;
    }
  }
}
