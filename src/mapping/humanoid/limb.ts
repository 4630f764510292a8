import { quat, vec3 } from 'gl-matrix';
import type { TwoBones } from '../../ik/two-bone.js';
import { newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { PlacedSolid } from '../solids/placed.js';

/** An arm or a leg of a humanoid, where it now is. */
export class Limb {
  /** The shoulder or hip, which the mapper sets; the elbow or knee; the wrist or ankle. */
  readonly joints = [0, 1, 2].map(() => newVec3());
  private readonly kept = [0, 1, 2].map(() => newQuat());

  constructor(
    readonly bones: TwoBones,
    readonly isLeg: boolean,
    /** Each segment's change in world rotation from T-pose. They are the mapper's own. */
    readonly turns: readonly quat[],
    readonly solids: readonly PlacedSolid[],
  ) {}

  /** Remembers the turns, for `restore`. */
  keep(): void {
    for (let segment = 0; segment < 3; segment++) quat.copy(this.kept[segment], this.turns[segment]);
  }

  restore(): void {
    for (let segment = 0; segment < 3; segment++) quat.copy(this.turns[segment], this.kept[segment]);
  }

  /** Places the joints and the Solids by the turns. */
  place(): void {
    const { joints, turns, bones } = this;
    vec3.scaleAndAdd(joints[1], joints[0], vec3.transformQuat(joints[1], bones.along, turns[0]), bones.upper);
    vec3.scaleAndAdd(joints[2], joints[1], vec3.transformQuat(joints[2], bones.along, turns[1]), bones.lower);
    for (const placed of this.solids) placed.place(joints[placed.solid.segment], turns[placed.solid.segment]);
  }
}
