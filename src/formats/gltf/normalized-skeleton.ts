import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { findHumanoid } from '../../recognise/humanoid/humanoid.js';
import { newQuat, relativeRotation } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { HUMAN_BONES, type HumanBone, type HumanBones } from '../../rig/human-bones.js';
import { parentBone } from '../../rig/human-tree.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose, type Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';

/** An ankle's height over the hips', for a skeleton whose T-pose does not stand on the floor. */
const ANKLE_SHARE = 0.085;

export interface NormalizedBone {
  readonly bone: HumanBone;
  /** In the character's Rig. */
  readonly node: number;
  /** Among the normalised bones; −1 for the hips. */
  readonly parent: number;
  /** From the parent in T-pose; for the hips, from the floor. */
  readonly offset: ReadonlyVec3;
  /** In the parent's frame, as of the last `update`. */
  readonly rotation: quat;
}

/** VRM requires a spine and a head, and fills the trunk from the bottom. */
function withRequiredBones({ spine, chest, upperChest, neck, head, ...others }: HumanBones): HumanBones {
  const trunk = [spine, chest, upperChest].filter((node) => node !== undefined);
  const top = head === undefined ? { head: neck ?? trunk.at(-1) } : { neck, head };
  return { ...others, spine: trunk.at(0), chest: trunk.at(1), upperChest: trunk.at(2), ...top };
}

/**
 * A humanoid as VRM animations and the VMC protocol see it: VRM's bones alone, none of them turned in T-pose. Its axes
 * and units are the world's.
 */
export class NormalizedSkeleton {
  /** Parents first. */
  readonly bones: readonly NormalizedBone[];
  /** In the world, as of the last `update`. */
  readonly hips: ReadonlyVec3;
  private readonly world: WorldPose;
  private readonly fromTPose: readonly quat[];
  private readonly turns: readonly quat[];

  /** Undefined if the character is not a humanoid. `mapped` are the bones that a mapping drives. */
  static of({ rig, format, declaredBones }: Character, mapped?: HumanBones): NormalizedSkeleton | undefined {
    const humanoid = findHumanoid(rig, mapped ?? declaredBones);
    // Players take a VRM's rest pose for its T-pose, even where its arms are not quite level.
    return (
      humanoid &&
      new NormalizedSkeleton(rig, humanoid.bones, format.startsWith('VRM') ? createPose(rig) : humanoid.tPose)
    );
  }

  private constructor(
    private readonly rig: Rig,
    found: HumanBones,
    tPose: Pose,
  ) {
    const nodes = withRequiredBones(found);
    const names = HUMAN_BONES.filter((bone) => nodes[bone] !== undefined);
    this.world = forwardKinematics(createWorldPose(rig), rig, tPose);
    const placeOf = (bone: HumanBone): vec3 => this.world.positions[nodes[bone] ?? 0];
    this.hips = placeOf('hips');
    const leg = this.hips[2] - placeOf('leftFoot')[2];
    const standing = Math.abs(placeOf('leftFoot')[2] - 0.15 * leg) < 0.15 * leg;
    const floor = newVec3(0, 0, standing ? 0 : this.hips[2] - leg / (1 - ANKLE_SHARE));
    this.bones = names.map((bone) => {
      const parent = parentBone(bone, (other) => names.includes(other));
      const offset = vec3.subtract(newVec3(), placeOf(bone), parent ? placeOf(parent) : floor);
      return { bone, node: nodes[bone] ?? 0, parent: parent ? names.indexOf(parent) : -1, offset, rotation: newQuat() };
    });
    this.fromTPose = this.bones.map(({ node }) => quat.conjugate(newQuat(), this.world.rotations[node]));
    this.turns = this.bones.map(() => newQuat());
  }

  /** Allocates nothing. */
  update(pose: Pose): void {
    const { rotations } = forwardKinematics(this.world, this.rig, pose);
    for (let index = 0; index < this.bones.length; index++) {
      const { node, parent, rotation } = this.bones[index];
      const turn = quat.multiply(this.turns[index], rotations[node], this.fromTPose[index]);
      if (parent < 0) quat.copy(rotation, turn);
      else relativeRotation(rotation, this.turns[parent], turn);
    }
  }
}
