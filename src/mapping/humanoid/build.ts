import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { Humanoid } from '../../recognise/humanoid/humanoid.js';
import { soleHeight } from '../../recognise/humanoid/sole.js';
import { legLengthOf, middleOf } from '../../recognise/humanoid/stance.js';
import { ballOf } from '../../recognise/humanoid/t-pose.js';
import type { Tree } from '../../recognise/humanoid/tree.js';
import { newQuat, unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';

/** In metres, in T-pose. */
export interface LegBuild {
  /** The hip joint from the middle of the two. */
  readonly hip: ReadonlyVec3;
  readonly thigh: number;
  readonly shin: number;
  /** How far the ball of the foot lies ahead of the ankle. */
  readonly foot: number;
}

/** The measures of a character that placing its hips and feet needs. */
export interface Build {
  readonly legs: readonly LegBuild[];
  readonly legLength: number;
  readonly ankleHeight: number;
  readonly hips: {
    readonly node: number;
    /** From the middle of the hip joints, in T-pose. */
    readonly offset: ReadonlyVec3;
    /** The frame that the node's translation is in. */
    readonly origin: ReadonlyVec3;
    readonly fromWorld: ReadonlyQuat;
    readonly scale: ReadonlyVec3;
  };
}

export function measureBuild(tree: Tree, humanoid: Humanoid): Build {
  const { rig, rest } = tree;
  const { limbs, hips, stance } = humanoid;
  const world = forwardKinematics(createWorldPose(rig), rig, humanoid.tPose);
  const positions = world.positions.map((position) => unrotate(newVec3(), position, stance));
  const middle = middleOf(positions, limbs.leg, 0);
  const legLength = legLengthOf(positions, limbs);
  // A character is modelled standing on zero, which tells of heels and soles that its bones do not.
  const ankle = middleOf(rest.positions, limbs.leg, 2)[2];
  const standsOnZero = ankle > 0 && ankle < 0.4 * legLength;
  const parent = rig.parents[hips];
  const { rotation, scale } = rig.basis;
  return {
    legs: limbs.leg.map(([hip, knee, foot], side) => ({
      hip: vec3.subtract(newVec3(), positions[hip], middle),
      thigh: vec3.distance(positions[hip], positions[knee]),
      shin: vec3.distance(positions[knee], positions[foot]),
      foot: Math.max(positions[ballOf(tree, humanoid, side) ?? foot][0] - positions[foot][0], 0.1 * legLength),
    })),
    legLength,
    ankleHeight: standsOnZero ? ankle : ankle - soleHeight(tree, humanoid),
    hips: {
      node: hips,
      offset: vec3.subtract(newVec3(), positions[hips], middle),
      origin: parent < 0 ? newVec3() : rest.positions[parent],
      fromWorld: quat.conjugate(newQuat(), parent < 0 ? rotation : rest.rotations[parent]),
      scale: parent < 0 ? newVec3(scale, scale, scale) : rest.scales[parent],
    },
  };
}
