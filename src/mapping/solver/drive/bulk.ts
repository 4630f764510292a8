import { ContactBarrier } from '../../../ik/barriers.js';
import type { Frames } from '../../../ik/frames.js';
import { WORLD } from '../../../ik/linkage.js';
import { newQuat } from '../../../math/rotations.js';
import { newVec3 } from '../../../math/vectors.js';
import type { Anatomy, Limb } from '../../../recognise/creature/anatomy.js';
import type { Measures } from '../../../tracking/measures.js';
import { ContactGroup, FloorContact } from '../../solids/contact.js';
import { PlacedSolid } from '../../solids/placed.js';
import type { BulkPlan } from '../bulk-plan.js';

/** Shares of the character's size: a contact counts from this gap; and a sole may sink this far, as it does flat. */
const [MARGIN, SOLE_GIVE] = [0.03, 0.002];
/** Against 1 for a segment's direction. */
const [FLOOR_WEIGHT, CONTACT_WEIGHT] = [4000, 4000];

const joint = newVec3();
const turn = newQuat();

/** A character's Solids where the solver has them, with the barriers that keep them apart and above the floor. */
export class Bulk {
  readonly placed: readonly PlacedSolid[];
  readonly barriers: readonly ContactBarrier[];
  /** The limbs that may pass through the rest, for now. */
  readonly escaping = new Set<Limb>();
  private readonly groups: readonly { group: ContactGroup; barriers: readonly ContactBarrier[] }[];
  private readonly margin: number;

  constructor(
    readonly anatomy: Anatomy,
    readonly plan: BulkPlan,
    readonly measures: Measures,
  ) {
    const { linkage, base } = anatomy;
    const { solids, pairs, joints, isSolid } = plan;
    const margin = (this.margin = MARGIN * linkage.size);
    this.placed = solids.map((solid) => new PlacedSolid(solid));
    this.groups = pairs.map((pair) => {
      const group = new ContactGroup(pair, this.placed);
      const frames = [joints[pair.mover].frame, joints[pair.obstacle].frame] as const;
      return {
        group,
        barriers: group.contacts.map((each) => new ContactBarrier(linkage, each, frames, margin, CONTACT_WEIGHT)),
      };
    });
    const onFloor = this.placed.flatMap((placed, index) => {
      if (base !== 'free' || !(isSolid || placed.solid.part === 'leg')) return [];
      const contact = new FloorContact(placed, -SOLE_GIVE * linkage.size);
      return new ContactBarrier(linkage, contact, [joints[index].frame, WORLD], margin, FLOOR_WEIGHT);
    });
    this.barriers = [...onFloor, ...this.groups.flatMap(({ barriers }) => barriers)];
  }

  place(frames: Frames): void {
    const { placed } = this;
    const { joints } = this.plan;
    for (let index = 0; index < placed.length; index++)
      placed[index].place(frames.locate(joint, joints[index]), frames.rotationOf(turn, joints[index].frame));
  }

  /** Before each of the solver's steps: places the Solids, and leaves out the barriers of those that are far apart. */
  prepare(frames: Frames): void {
    const { escaping, anatomy } = this;
    this.place(frames);
    for (const { group, barriers } of this.groups) {
      const isExcused =
        escaping.size > 0 && [group.mover, group.obstacle].some(({ solid }) => escaping.has(anatomy.limbs[solid.limb]));
      const weight = !isExcused && group.isWithin(this.margin) ? CONTACT_WEIGHT : 0;
      if (barriers[0].weight !== weight) for (const barrier of barriers) barrier.weight = weight;
    }
  }

  /** The lowest point of the trunk, head and thighs, or `bound` if that is lower. */
  lowestOfBody(bound: number): number {
    for (const placed of this.placed) {
      const { part, segment } = placed.solid;
      if (part !== 'arm' && segment === 0) bound = placed.lowest(bound);
    }
    return bound;
  }
}
