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

/** Writes a bone's local rotation, from its turn and that of the driven bone above it. */
export function writeLocal(
  rotations: Float64Array,
  { node, before, after }: BonePlan,
  above: ReadonlyQuat,
  turn: ReadonlyQuat,
): void {
  // before · above⁻¹ · turn · after, written out: this is the hottest line of retargeting.
  const px = above[3] * turn[0] - above[0] * turn[3] - above[1] * turn[2] + above[2] * turn[1];
  const py = above[3] * turn[1] - above[1] * turn[3] - above[2] * turn[0] + above[0] * turn[2];
  const pz = above[3] * turn[2] - above[2] * turn[3] - above[0] * turn[1] + above[1] * turn[0];
  const pw = above[3] * turn[3] + above[0] * turn[0] + above[1] * turn[1] + above[2] * turn[2];
  const qx = before[0] * pw + before[3] * px + before[1] * pz - before[2] * py;
  const qy = before[1] * pw + before[3] * py + before[2] * px - before[0] * pz;
  const qz = before[2] * pw + before[3] * pz + before[0] * py - before[1] * px;
  const qw = before[3] * pw - before[0] * px - before[1] * py - before[2] * pz;
  const x = qx * after[3] + qw * after[0] + qy * after[2] - qz * after[1];
  const y = qy * after[3] + qw * after[1] + qz * after[0] - qx * after[2];
  const z = qz * after[3] + qw * after[2] + qx * after[1] - qy * after[0];
  const w = qw * after[3] - qx * after[0] - qy * after[1] - qz * after[2];
  // Of the two quaternions for a rotation, the one nearer the last frame's, so that keys interpolate.
  const at = node * 4;
  const nearness = x * rotations[at] + y * rotations[at + 1] + z * rotations[at + 2] + w * rotations[at + 3];
  const scale = (nearness < 0 ? -1 : 1) / Math.sqrt(x * x + y * y + z * z + w * w);
  rotations[at] = x * scale;
  rotations[at + 1] = y * scale;
  rotations[at + 2] = z * scale;
  rotations[at + 3] = w * scale;
}
