import { quat, type ReadonlyQuat } from 'gl-matrix';
import { JOINT, SIDES } from '../../body/joints.js';
import { backHeights, bodyNodes } from '../../recognise/humanoid/body-nodes.js';
import type { Humanoid } from '../../recognise/humanoid/humanoid.js';
import { limbBones } from '../../recognise/humanoid/limb.js';
import type { Tree } from '../../recognise/humanoid/tree.js';
import { newQuat, relativeRotation } from '../../math/rotations.js';
import { clamp } from '../../math/scalars.js';
import type { HumanBone } from '../../rig/human-bones.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { NodeKind } from '../../rig/rig.js';

/** Where a bone's turn, its change in world rotation from T-pose, comes from. */
interface Source {
  /** Joints of the Body. The turn lies `share` of the way from one's to the other's. */
  readonly from: number;
  readonly to: number;
  readonly share: number;
  /** For a bone along a limb: how much it takes of the twist between the two ends of its segment. */
  readonly twist?: number;
}

/** The bone's local rotation is before · (the parent's turn)⁻¹ · its turn · after. */
export interface BonePlan extends Source {
  readonly node: number;
  /** The index of the nearest driven bone above it, or −1. */
  readonly parent: number;
  readonly before: ReadonlyQuat;
  readonly after: ReadonlyQuat;
}

/** A forearm with no twist bones takes this much of the hand's roll, so that neither elbow nor wrist takes it all. */
const FOREARM_SHARE = 0.5;

const copying = (joint: number, twist?: number): Source => ({ from: joint, to: joint, share: 0, twist });

/** Spreads the pelvis, torso and chest over the back by height, and the neck and head over the neck by count. */
function spreadSpine(
  sources: Map<number, Source>,
  humanoid: Humanoid,
  heights: readonly number[],
  torso: number,
): void {
  const { spine, bones } = humanoid;
  const [middle, top] = [spine.indexOf(torso), heights.length - 1];
  const between = (value: number, low: number, high: number): number => clamp((value - low) / (high - low) || 0, 0, 1);
  spine.slice(0, top).forEach((node, index) => {
    if (index < middle)
      sources.set(node, { from: JOINT.pelvis, to: JOINT.torso, share: between(heights[index], 0, heights[middle]) });
    if (index > middle)
      sources.set(node, {
        from: JOINT.torso,
        to: JOINT.chest,
        share: between(heights[index], heights[middle], heights[top]),
      });
  });
  const neck = bones.neck === undefined ? -1 : spine.indexOf(bones.neck);
  if (neck <= top) return;
  spine.slice(neck, -1).forEach((node, index, nodes) => {
    sources.set(node, { from: JOINT.neck, to: JOINT.head, share: index / nodes.length });
  });
}

function shareTwist(sources: Map<number, Source>, tree: Tree, { limbs, twistBones }: Humanoid): void {
  for (const kind of ['arm', 'leg'] as const) {
    limbs[kind].forEach((limb, side) => {
      for (const at of [0, 1]) {
        const joint = JOINT[`${SIDES[side]}_${kind === 'arm' ? 'shoulder' : 'hip'}`] + at;
        const helpers = twistBones.filter(({ of }) => of === limbBones(SIDES[side], kind)[at]);
        for (const { node, share } of helpers) sources.set(node, copying(joint, share));
        // An upper arm or thigh must bring all of its twist to the elbow or knee, unless a bone after it does.
        const isRelieved = helpers.some(({ node }) => at === 1 || tree.isBelow(limb[1], node));
        if (isRelieved) sources.set(limb[at], copying(joint, 0));
        else if (kind === 'arm' && at === 1) sources.set(limb[at], copying(joint, FOREARM_SHARE));
      }
    });
  }
}

/** How each bone that moves gets its local rotation, parents first. */
export function planBones(tree: Tree, humanoid: Humanoid, resting: ReadonlySet<HumanBone>): BonePlan[] {
  const { rig, rest } = tree;
  const { positions, rotations } = forwardKinematics(createWorldPose(rig), rig, humanoid.tPose);
  const nodes = bodyNodes(humanoid, positions);
  const sources = new Map(nodes.flatMap((node, joint) => (node < 0 ? [] : [[node, copying(joint)]])));
  spreadSpine(sources, humanoid, backHeights(humanoid, positions), nodes[JOINT.torso]);
  shareTwist(sources, tree, humanoid);
  for (const bone of resting) sources.delete(humanoid.bones[bone] ?? -1);
  for (const { node, of } of humanoid.twistBones) if (resting.has(of)) sources.delete(node);

  const driven = [...sources].filter(([node]) => rig.kinds[node] === NodeKind.free).sort(([a], [b]) => a - b);
  const order = driven.map(([node]) => node);
  const inTPose = (node: number): quat => relativeRotation(newQuat(), humanoid.stance, rotations[node]);
  return driven.map(([node, { from, to, share, twist }]) => {
    const parent = rig.parents[node];
    const above = tree.path(-1, parent).findLast((step) => order.includes(step));
    // The nodes in between keep their rest rotations.
    const frame = quat.copy(newQuat(), parent < 0 ? rig.basis.rotation : rest.rotations[parent]);
    if (above !== undefined)
      quat.multiply(frame, inTPose(above), relativeRotation(frame, rest.rotations[above], frame));
    const before = quat.normalize(frame, quat.conjugate(frame, frame));
    const after = inTPose(node);
    return {
      node,
      from,
      to,
      share,
      twist,
      parent: order.indexOf(above ?? -1),
      before,
      after: quat.normalize(after, after),
    };
  });
}
