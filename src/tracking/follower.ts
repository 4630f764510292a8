import { vec3 } from 'gl-matrix';
import type { Body, Frame } from '../body/body.js';
import { GhostDetector } from './ghost.js';
import { MAIN_JOINT_COUNT } from '../body/joints.js';
import { NITE } from '../body/layouts.js';
import { isPresent, isUsable } from './sanitise.js';
import { LIMITS } from '../limits.js';
import { newVec3 } from '../math/vectors.js';

/** Seconds for which a performer who has vanished keeps control against a newcomer, and against a bystander. */
const KEPT_FROM_NEWCOMER = 0.5;
const KEPT_FROM_BYSTANDER = 3;
/** A newcomer within this many metres of where a performer vanished is that performer, under a new id. */
const SAME_PLACE = 0.5;
/** Bounds the memory that a tracker takes when it gives new ids in every frame. */
const MOST_KNOWN = 4 * LIMITS.bodiesPerFrame;

export interface FollowerOptions {
  readonly slots: number;
  /** Only the body with this id is followed. */
  readonly only?: string;
  /** Ghosts are followed like anyone, and a newcomer takes over at once. */
  readonly raw: boolean;
  readonly leastConfidence: number;
}

interface Slot {
  id: string | undefined;
  seenAt: number;
  readonly place: vec3;
}

interface Acquaintance {
  firstSeenAt: number;
  seenAt: number;
  readonly ghost: GhostDetector;
}

const centre = newVec3();

function centreOf(out: vec3, { joints }: Body): vec3 {
  let count = 0;
  vec3.zero(out);
  for (let index = 0; index < MAIN_JOINT_COUNT; index++) {
    if (isUsable(joints[index], 0)) vec3.lerp(out, out, joints[index].position, 1 / ++count);
  }
  return out;
}

/** Decides which of a frame's bodies drives which copy of the character. */
export class Follower {
  private readonly slots: Slot[];
  private readonly known = new Map<string, Acquaintance>();
  private readonly assigned: (Body | undefined)[];
  private readonly unassigned: Body[] = [];

  constructor(private readonly options: FollowerOptions) {
    this.slots = Array.from({ length: options.slots }, () => ({ id: undefined, seenAt: -Infinity, place: newVec3() }));
    this.assigned = this.slots.map(() => undefined);
  }

  /** For each slot its body in this frame, if it has one. `now` is in seconds and never falls. */
  assign(frame: Frame, now: number): readonly (Body | undefined)[] {
    const { assigned, unassigned, slots } = this;
    assigned.fill(undefined);
    unassigned.length = 0;
    for (const body of frame.bodies) {
      if (!this.isPerformer(body, frame, now)) continue;
      const index = slots.findIndex((slot) => slot.id === body.id);
      if (index < 0) unassigned.push(body);
      else assigned[index] ??= body;
    }
    for (const body of unassigned) {
      const index = slots.some((slot) => slot.id === body.id) ? -1 : this.freeSlotFor(body, now);
      if (index < 0) continue;
      slots[index].id = body.id;
      assigned[index] = body;
    }
    assigned.forEach((body, index) => {
      if (!body) return;
      slots[index].seenAt = now;
      centreOf(slots[index].place, body);
    });
    for (const [id, { seenAt }] of this.known) {
      const isSpare = this.known.size > MOST_KNOWN && !slots.some((slot) => slot.id === id);
      if (isSpare || now - seenAt > KEPT_FROM_BYSTANDER) this.known.delete(id);
    }
    return assigned;
  }

  /** After a seek: those who had control keep it if they are there, and otherwise anyone may take it. */
  reset(): void {
    this.known.clear();
    for (const slot of this.slots) slot.seenAt = -Infinity;
  }

  private isPerformer(body: Body, frame: Frame, now: number): boolean {
    const { only, raw, leastConfidence } = this.options;
    if ((only !== undefined && body.id !== only) || !isPresent(body, leastConfidence)) return false;
    let known = this.known.get(body.id);
    if (!known) this.known.set(body.id, (known = { firstSeenAt: now, seenAt: now, ghost: new GhostDetector() }));
    known.seenAt = now;
    return raw || frame.tracker !== NITE.name || !known.ghost.isGhost(body, now);
  }

  /** The nearest slot that its performer has given up, or else one that was never used; −1 if there is none. */
  private freeSlotFor(body: Body, now: number): number {
    const firstSeenAt = this.known.get(body.id)?.firstSeenAt ?? now;
    let [best, least] = [-1, Infinity];
    this.slots.forEach((slot, index) => {
      if (this.assigned[index]) return;
      const distance = slot.id === undefined ? Number.MAX_VALUE : vec3.distance(centreOf(centre, body), slot.place);
      const isNewcomer = firstSeenAt > slot.seenAt;
      const kept = !isNewcomer
        ? KEPT_FROM_BYSTANDER
        : this.options.raw || distance < SAME_PLACE
          ? 0
          : KEPT_FROM_NEWCOMER;
      if (now - slot.seenAt >= kept && distance < least) [best, least] = [index, distance];
    });
    return best;
  }
}
