import { NormalizedSkeleton } from '../../formats/gltf/normalized-skeleton.js';
import { vrmOf } from '../../formats/gltf/vrma-writer.js';
import type { Cast } from '../../pipeline/cast.js';
import { vrmWeightsFor } from '../../skin/expressions.js';
import { originalBonesOf, type OriginalBones } from './original-bones.js';

/** A character as the program at the other end knows it. */
export interface VmcAvatar {
  readonly skeleton: NormalizedSkeleton;
  readonly originalBones?: OriginalBones;
  readonly fitWeights: ReturnType<typeof vrmWeightsFor>;
}

/** Undefined for a character that has no human bones. */
export function avatarOf({ character, plan }: Cast): VmcAvatar | undefined {
  const skeleton = plan.humanoid && NormalizedSkeleton.of(character, plan.humanoid.bones);
  return (
    skeleton && {
      skeleton,
      originalBones: originalBonesOf(character, skeleton),
      fitWeights: vrmWeightsFor(vrmOf(character)),
    }
  );
}
