import { quat, vec3, type ReadonlyQuat } from 'gl-matrix';
import { newQuat } from '../../math/rotations.js';
import { lerp, smoothstep } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Measures } from '../../tracking/measures.js';
import { REGIONS, type Nearness } from '../../tracking/touches.js';
import type { PlacedSolid } from './placed.js';

/** A touching hand aims this far inside, in an adult's metres, so that the surface and not a guess stops it. */
const PRESS = 0.012;
/** Of two surfaces, one that is nearer by this many of an adult's metres has much more say. */
const SHARPNESS = 0.015;
/** Hands meet no further from the shoulders than this share of their reach. */
const FURTHEST_MEETING = 0.95;

const [from, way, target, side, middle] = Array.from({ length: 5 }, () => newVec3());

/** One of a character's regions that a hand can rest on: its Solids, and the line through it. */
class Region {
  readonly from = newVec3();
  readonly to = newVec3();

  constructor(readonly solids: readonly PlacedSolid[]) {}
}

class HandGoal {
  /** The mapper sets these: the shoulder, the middle of the hand by the performer's directions, and the most between. */
  readonly shoulder = newVec3();
  readonly free = newVec3();
  reach = 0;
  /** Where the middle of the hand should be, and how much that counts, from 0 to 1. */
  readonly place = newVec3();
  weight = 0;
  /** Out of what it touches, and as long as the touch is close. */
  readonly normal = newVec3();

  constructor(readonly hand: PlacedSolid) {}

  /** The place, faded by its weight. One that is out of reach gives the nearest that the arm goes to. */
  withinReach(out: vec3): vec3 {
    const distance = Math.sqrt(vec3.sqrDist(this.place, this.shoulder));
    vec3.lerp(out, this.shoulder, this.place, Math.min(1, this.reach / distance));
    return vec3.lerp(out, this.free, out, this.weight);
  }
}

/**
 * Carries the performer's touches over to a character. A ray from inside the character's part, the way that the
 * performer's hand lies from theirs, finds the matching place on its surface.
 */
export class HandGoals {
  readonly hands: readonly HandGoal[];
  /** In the order of REGIONS. The mapper places the lines of all but the head. */
  readonly regions: readonly Region[];
  private readonly chest = newQuat();

  /** `size` is the character's against an adult. `thighs` are the limbs of the left and right leg. */
  constructor(
    hands: readonly PlacedSolid[],
    placed: readonly PlacedSolid[],
    thighs: readonly number[],
    private readonly size: number,
  ) {
    this.hands = hands.map((hand) => new HandGoal(hand));
    this.regions = REGIONS.map((name, index) => {
      const isIn = ({ solid }: PlacedSolid): boolean =>
        index < 2
          ? solid.part === name
          : solid.part === 'leg' && solid.limb === thighs[index - 2] && solid.segment === 0;
      return new Region(placed.filter(isIn));
    });
  }

  update({ touches }: Measures, chest: ReadonlyQuat): void {
    const { hands, size } = this;
    quat.copy(this.chest, chest);
    const head = this.regions[1];
    if (head.solids.length > 0) vec3.copy(head.from, vec3.copy(head.to, head.solids[0].centre));
    for (let index = 0; index < 2; index++) {
      const goal = hands[index];
      const { regions, floor } = touches.hands[index];
      let total = 0;
      goal.weight = 0;
      vec3.copy(goal.place, goal.free);
      vec3.zero(goal.normal);
      for (let at = 0; at < regions.length; at++) {
        const near = regions[at];
        if (near.weight === 0 || !this.findSurface(goal, this.regions[at], near)) continue;
        const say = near.weight / (SHARPNESS + near.gap) ** 2;
        this.take(goal, near, say / (total += say));
      }
      if (floor.weight === 0) continue;
      vec3.copy(way, UP);
      vec3.set(target, goal.place[0], goal.place[1], this.standOff(goal, floor));
      const say = floor.weight / (SHARPNESS + floor.gap) ** 2;
      this.take(goal, floor, say / (total + say));
    }
    if (touches.together.weight > 0) this.bringTogether(touches.together, size);
  }

  /** Leaves the place for the hand in `target`, and the way out in `way`. */
  private findSurface(goal: HandGoal, region: Region, near: Nearness): boolean {
    vec3.lerp(from, region.from, region.to, near.along);
    vec3.transformQuat(side, near.direction, this.chest);
    let furthest = 0;
    let outermost: PlacedSolid | undefined;
    for (const solid of region.solids) {
      const exit = solid.exit(from, side);
      if (exit > furthest) [furthest, outermost] = [exit, solid];
    }
    if (!outermost) return false;
    outermost.distance(way, vec3.scaleAndAdd(target, from, side, furthest));
    outermost.toWorld(way, way);
    vec3.scaleAndAdd(target, target, way, this.standOff(goal, near));
    return true;
  }

  /** How far the middle of a hand lies along `way` from a surface. */
  private standOff({ hand }: HandGoal, { gap }: Nearness): number {
    return hand.reach(side, vec3.negate(side, way)) + (gap - PRESS) * this.size;
  }

  private take(goal: HandGoal, { weight, gap }: Nearness, share: number): void {
    vec3.lerp(goal.place, goal.place, target, share);
    vec3.lerp(goal.normal, goal.normal, vec3.scale(way, way, weight * (1 - smoothstep(0, 4 * SHARPNESS, gap))), share);
    goal.weight = Math.max(goal.weight, weight);
  }

  private bringTogether(near: Nearness, size: number): void {
    const [left, right] = this.hands;
    // Hands that lie side by side on the body belong to the body.
    const onBody = Math.min(left.weight, right.weight);
    const share = near.weight * (1 - onBody * smoothstep(0, 2 * SHARPNESS, near.gap));
    for (const goal of this.hands) vec3.lerp(goal.place, goal.free, goal.place, goal.weight);
    vec3.lerp(middle, left.place, right.place, 0.5);
    // Short arms on broad shoulders meet nearer the body.
    vec3.lerp(from, left.shoulder, right.shoulder, 0.5);
    const room = (FURTHEST_MEETING * left.reach) ** 2 - vec3.sqrDist(from, left.shoulder);
    vec3.lerp(middle, from, middle, Math.min(1, Math.sqrt(Math.max(0, room) / (vec3.sqrDist(from, middle) + 1e-12))));
    vec3.transformQuat(way, near.direction, this.chest);
    for (const goal of this.hands) {
      vec3.scaleAndAdd(target, middle, way, this.standOff(goal, near) - 0.5 * near.gap * size);
      const weight = lerp(goal.weight, 1, share);
      vec3.lerp(goal.place, goal.place, target, share / (weight + 1e-12));
      vec3.lerp(goal.normal, goal.normal, way, share * (1 - smoothstep(0, 4 * SHARPNESS, near.gap)) * (1 - onBody));
      goal.weight = weight;
      vec3.negate(way, way);
    }
  }
}
