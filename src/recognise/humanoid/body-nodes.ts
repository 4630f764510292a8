import { vec3 } from 'gl-matrix';
import { FINGERS, JOINT, JOINT_NAMES, SIDES, type JointName } from '../../body/joints.js';
import { best } from '../../math/lists.js';
import type { HumanParts } from './bones.js';
import { fingerBones } from './fingers.js';
import { middleOf, trunkOf, type Positions } from './stance.js';

/** The share of the way from the hips to the shoulders through which a Body's `torso` segment runs. */
const TORSO_HEIGHT = 0.45;

/** How high the middle of each bone of the back lies, from the hips (0) to the shoulders (1). */
export function backHeights({ limbs, spine, chest }: HumanParts, positions: Positions): number[] {
  const trunk = trunkOf(positions, limbs);
  const [bottom, top] = [limbs.leg, limbs.arm].map((pair) => vec3.dot(middleOf(positions, pair, 0), trunk));
  const heights = spine.slice(0, spine.indexOf(chest) + 1).map((node) => vec3.dot(positions[node], trunk));
  return heights.map((height, index) => ((height + (heights.at(index + 1) ?? top)) / 2 - bottom) / (top - bottom));
}

/** For each joint of a Body, the node whose segment it is; −1 where the Rig has none. `positions` is the T-pose. */
export function bodyNodes(parts: HumanParts, positions: Positions): number[] {
  const { bones, spine } = parts;
  const heights = backHeights(parts, positions).slice(0, -1);
  const torso = best(heights.keys(), (index) => -Math.abs(heights[index] - TORSO_HEIGHT));
  const nodes = JOINT_NAMES.map(() => -1);
  const set = (joint: JointName, node = -1): void => void (nodes[JOINT[joint]] = node);
  set('pelvis', parts.hips);
  set('torso', torso === undefined ? undefined : spine[torso]);
  set('chest', parts.chest);
  set('neck', bones.neck === parts.chest ? undefined : bones.neck);
  set('head', bones.head);
  for (const side of SIDES) {
    set(`${side}_eye`, bones[`${side}Eye`]);
    set(`${side}_collar`, bones[`${side}Shoulder`]);
    set(`${side}_shoulder`, bones[`${side}UpperArm`]);
    set(`${side}_elbow`, bones[`${side}LowerArm`]);
    set(`${side}_wrist`, bones[`${side}Hand`]);
    set(`${side}_hip`, bones[`${side}UpperLeg`]);
    set(`${side}_knee`, bones[`${side}LowerLeg`]);
    set(`${side}_ankle`, bones[`${side}Foot`]);
    set(`${side}_toe`, bones[`${side}Toes`]);
    for (const finger of FINGERS) {
      ([1, 2, 3] as const).forEach((at) => set(`${side}_${finger}_${at}`, bones[fingerBones(side, finger)[at - 1]]));
    }
  }
  return nodes;
}
