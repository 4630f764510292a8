import { quat, vec3, type ReadonlyQuat } from 'gl-matrix';
import { JOINT, JOINT_NAMES, MAIN_JOINT_COUNT } from '../../body/joints.js';
import { readQuat, writeQuat, writeVec3 } from '../../math/flat.js';
import { IDENTITY, newQuat, relativeRotation } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Measures } from '../../tracking/measures.js';
import { lookedSize } from '../feet/stride.js';
import type { Mapper } from '../mapper.js';
import { ContactGroup } from '../solids/contact.js';
import { PlacedSolid } from '../solids/placed.js';
import { Arms } from './arms.js';
import { writeLocal } from './bone-plans.js';
import { Legs } from './legs.js';
import { Limb } from './limb.js';
import { aimLimbs, LIMB_ROOTS, LimbTwists } from './limb-turns.js';
import type { HumanoidPlan } from './plan.js';

/** For each of the Body's joints, the side of the hand that it is a finger of, or −1. */
const FINGER_SIDES = JOINT_NAMES.map((name) => (/_\d$/.test(name) ? Number(name.startsWith('right')) : -1));

/** How far relaxed fingers straighten on the body. A hand's Solid is flat, so curled ones would sink in. */
const OPENING = 0.7;

const place = newVec3();
const [relaxed, straight] = [newQuat(), newQuat()];

/**
 * Gives each bone of the character the turn, the change in world rotation from T-pose, of its part of the Body. The
 * legs are then planted, and the arms kept out of the body. It works with the middle of the hips over the origin.
 */
export class HumanoidMapper implements Mapper {
  /** By the Body's main joints, and by driven bone. */
  private readonly jointTurns = Array.from({ length: MAIN_JOINT_COUNT }, () => newQuat());
  private readonly boneTurns: readonly quat[];
  /** The driven bones of the trunk, head and collars, with where their joints are; and the other driven bones. */
  private readonly trunk: readonly number[];
  private readonly places: readonly vec3[];
  private readonly rest: readonly number[];
  private readonly trunkSolids: readonly { placed: PlacedSolid; bone: number }[];
  private readonly limbs: readonly Limb[];
  private readonly twists: LimbTwists;
  private readonly legs: Legs;
  private readonly arms: Arms | undefined;
  private started = false;

  constructor(
    private readonly rig: Rig,
    private readonly plan: HumanoidPlan,
    private readonly measures: Measures,
  ) {
    const { driven, build, body } = plan;
    const isTrunk = (bone: number): boolean =>
      driven[bone].from <= JOINT.head || LIMB_ROOTS.slice(0, 2).includes(driven[bone].from + 1);
    this.boneTurns = driven.map(() => newQuat());
    this.places = driven.map(() => newVec3());
    this.trunk = [...driven.keys()].filter(isTrunk);
    this.rest = [...driven.keys()].filter((bone) => !isTrunk(bone));
    this.twists = new LimbTwists([...new Set(driven.flatMap(({ from, twist }) => (twist === undefined ? [] : from)))]);

    const placed = body.solids.map((solid) => new PlacedSolid(solid));
    this.trunkSolids = placed
      .filter(({ solid }) => solid.limb < 0)
      .map((each) => ({ placed: each, bone: driven.findIndex(({ node }) => node === each.solid.node) }));
    this.limbs = build.limbs.map((bones, limb) => {
      const turns = this.jointTurns.slice(LIMB_ROOTS[limb], LIMB_ROOTS[limb] + 4);
      const own = placed.filter(({ solid }) => solid.limb === limb).sort((a, b) => a.solid.segment - b.solid.segment);
      return new Limb(bones, limb >= 2, turns, own);
    });
    const groups = body.pairs.map((pair) => new ContactGroup(pair, placed));
    const groupsOf = (part: string): ContactGroup[] => groups.filter(({ mover }) => mover.solid.part === part);
    this.legs = new Legs(plan, this.limbs.slice(2), groupsOf('leg'), measures);
    if (body.isSolid && build.limbs[0].isDriven && build.limbs[1].isDriven)
      this.arms = new Arms(this.limbs.slice(0, 2), placed, groupsOf('arm'), measures, lookedSize(build));
  }

  map(out: Pose): void {
    const { jointTurns, legs, arms, limbs } = this;
    const { body, isFirst } = this.measures;
    const isFresh = this.measures.isFresh || !this.started;
    this.started = true;
    for (let joint = 0; joint < MAIN_JOINT_COUNT; joint++) quat.copy(jointTurns[joint], body.joints[joint].rotation);
    aimLimbs(jointTurns, body);
    this.measures.findTouches();
    for (const bone of this.trunk) this.turnBone(out, bone);

    this.placeTrunk();
    let [bodyDepth, handDepth] = [0, 0];
    for (const { placed } of this.trunkSolids) bodyDepth = -placed.lowest(-bodyDepth);
    for (let side = 0; side < 2; side++) {
      if (this.measures.touches.hands[side].floor.weight === 0) continue;
      limbs[side].place();
      handDepth = Math.max(handDepth, legs.palmDepth - limbs[side].joints[2][2]);
    }
    legs.solve(jointTurns[JOINT.pelvis], bodyDepth, handDepth, isFresh);
    const { hips } = legs.stride;
    this.raise(hips[2]);
    if (arms) {
      this.placeRegions();
      arms.solve(jointTurns[JOINT.chest], isFresh);
    }

    if (isFirst) this.twists.reset();
    this.twists.measure(jointTurns);
    for (const bone of this.rest) this.turnBone(out, bone);
    const { origin, fromWorld, scale } = this.plan.build.top;
    vec3.transformQuat(place, vec3.subtract(place, this.places[0], origin), fromWorld);
    writeVec3(out.translations, this.plan.driven[0].node, vec3.divide(place, place, scale));
    vec3.set(out.rootPosition, hips[0], hips[1], 0);
  }

  private placeTrunk(): void {
    const { places, boneTurns, limbs } = this;
    const { driven, build } = this.plan;
    vec3.transformQuat(places[0], build.offsets[0], boneTurns[0]);
    for (const bone of this.trunk) {
      const { parent } = driven[bone];
      if (parent >= 0)
        vec3.add(places[bone], places[parent], vec3.transformQuat(place, build.offsets[bone], boneTurns[parent]));
    }
    for (const { placed, bone } of this.trunkSolids) placed.place(places[bone], boneTurns[bone]);
    for (let limb = 0; limb < 4; limb++) {
      const { parent, offset } = build.limbs[limb];
      vec3.add(limbs[limb].joints[0], places[parent], vec3.transformQuat(place, offset, boneTurns[parent]));
    }
  }

  private raise(height: number): void {
    this.places[0][2] += height;
    for (const { placed } of this.trunkSolids) placed.centre[2] += height;
    for (const { joints } of this.limbs) joints[0][2] += height;
  }

  private placeRegions(): void {
    const { limbs } = this;
    for (let side = 2; side < 4; side++) limbs[side].place();
    const regions = this.arms?.goals?.regions;
    if (!regions) return;
    vec3.lerp(regions[0].from, limbs[2].joints[0], limbs[3].joints[0], 0.5);
    vec3.lerp(regions[0].to, limbs[0].joints[0], limbs[1].joints[0], 0.5);
    for (let side = 2; side < 4; side++) {
      vec3.copy(regions[side].from, limbs[side].joints[0]);
      vec3.copy(regions[side].to, limbs[side].joints[1]);
    }
  }

  private turnBone({ rotations }: Pose, bone: number): void {
    const { jointTurns, boneTurns } = this;
    const plan = this.plan.driven[bone];
    const { node, parent, from, to, share, twist } = plan;
    const above: ReadonlyQuat = parent < 0 ? IDENTITY : boneTurns[parent];
    const turn = boneTurns[bone];
    if (from >= MAIN_JOINT_COUNT) {
      const { confidence, rotation } = this.measures.body.joints[from];
      if (confidence > 0) this.turnFinger(turn, from, rotation);
      else {
        // It stays at rest, but opens on the body, and lies straight on the floor.
        const side = FINGER_SIDES[from];
        const goal = side < 0 ? undefined : this.arms?.goals?.hands[side];
        const flat = goal ? Math.max(OPENING * goal.weight, this.measures.touches.hands[side].floor.weight) : 0;
        quat.copy(turn, above);
        if (flat > 0) writeLocal(rotations, plan, above, turn);
        readQuat(relaxed, this.rig.restRotations, node);
        if (flat > 0) quat.slerp(relaxed, relaxed, readQuat(straight, rotations, node), flat);
        return writeQuat(rotations, node, relaxed);
      }
    } else if (twist !== undefined) this.twists.share(turn, jointTurns[from], from, twist);
    else if (share > 0) quat.slerp(turn, jointTurns[from], jointTurns[to], share);
    else quat.copy(turn, jointTurns[from]);
    writeLocal(rotations, plan, above, turn);
  }

  /** A finger goes with its hand, however that was turned, and lies straight under a hand that rests on the floor. */
  private turnFinger(out: quat, joint: number, rotation: ReadonlyQuat): void {
    const { body, touches } = this.measures;
    const side = FINGER_SIDES[joint];
    if (side < 0) return void quat.copy(out, rotation);
    const wrist = LIMB_ROOTS[side] + 2;
    relativeRotation(relaxed, body.joints[wrist].rotation, rotation);
    const { weight } = touches.hands[side].floor;
    if (weight > 0 && this.arms) quat.slerp(relaxed, relaxed, IDENTITY, weight);
    quat.multiply(out, this.jointTurns[wrist], relaxed);
  }
}
