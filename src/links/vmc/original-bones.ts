import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import type { NormalizedSkeleton } from '../../formats/gltf/normalized-skeleton.js';
import { minus, plus, scaled } from '../../math/new-vectors.js';
import { IDENTITY, newQuat, relativeRotation, unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import type { HumanBone } from '../../rig/human-bones.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';

/** A bone in its parent's frame, in the world's axes. */
export interface Placement {
  readonly position: ReadonlyVec3;
  readonly rotation: ReadonlyQuat;
}

/** Converts one bone between its normalised form, which is unturned in T-pose, and the form that its file gives it. */
export interface OriginalBone {
  fromNormalised(placement: Placement): Placement;
  toNormalised(placement: Placement): Placement;
}
export type OriginalBones = ReadonlyMap<HumanBone, OriginalBone>;

/**
 * For a VRM 1.0 the protocol carries the file's own bones, which may be turned at rest. Other characters have none.
 * Nodes between the human bones stay at rest, as they do in the other program.
 */
export function originalBonesOf({ rig, format }: Character, skeleton: NormalizedSkeleton): OriginalBones | undefined {
  if (format !== 'VRM 1.0') return undefined;
  const { positions, rotations, scales } = forwardKinematics(createWorldPose(rig), rig, createPose(rig));
  const fromBasis = quat.conjugate(newQuat(), rig.basis.rotation);
  const turnOf = (node: number): ReadonlyQuat =>
    node < 0 ? IDENTITY : quat.multiply(newQuat(), rotations[node], fromBasis);
  return new Map(
    skeleton.bones.map(({ bone, node, offset }) => {
      const parent = rig.parents[node];
      const [own, above] = [turnOf(node), turnOf(parent)];
      const [origin, scale] = parent < 0 ? [newVec3(), 1] : [positions[parent], scales[parent][0]];
      // The normalised position of the parent node's origin. The hips' are from the world's.
      const start = bone === 'hips' ? origin : plus(minus(origin, positions[node]), offset);
      const converter: OriginalBone = {
        fromNormalised: ({ position, rotation }) => ({
          position: scaled(unrotate(newVec3(), minus(position, start), above), 1 / scale),
          rotation: relativeRotation(newQuat(), above, quat.multiply(newQuat(), rotation, own)),
        }),
        toNormalised: ({ position, rotation }) => ({
          position:
            vec3.squaredLength(position) === 0
              ? offset
              : plus(start, vec3.transformQuat(newVec3(), position, above), scale),
          rotation: quat.multiply(newQuat(), quat.multiply(newQuat(), above, rotation), quat.conjugate(newQuat(), own)),
        }),
      };
      return [bone, converter];
    }),
  );
}
