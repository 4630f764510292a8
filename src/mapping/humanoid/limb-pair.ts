import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { fromRotationVector, newQuat, unrotate } from '../../math/rotations.js';
import { approachShare } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { FloorContact, type ContactGroup } from '../solids/contact.js';
import type { PlacedSolid } from '../solids/placed.js';
import type { Limb } from './limb.js';

/** Seconds in which a limb that nothing holds goes back to the performer's directions. */
const RELAXING = 0.05;
/** Radians a second by which a correction may change. */
const FASTEST = 5;
/** A hand turns on its wrist this much more readily than a segment of the arm does, and by no more than this. */
const [WRIST_EASE, MOST_WRIST_TURN] = [1, 1.6];
/** How readily a limb swings as a whole, against one of its segments alone. */
const WHOLE_EASE = 1.5;
/** A contact counts from the gap that this speed closes in a frame, up to this gap. In an adult's metres. */
const [CLOSING, MARGIN] = [1, 0.03];
/** What is held stays this far above the floor, in an adult's metres. */
const PROP_CLEARANCE = 0.025;
const SWEEPS = 8;
const MOST_ROWS = 48;
/** For each of two limbs, a rotation vector for the whole, for each of its two segments, and for its hand. */
const [LIMB_WIDTH, WIDTH] = [12, 24];

const [lever, moment, point] = Array.from({ length: 3 }, () => newVec3());
const turn = newQuat();
const eases = new Float64Array(WIDTH);

/**
 * Keeps two arms, or two legs, out of things and on their goals, by the least turn of their segments. Each frame takes
 * one step of projected Gauss–Seidel from the last frame's correction, so a limb slides round an obstacle as the
 * performer's goes round theirs, and never tunnels to its other side.
 */
export class LimbPair {
  /** By limb: how readily it gives way. */
  readonly ease = [1, 1];
  /** By limb and segment: the correction, as a rotation vector in the frame that the limbs hang from. */
  private readonly corrections = [0, 1].map(() => [0, 1, 2].map(() => newVec3()));
  private readonly turned = [0, 1].map(() => [0, 1, 2].map(() => newVec3()));
  private readonly change = new Float64Array(WIDTH);
  /** A row asks that its Jacobian times the change be its goal, or for a contact at least that. */
  private readonly jacobians = new Float64Array(MOST_ROWS * WIDTH);
  private readonly rows = Array.from({ length: MOST_ROWS }, () => ({ goal: 0.5, give: 0.5, force: 0.5, inverse: 0.5 }));
  private readonly onFloor: readonly FloorContact[];
  private count = 0;
  private relaxed = 1;

  constructor(
    private readonly limbs: readonly Limb[],
    private readonly groups: readonly ContactGroup[],
    private readonly size: number,
  ) {
    this.onFloor = limbs.flatMap(({ solids, isLeg }) =>
      isLeg
        ? []
        : solids.map((placed) => new FloorContact(placed, placed.solid.part === 'prop' ? PROP_CLEARANCE * size : 0)),
    );
  }

  reset(): void {
    for (const own of this.corrections) for (const correction of own) vec3.zero(correction);
  }

  /** Puts the last correction on limbs that follow the performer's directions, ready for rows to be added. */
  begin(anchor: ReadonlyQuat, step: number): void {
    this.count = 0;
    this.relaxed = approachShare(step, RELAXING);
    for (let side = 0; side < 2; side++) {
      for (let segment = 0; segment < 3; segment++)
        vec3.transformQuat(this.turned[side][segment], this.corrections[side][segment], anchor);
      this.turn(side, this.turned[side]);
      this.limbs[side].place();
    }
  }

  /** Draws the middle of a hand to a place. `firmness` is against 1 for the performer's directions. */
  draw(side: number, hand: PlacedSolid, place: ReadonlyVec3, firmness: number): void {
    const { upper, lower } = this.limbs[side].bones;
    for (let axis = 0; axis < 3; axis++) {
      vec3.zero(point)[axis] = 1;
      const row = this.addRow(place[axis] - hand.centre[axis], (upper + lower) ** 2 / (this.relaxed * firmness + 1e-9));
      this.addLever(row, side, 1, hand.centre, point, 1);
    }
  }

  /** Turns a hand further by a rotation vector. `firmness` is against 1 for the performer's own turn. */
  turnHand(side: number, vector: ReadonlyVec3, firmness: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const row = this.addRow(this.size * vector[axis], this.size ** 2 / (this.relaxed * firmness + 1e-9));
      this.jacobians[row + side * LIMB_WIDTH + 6 + axis] = this.size;
    }
  }

  /** Adds the contacts, and turns the limbs. `step` bounds how far. */
  solve(anchor: ReadonlyQuat, step: number): void {
    const { change, turned, corrections } = this;
    this.addContacts(Math.min(MARGIN, CLOSING * step) * this.size);
    change.fill(0);
    for (let side = 0; side < 2; side++)
      for (let at = 0; at < 9; at++)
        change[side * LIMB_WIDTH + at] = -this.relaxed * turned[side][(at / 3) | 0][at % 3];
    this.sweep();

    for (let side = 0; side < 2; side++) {
      const steps = turned[side];
      let longest = 0;
      for (let segment = 0; segment < 3; segment++) {
        const [own, whole] = [side * LIMB_WIDTH + 3 * segment, side * LIMB_WIDTH + 9];
        for (let axis = 0; axis < 3; axis++)
          steps[segment][axis] = change[own + axis] + (segment < 2 ? change[whole + axis] : 0);
        longest = Math.max(longest, vec3.sqrLen(steps[segment]));
      }
      if (longest < 1e-14) continue;
      const share = Math.min(1, (FASTEST * step) / Math.sqrt(longest));
      for (let segment = 0; segment < 3; segment++) {
        const correction = corrections[side][segment];
        vec3.add(correction, correction, unrotate(lever, vec3.scale(steps[segment], steps[segment], share), anchor));
      }
      const wrist = corrections[side][2];
      if (vec3.sqrLen(wrist) > MOST_WRIST_TURN ** 2) vec3.scale(wrist, vec3.normalize(wrist, wrist), MOST_WRIST_TURN);
      this.limbs[side].restore();
      for (let segment = 0; segment < 3; segment++)
        vec3.transformQuat(steps[segment], corrections[side][segment], anchor);
      this.turn(side, steps);
    }
  }

  /** The hand goes with the forearm, and then turns by its own share. */
  private turn(side: number, vectors: readonly ReadonlyVec3[]): void {
    const { turns, isLeg } = this.limbs[side];
    if (vec3.sqrLen(vectors[0]) + vec3.sqrLen(vectors[1]) + vec3.sqrLen(vectors[2]) < 1e-14) return;
    quat.multiply(turns[0], fromRotationVector(turn, vectors[0]), turns[0]);
    quat.multiply(turns[1], fromRotationVector(turn, vectors[1]), turns[1]);
    if (isLeg) return;
    quat.multiply(turns[2], turn, turns[2]);
    quat.multiply(turns[2], fromRotationVector(turn, vectors[2]), turns[2]);
  }

  private addContacts(margin: number): void {
    for (const group of this.groups) {
      if (!group.isWithin(margin)) continue;
      const [mover, obstacle] = [group.mover.solid, group.obstacle.solid];
      for (const contact of group.contacts) {
        if (!contact.measure(margin)) continue;
        const row = this.addRow(-contact.gap, 0);
        this.addLever(row, mover.limb % 2, mover.segment, contact.point, contact.normal, 1);
        if (obstacle.part === mover.part)
          this.addLever(row, obstacle.limb % 2, obstacle.segment, contact.point, contact.normal, -1);
      }
    }
    // Where contacts disagree the last one wins, and nothing shows more than a hand in the floor.
    for (const contact of this.onFloor) {
      const { limb, segment } = contact.mover.solid;
      if (contact.measure(margin))
        this.addLever(this.addRow(-contact.gap, 0), limb % 2, segment, contact.point, contact.normal, 1);
    }
  }

  /** Returns where its Jacobian starts. The last row is reused when there are too many. */
  private addRow(goal: number, give: number): number {
    this.count = Math.min(MOST_ROWS, this.count + 1);
    const row = this.rows[this.count - 1];
    row.goal = goal;
    row.give = give;
    row.force = 0;
    this.jacobians.fill(0, (this.count - 1) * WIDTH, this.count * WIDTH);
    return (this.count - 1) * WIDTH;
  }

  /** How fast each turn moves a point of one segment along a direction. */
  private addLever(
    row: number,
    side: number,
    segment: number,
    at: ReadonlyVec3,
    along: ReadonlyVec3,
    sign: number,
  ): void {
    const { joints, isLeg } = this.limbs[side];
    const start = row + side * LIMB_WIDTH;
    for (let part = 0; part <= (isLeg ? Math.min(segment, 1) : segment); part++) {
      vec3.subtract(lever, part === 0 && segment > 0 ? joints[1] : at, joints[part]);
      vec3.cross(moment, lever, along);
      for (let axis = 0; axis < 3; axis++) {
        this.jacobians[start + 3 * part + axis] = sign * moment[axis];
        if (part < 2) this.jacobians[start + 9 + axis] += sign * moment[axis];
      }
    }
  }

  private sweep(): void {
    const { rows, jacobians, change, count } = this;
    if (count === 0) return;
    for (let at = 0; at < WIDTH; at++) {
      const part = ((at % LIMB_WIDTH) / 3) | 0;
      eases[at] = this.ease[(at / LIMB_WIDTH) | 0] * (part === 3 ? WHOLE_EASE : part === 2 ? WRIST_EASE : 1);
    }
    for (let index = 0; index < count; index++) {
      let response = 1e-6 * this.size ** 2 + rows[index].give;
      for (let at = 0; at < WIDTH; at++) response += eases[at] * jacobians[index * WIDTH + at] ** 2;
      rows[index].inverse = 1 / response;
    }
    for (let sweep = 0, isSettled = false; sweep < SWEEPS && !isSettled; sweep++) {
      isSettled = true;
      for (let index = 0; index < count; index++) {
        const row = rows[index];
        const start = index * WIDTH;
        let miss = row.goal - row.give * row.force;
        for (let at = 0; at < WIDTH; at++) miss -= jacobians[start + at] * change[at];
        // A contact only pushes.
        const push = Math.max(miss * row.inverse, row.give > 0 ? -Infinity : -row.force);
        if (push === 0) continue;
        isSettled &&= Math.abs(push) < 1e-5 * this.size * row.inverse;
        row.force += push;
        for (let at = 0; at < WIDTH; at++) change[at] += push * eases[at] * jacobians[start + at];
      }
    }
  }
}
