// A training file holds a robot's own joints, and no performer. They pass the mappers by, and meet only the guard.
import { quat, vec3 } from 'gl-matrix';
import type { RobotState } from '../body/body.js';
import { IDENTITY, newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../rig/kinematics.js';
import type { Pose } from '../rig/pose.js';
import { NodeKind, type Rig } from '../rig/rig.js';

/** The link whose place is a robot's root in a simulator: the first, or the one that a floating joint carries. */
export function baseOf({ kinds }: Rig): number {
  const first = kinds.findIndex((kind) => kind !== NodeKind.fixed);
  return kinds[first] === NodeKind.free ? first : 0;
}

/** Why a state is not of this robot; undefined if it is. */
export function misfitOf({ joints }: Rig, { names, values }: RobotState): string | undefined {
  if (!names) return values.length === joints.length ? undefined : `${joints.length} joints, not ${values.length}`;
  const missing = names.find((name) => !joints.some((joint) => joint.name === name));
  return missing === undefined ? undefined : `no joint "${missing}"`;
}

const turned = newVec3();
const inverse = newQuat();

export class Replay {
  private readonly world: WorldPose;
  private readonly joints: ReadonlyMap<string, number>;

  constructor(private readonly rig: Rig) {
    this.world = createWorldPose(rig);
    this.joints = new Map(rig.joints.map(({ name }, index) => [name, index]));
  }

  /** False, with the Pose untouched, for another robot's state. */
  pose(out: Pose, state: RobotState): boolean {
    const { rig, world } = this;
    const { names, values, base } = state;
    if (misfitOf(rig, state)) return false;
    values.forEach((value, column) => (out.values[this.joints.get(names?.[column] ?? '') ?? column] = value));
    if (!base) return true;
    const named = rig.names.indexOf(base.name ?? '');
    const node = named < 0 ? baseOf(rig) : named;
    vec3.zero(out.rootPosition);
    quat.copy(out.rootRotation, IDENTITY);
    forwardKinematics(world, rig, out);
    quat.multiply(out.rootRotation, base.rotation, quat.conjugate(inverse, world.rotations[node]));
    vec3.subtract(out.rootPosition, base.position, vec3.transformQuat(turned, world.positions[node], out.rootRotation));
    return true;
  }
}
