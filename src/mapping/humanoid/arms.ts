import { vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { JOINT } from '../../body/joints.js';
import { smoothstep } from '../../math/scalars.js';
import { angleBetween, newVec3, UP } from '../../math/vectors.js';
import type { Measures } from '../../tracking/measures.js';
import type { ContactGroup } from '../solids/contact.js';
import { HandGoals } from '../solids/hand-goals.js';
import type { PlacedSolid } from '../solids/placed.js';
import type { Limb } from './limb.js';
import { LimbPair } from './limb-pair.js';

/** How firmly a touching hand is drawn to its place, against 1 for the performer's directions. */
const FIRMNESS = 60;
const PALM_FIRMNESS = 3;
/** A palm that faces further away than this, in radians, is left so: the back of the hand touches. */
const [FACING_AWAY, BACK_TOUCHES] = [2.1, 2.9];
/** A first frame settles in this many steps of this many seconds. */
const [SETTLING_STEPS, SETTLING_STEP] = [24, 0.03];

const [back, wanted, place] = Array.from({ length: 3 }, () => newVec3());

/** Keeps a humanoid's arms out of its body, each other and the floor, and puts its hands where the performer's touch. */
export class Arms {
  readonly goals: HandGoals | undefined;
  private readonly pair: LimbPair;

  constructor(
    private readonly limbs: readonly Limb[],
    placed: readonly PlacedSolid[],
    groups: readonly ContactGroup[],
    private readonly measures: Measures,
    size: number,
  ) {
    this.pair = new LimbPair(limbs, groups, size);
    const hands = limbs.flatMap(({ solids }) => solids.findLast(({ solid }) => solid.part === 'arm') ?? []);
    if (hands.length === 2) this.goals = new HandGoals(hands, placed, [2, 3], size);
  }

  /** The limbs' turns are the performer's, and their shoulders and all other Solids are in place. */
  solve(chest: ReadonlyQuat, isFresh: boolean): void {
    const { limbs, pair, goals } = this;
    for (let side = 0; side < 2; side++) {
      const limb = limbs[side];
      limb.keep();
      if (!goals) continue;
      const goal = goals.hands[side];
      limb.place();
      vec3.copy(goal.shoulder, limb.joints[0]);
      vec3.copy(goal.free, goal.hand.centre);
      goal.reach = limb.bones.upper + Math.sqrt(vec3.sqrDist(limb.joints[1], goal.free));
    }
    if (!isFresh) return this.step(chest, this.measures.step);
    pair.reset();
    for (let step = 0; step < SETTLING_STEPS; step++) this.step(chest, SETTLING_STEP);
  }

  private step(chest: ReadonlyQuat, step: number): void {
    const { limbs, pair, goals } = this;
    for (const limb of limbs) limb.restore();
    pair.begin(chest, step);
    goals?.update(this.measures, chest);
    for (let side = 0; side < 2; side++) {
      const goal = goals?.hands[side];
      if (goal && goal.weight > 0) {
        pair.draw(side, goal.hand, goal.withinReach(place), FIRMNESS * goal.weight ** 2);
      }
      if (goal) this.turnPalm(side, goal.normal);
    }
    pair.solve(chest, step);
  }

  /** A source that does not turn the hand leaves that to the surface. So does the floor, which bears weight. */
  private turnPalm(side: number, normal: ReadonlyVec3): void {
    const { body, touches } = this.measures;
    const isGiven = body.joints[side === 0 ? JOINT.left_wrist : JOINT.right_wrist].hasRotation;
    const share = Math.sqrt(vec3.sqrLen(normal)) * (isGiven ? touches.hands[side].floor.weight : 1);
    if (share === 0) return;
    const angle = angleBetween(vec3.transformQuat(back, UP, this.limbs[side].turns[2]), normal);
    vec3.normalize(wanted, vec3.cross(wanted, back, normal));
    this.pair.turnHand(
      side,
      vec3.scale(wanted, wanted, angle),
      PALM_FIRMNESS * share * (1 - smoothstep(FACING_AWAY, BACK_TOUCHES, angle)),
    );
  }
}
