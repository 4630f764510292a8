// The tree that SMPL, SMPL-H and SMPL-X share. At rest it is a T-pose in metres: y up, z forward, x to the left.
import type { ReadonlyVec3 } from 'gl-matrix';
import { SIDES } from '../../body/joints.js';
import { fingerBones } from '../../recognise/humanoid/fingers.js';
import type { HumanBone, HumanBones } from '../../rig/human-bones.js';

export interface SmplJoint {
  readonly bone: HumanBone;
  readonly parent: number;
  /** From its parent. The models are licensed, so these are round figures for an adult, and not theirs. */
  readonly offset: ReadonlyVec3;
}

type Row = readonly [bone: HumanBone, parent: HumanBone | undefined, offset: ReadonlyVec3];
const mirrored = ([x, y, z]: readonly number[], side: string): ReadonlyVec3 => [side === 'left' ? x : -x, y, z];

function pair(bone: string, parent: string, offset: readonly number[]): Row[] {
  const sided = (side: string, name: string): HumanBone => (/^[A-Z]/.test(name) ? side + name : name) as HumanBone;
  return SIDES.map((side) => [sided(side, bone), sided(side, parent), mirrored(offset, side)]);
}

const BODY: readonly Row[] = [
  ['hips', undefined, [0, 0, 0]],
  ...pair('UpperLeg', 'hips', [0.08, -0.08, 0]),
  ['spine', 'hips', [0, 0.1, 0]],
  ...pair('LowerLeg', 'UpperLeg', [0.02, -0.4, 0]),
  ['chest', 'spine', [0, 0.15, 0]],
  ...pair('Foot', 'LowerLeg', [0, -0.4, -0.02]),
  ['upperChest', 'chest', [0, 0.05, 0]],
  ...pair('Toes', 'Foot', [0, -0.06, 0.14]),
  ['neck', 'upperChest', [0, 0.2, 0]],
  ...pair('Shoulder', 'upperChest', [0.08, 0.12, 0]),
  ['head', 'neck', [0, 0.1, 0]],
  ...pair('UpperArm', 'Shoulder', [0.1, 0.02, 0]),
  ...pair('LowerArm', 'UpperArm', [0.27, 0, 0]),
  ...pair('Hand', 'LowerArm', [0.25, 0, 0]),
];

/** In the models' order: each left finger's first joint from the wrist, and the step to each further joint. */
const HAND = [
  ['index', [0.09, 0, 0.025], [0.03, 0, 0]],
  ['middle', [0.095, 0, 0], [0.03, 0, 0]],
  ['little', [0.08, 0, -0.04], [0.02, 0, -0.01]],
  ['ring', [0.09, 0, -0.02], [0.03, 0, 0]],
  ['thumb', [0.03, -0.015, 0.025], [0.025, 0, 0.02]],
] as const;

const FINGERS = SIDES.flatMap((side) =>
  HAND.flatMap(([finger, first, step]) =>
    fingerBones(side, finger).map((bone, at, bones): Row => [
      bone,
      bones[at - 1] ?? `${side}Hand`,
      mirrored(at === 0 ? first : step, side),
    ]),
  ),
);

export const BODY_JOINTS = BODY.length;
export const HAND_JOINTS = FINGERS.length / 2;

/** The body's 22 joints, then the left hand's 15 and the right's. */
export const SMPL_JOINTS: readonly SmplJoint[] = [...BODY, ...FINGERS].map(([bone, parent, offset], _, rows) => ({
  bone,
  parent: rows.findIndex(([name]) => name === parent),
  offset,
}));

export const bonesOf = (joints: readonly SmplJoint[]): HumanBones =>
  Object.fromEntries(joints.map(({ bone }, node) => [bone, node]));

/** By a model's count of joints: its name, and where its fingers start. SMPL-X has the jaw and eyes before them. */
export const MODELS: Readonly<Partial<Record<number, { readonly name: string; readonly fingersAt?: number }>>> = {
  22: { name: 'SMPL' },
  24: { name: 'SMPL' },
  52: { name: 'SMPL-H', fingersAt: 22 },
  55: { name: 'SMPL-X', fingersAt: 25 },
};
