// Which of a humanoid's surface is flesh, and which part of it. Points are in the world, in T-pose.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { JOINT, JOINT_NAMES, MAIN_JOINT_COUNT } from '../../body/joints.js';
import { least } from '../../math/lists.js';
import type { Humanoid } from '../../recognise/humanoid/humanoid.js';
import { legLengthOf } from '../../recognise/humanoid/stance.js';
import type { Tree } from '../../recognise/humanoid/tree.js';
import type { Patch } from '../../rig/character.js';
import type { WorldPose } from '../../rig/kinematics.js';
import { fleshOf, type Sample } from '../solids/flesh.js';
import { inWorld, type Cloud } from '../solids/plan.js';
import type { Role } from '../solids/solid.js';
import type { BonePlan } from './bone-plans.js';

/** As a share of the leg: how far flesh may lie below its bone. What hangs further is a cape, a skirt or hair. */
const OVERHANG = 0.2;

export class Surfaces {
  /** By driven bone's node: what it carries. */
  private readonly carried = new Map<number, Patch[]>();
  private readonly isSkinned: boolean;

  constructor(
    private readonly tree: Tree,
    private readonly humanoid: Humanoid,
    private readonly pose: WorldPose,
    private readonly driven: readonly BonePlan[],
    patches: readonly Patch[],
  ) {
    this.isSkinned = patches.some(({ isSkinned }) => isSkinned);
    const isDriven = new Set(driven.map(({ node }) => node));
    const skinned = new Set(patches.flatMap(({ node, isSkinned }) => (isSkinned ? [node] : [])));
    for (const patch of patches) {
      const path = tree.path(-1, patch.node);
      const carrier = path.findLast((node) => isDriven.has(node));
      if (carrier === undefined) continue;
      // Chains that nothing drives are hair, tails and skirts, which would give way. A lone bone is a jaw or a muscle.
      const loose = path.slice(path.indexOf(carrier) + 1).filter((node) => skinned.has(node));
      const below = loose.length > 0 ? tree.below(loose[0]) : [];
      const isChain = below.some((node) => skinned.has(node)) && !below.some((node) => isDriven.has(node));
      const isInHand = humanoid.limbs.arm.some(([, , hand]) => tree.fork(hand, carrier) === hand);
      if (!isChain || isInHand) this.carried.set(carrier, [...(this.carried.get(carrier) ?? []), patch]);
    }
  }

  outermostOf(node: number): ReadonlyVec3[] {
    return (this.carried.get(node) ?? []).flatMap((patch) => inWorld(patch.hull, patch.node, this.pose));
  }

  /** One for the head, each of three stretches of the trunk, each segment of a limb, and what each hand holds. */
  clouds(): Cloud[] {
    const { pose } = this;
    const groups = new Map<string, Role & { node: number; samples: Sample[] }>();
    for (const bone of this.driven) {
      const [node, role] = this.placeOf(bone);
      const hem = this.hemOf(bone, role);
      const add = (own: Role, samples: Sample[]): void => {
        const key = `${node} ${own.part}`;
        const group = groups.get(key) ?? { ...own, node, samples: [] };
        groups.set(key, { ...group, samples: group.samples.concat(samples.filter(({ point }) => point[2] >= hem)) });
      };
      // A character with no mesh has only its joints.
      if (this.carried.size === 0) add(role, [{ point: pose.positions[bone.node], area: 0 }]);
      for (const patch of this.carried.get(bone.node) ?? []) {
        const isProp = role.part === 'arm' && role.segment === 2 && this.isSkinned && !patch.isSkinned;
        const area = patch.sampleArea * vec3.sqrLen(pose.scales[patch.node]);
        add(isProp ? { ...role, part: 'prop' } : role, [
          ...inWorld(patch.samples ?? [], patch.node, pose).map((point) => ({ point, area })),
          ...inWorld(patch.hull, patch.node, pose).map((point) => ({ point, area: 0 })),
        ]);
      }
    }
    return [...groups.values()].map(({ samples, ...cloud }) => ({
      ...cloud,
      points: cloud.part === 'prop' || cloud.segment === 2 ? samples.map(({ point }) => point) : fleshOf(samples),
    }));
  }

  /** The node whose Solid holds a bone's flesh, and that Solid's role. */
  private placeOf({ node, from }: BonePlan): [number, Role] {
    const { tree, driven, humanoid } = this;
    const { arm, leg } = humanoid.limbs;
    for (const [limb, joints] of [...arm, ...leg].entries()) {
      // A twist bone may hang beside its segment's own, so it goes by the joint that drives it.
      const named =
        from < MAIN_JOINT_COUNT ? /shoulder|hip|(elbow|knee)|(wrist|ankle|toe)/.exec(JOINT_NAMES[from]) : undefined;
      const isOwn =
        named &&
        JOINT_NAMES[from].startsWith('left') === (limb % 2 === 0) &&
        /shoulder|elbow|wrist/.test(named[0]) === limb < 2;
      if (!isOwn && !tree.isBelow(node, joints[2])) continue;
      const segment = !named || named[2] ? 2 : named[1] ? 1 : 0;
      return [joints[segment], { part: limb < 2 ? 'arm' : 'leg', limb, segment }];
    }
    const bone = (joint: number): number =>
      (driven.find((each) => each.from === joint && each.share === 0) ?? driven[0]).node;
    const isHead = from === JOINT.head || (from >= MAIN_JOINT_COUNT && tree.isBelow(node, bone(JOINT.head)));
    if (isHead) return [bone(JOINT.head), { part: 'head', limb: -1, segment: 0 }];
    const carrier =
      from === JOINT.neck ? humanoid.bones.neck : /collar/.test(JOINT_NAMES[from]) ? bone(JOINT.chest) : node;
    const stretches = [driven[0].node, bone(JOINT.torso), bone(JOINT.chest), humanoid.bones.neck ?? node];
    const isDriven = (each: number): boolean => driven.some((other) => other.node === each);
    const own = stretches.filter(isDriven).findLast((each) => each === carrier || tree.isBelow(carrier ?? node, each));
    return [own ?? driven[0].node, { part: 'trunk', limb: -1, segment: 0 }];
  }

  private hemOf({ node }: BonePlan, { part, limb, segment }: Role): number {
    const { positions } = this.pose;
    const { limbs } = this.humanoid;
    if (part === 'arm' || segment === 2) return -Infinity;
    const ends =
      part === 'leg'
        ? [limbs.leg[limb - 2][segment + 1]]
        : [node, ...(node === this.driven[0].node ? [limbs.leg[0][0]] : [])];
    return least(ends.map((end) => positions[end][2])) - OVERHANG * legLengthOf(positions, limbs);
  }
}
