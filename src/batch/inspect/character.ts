import { nearestAxis } from '../../recognise/points/file-axes.js';
import { findHumanoid, whyNotHumanoid } from '../../recognise/humanoid/humanoid.js';
import { unrotate } from '../../math/rotations.js';
import { FORWARD, LEFT, newVec3, UP } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { HUMAN_BONES } from '../../rig/human-bones.js';
import { NodeKind } from '../../rig/rig.js';
import { describeAxes, describeLength } from '../../recognise/points/units.js';

export interface JointSummary {
  readonly name: string;
  readonly kind: 'hinge' | 'slider';
  /** Radians or metres, and per second; null where there is no limit. */
  readonly lower: number | null;
  readonly upper: number | null;
  readonly velocity: number | null;
  readonly mimics?: string;
}

export interface CharacterSummary {
  readonly name: string;
  readonly format: string;
  /** Links or bones. */
  readonly nodes: number;
  readonly assumed: Readonly<Record<string, string>>;
  readonly joints: readonly JointSummary[];
  /** Absent for a robot. */
  readonly humanoid?: boolean;
  /** Why it is no humanoid. */
  readonly reason?: string;
  /** From a bone's VRM name to the file's name for it. */
  readonly bones: Readonly<Record<string, string>>;
  /** The free nodes that are no bone of a humanoid. */
  readonly otherBones: readonly string[];
}

const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);

export function summariseCharacter({ name, format, rig, declaredBones, bones: free }: Character): CharacterSummary {
  const isRobot = free.length === 0;
  // A robot is mapped by its joints, and which of its links are limbs is the mapping's to say.
  const humanoid = isRobot ? undefined : findHumanoid(rig, declaredBones);
  const bones = HUMAN_BONES.flatMap((bone) => {
    const node = humanoid?.bones[bone];
    return node === undefined ? [] : [[bone, rig.names[node]] as const];
  });
  const recognised = new Set(bones.map(([, node]) => node));
  const [forward, left, up] = [FORWARD, LEFT, UP].map((axis) =>
    nearestAxis(unrotate(newVec3(), axis, rig.basis.rotation)),
  );
  return {
    name,
    format,
    nodes: rig.names.length,
    assumed: { units: describeLength(rig.basis.scale), axes: describeAxes({ forward, left, up }) },
    joints: rig.joints.map((joint) => ({
      name: joint.name,
      kind: rig.kinds[joint.node] === NodeKind.slider ? 'slider' : 'hinge',
      lower: finite(joint.lower),
      upper: finite(joint.upper),
      velocity: finite(joint.velocity),
      ...(joint.mimic && { mimics: rig.joints[joint.mimic.leader].name }),
    })),
    ...(!isRobot && { humanoid: humanoid !== undefined }),
    ...(!humanoid && !isRobot && { reason: whyNotHumanoid(rig, declaredBones) }),
    bones: Object.fromEntries(bones),
    otherBones: rig.names.filter((node, index) => rig.kinds[index] === NodeKind.free && !recognised.has(node)),
  };
}
