import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT, JOINT_NAMES, JOINT_PARENTS } from '../../body/joints.js';
import { OUTWARD } from '../../recognise/humanoid/t-pose.js';
import { aimAt, newQuat, relativeRotation, twistAngle, unrotate } from '../../math/rotations.js';
import { clamp, unwrapAngle } from '../../math/scalars.js';
import { directionBetween, DOWN, LEFT, newVec3, UP } from '../../math/vectors.js';

/** The joints at which the four limbs start. */
export const LIMB_ROOTS = [JOINT.left_shoulder, JOINT.right_shoulder, JOINT.left_hip, JOINT.right_hip];
/** For the first two joints of each limb, the direction of its segment in T-pose. */
const AXES: readonly ReadonlyVec3[] = JOINT_NAMES.map((name) =>
  /shoulder|elbow/.test(name) ? OUTWARD[Number(name.startsWith('right'))] : DOWN,
);
/** A twist is followed past a half turn as far as this, and is then taken to have gone the other way round. */
const FURTHEST_TWIST = 1.5 * Math.PI;

const [wanted, across] = [newVec3(), newVec3()];
const turn = newQuat();

/** Swings the turns of the limbs onto the Body's positions, which are the more reliable of the two. */
export function aimLimbs(turns: readonly quat[], { joints }: Body): void {
  for (let limb = 0; limb < LIMB_ROOTS.length; limb++) {
    for (let joint = LIMB_ROOTS[limb]; joint < LIMB_ROOTS[limb] + 2; joint++) {
      aimAt(turns[joint], AXES[joint], directionBetween(wanted, joints[joint].position, joints[joint + 1].position));
    }
  }
}

/**
 * The twist of a forearm or shin. A swing-twist split magnifies noise as the joint folds shut, and the angle from its
 * hinge does as it bends sideways. So each counts by the length of its own cosine and sine.
 */
function twistOffHinge(rotation: ReadonlyQuat, axis: ReadonlyVec3): number {
  const hinge = axis === DOWN ? LEFT : UP;
  unrotate(wanted, hinge, rotation);
  const [about, w] = [vec3.dot(rotation, axis), rotation[3]];
  return Math.atan2(
    vec3.dot(vec3.cross(across, axis, wanted), hinge) + 2 * about * w,
    vec3.dot(wanted, hinge) + w * w - about * about,
  );
}

/** How far each segment of a limb is twisted from one end to the other, so that its bones can share that. */
export class LimbTwists {
  /** By joint: the twist of the segment's start against the segment's own turn, and the twist from start to end. */
  private readonly starts = new Float64Array(JOINT_NAMES.length);
  private readonly spans = new Float64Array(JOINT_NAMES.length);

  /** `joints` are those whose segments have bones that share twist. */
  constructor(private readonly joints: readonly number[]) {}

  measure(turns: readonly ReadonlyQuat[]): void {
    for (let index = 0; index < this.joints.length; index++) {
      const joint = this.joints[index];
      const isUpper = LIMB_ROOTS.includes(joint);
      relativeRotation(turn, turns[JOINT_PARENTS[joint]], turns[joint]);
      const own = isUpper ? twistAngle(turn, AXES[joint]) : twistOffHinge(turn, AXES[joint]);
      const onward = isUpper ? 0 : twistAngle(relativeRotation(turn, turns[joint], turns[joint + 1]), AXES[joint]);
      const span = unwrapAngle(own + onward, this.spans[joint]);
      this.spans[joint] = Math.abs(span) < FURTHEST_TWIST ? span : unwrapAngle(span);
      this.starts[joint] = isUpper ? -clamp(this.spans[joint], -Math.PI, Math.PI) : -own;
    }
  }

  /** The turn of a bone that takes `share` of a segment's twist. */
  share(out: quat, segment: ReadonlyQuat, joint: number, share: number): quat {
    const angle = this.starts[joint] + share * clamp(this.spans[joint], -Math.PI, Math.PI);
    return quat.multiply(out, segment, quat.setAxisAngle(turn, AXES[joint], angle));
  }

  reset(): void {
    this.spans.fill(0);
  }
}
