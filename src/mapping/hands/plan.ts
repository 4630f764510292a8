import { FINGERS, SIDES, type Side } from '../../body/joints.js';
import { readName } from '../../body/vocabulary.js';
import { LIMITS } from '../../limits.js';
import type { Character } from '../../rig/character.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Drive } from '../mapper.js';
import type { ChainChoice } from '../solver/section.js';
import { JointTree, type Digit } from './digits.js';
import { isLeftHanded, planFingers, type FingersPlan } from './fingers-plan.js';
import { planGripper, type GripperPlan } from './gripper.js';

/** A robot's hand or gripper, as plain data. */
export interface HandPlan {
  /** The performer's hand that it follows. */
  readonly side: Side;
  /** Those of its joints that mimic no other. */
  readonly joints: readonly number[];
  readonly shape: GripperPlan | FingersPlan;
  readonly drive: Drive;
}

/** With fewer digits than this, or fewer joints that move by themselves, a hand can only open and shut. */
const DEXTEROUS = 3;

function planHand(rig: Rig, digits: readonly Digit[], given: Side | undefined): HandPlan[] {
  const all = new Set(digits.flatMap(({ axes }) => axes.map(({ joint }) => joint)));
  const joints = [...all].filter((joint) => joint >= 0 && !rig.joints[joint].mimic);
  if (joints.length === 0 || all.has(-1)) return [];
  const isDexterous = digits.length >= DEXTEROUS && joints.length >= DEXTEROUS;
  // One joint with no limits is a tool, such as a drill.
  if (digits.length === 1 && joints.some((joint) => rig.joints[joint].upper === Infinity)) return [];
  const shape = (isDexterous ? planFingers : planGripper)(rig, digits, joints);
  // Three digits may lie evenly, and then show no side.
  const side =
    given ?? (shape.kind === 'fingers' && digits.length > DEXTEROUS && isLeftHanded(shape) ? 'left' : 'right');
  const drive = {
    measure: `${side} ${isDexterous ? 'fingertips' : 'pinch'}`,
    bodyJoints: FINGERS.slice(0, isDexterous ? digits.length : 2).map((finger) => `${side}_${finger}_3`),
    targets: joints.map((joint) => rig.joints[joint].name),
  };
  return [{ side, joints, shape, drive }];
}

/** The hands that a file is, if it is nothing more. */
export function planLoneHand(character: Character): HandPlan[] {
  const { rig, bones, name } = character;
  if (bones.length > 0 || rig.joints.length === 0 || rig.joints.length > LIMITS.solverAxes) return [];
  const world = forwardKinematics(createWorldPose(rig), rig, createPose(rig));
  const hands = new JointTree(character).loneHands(world);
  return hands.flatMap((digits) => planHand(rig, digits, hands.length === 1 ? readName(name).side : undefined));
}

/** The hands at the ends of the chains that follow the performer's arms. */
export function planHands(character: Character, chains: readonly ChainChoice[]): HandPlan[] {
  const { rig, bones } = character;
  if (bones.length > 0) return [];
  const tree = new JointTree(character);
  const taken = new Set(chains.flatMap(({ joints }) => joints));
  return chains.flatMap(({ follows, joints }) => {
    const side = SIDES.find((each) => follows === `${each}_arm`);
    const wrist = rig.joints.findIndex(({ name }) => name === joints.at(-1));
    if (!side || wrist < 0) return [];
    const digits = tree.digitsBelow(wrist);
    const carriesLimbs = digits.some(({ axes }) => axes.some(({ joint }) => taken.has(rig.joints[joint]?.name)));
    return carriesLimbs ? [] : planHand(rig, digits, side);
  });
}
