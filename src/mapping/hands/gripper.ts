import { vec3 } from 'gl-matrix';
import { best, least, most, sum } from '../../math/lists.js';
import { clamp, lerp } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { freeRange } from '../../rig/joint-limits.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { applyMimics, createPose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import { tipOf, type Digit } from './digits.js';

/** For each of the gripper's joints, its value when shut and when wide open. */
export interface GripperPlan {
  readonly kind: 'gripper';
  readonly closed: readonly number[];
  readonly open: readonly number[];
}

const STEPS = 20;
/** Radians either way, for a joint that states no limits. */
const UNLIMITED = 1;
/** Tips whose distance changes by less than this, in metres, show nothing. */
const NO_CHANGE = 1e-3;

/** Tries each joint's range: the gripper is shut where its tips are nearest. With one jaw, it is shut nearest to zero. */
export function planGripper(rig: Rig, digits: readonly Digit[], joints: readonly number[]): GripperPlan {
  const [pose, world] = [createPose(rig), createWorldPose(rig)];
  const spreadAt = (joint: number, value: number): number => {
    const rest = pose.values[joint];
    pose.values[joint] = value;
    applyMimics(pose, rig);
    forwardKinematics(world, rig, pose);
    pose.values[joint] = rest;
    const tips = digits.map((digit) => tipOf(newVec3(), world, digit));
    return sum(tips.flatMap((a) => tips.map((b) => vec3.distance(a, b))));
  };
  const ends = joints.map((joint) => {
    const [lower, upper] = freeRange(rig, joint).map((limit) =>
      Number.isFinite(limit) ? limit : clamp(limit, -UNLIMITED, UNLIMITED),
    );
    const values = Array.from({ length: STEPS + 1 }, (_, step) => lerp(lower, upper, step / STEPS));
    const spreads = values.map((value) => spreadAt(joint, value));
    const widths = most(spreads) - least(spreads) > NO_CHANGE ? spreads : values.map(Math.abs);
    return [-1, 1].map((sign) => values[best(values.keys(), (step) => sign * widths[step]) ?? 0]);
  });
  return { kind: 'gripper', closed: ends.map(([closed]) => closed), open: ends.map(([, open]) => open) };
}
