import { quat, vec3 } from 'gl-matrix';
import { readQuat, readVec3 } from '../math/flat.js';
import { newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import type { Pose } from './pose.js';
import { NodeKind, type Rig } from './rig.js';

/** Each node's place in the world: metres, z up. Scales multiply axis by axis, so shear is left out. */
export interface WorldPose {
  readonly positions: readonly vec3[];
  readonly rotations: readonly quat[];
  /** From the node's own units to metres. */
  readonly scales: readonly vec3[];
}

const axis = newVec3();
const turn = newQuat();
const topRotation = newQuat();
const topScale = newVec3();

export function createWorldPose(rig: Rig): WorldPose {
  return {
    positions: rig.names.map(() => newVec3()),
    rotations: rig.names.map(() => newQuat()),
    scales: rig.names.map(() => newVec3(1, 1, 1)),
  };
}

/** A node's transform in its parent's frame, in the file's units. */
export function localTransform(translation: vec3, rotation: quat, rig: Rig, pose: Pose, node: number): void {
  const kind = rig.kinds[node];
  readVec3(translation, kind === NodeKind.free ? pose.translations : rig.restTranslations, node);
  readQuat(rotation, kind === NodeKind.free ? pose.rotations : rig.restRotations, node);
  if (kind === NodeKind.hinge) {
    quat.setAxisAngle(turn, readVec3(axis, rig.axes, node), pose.values[rig.nodeJoints[node]]);
    quat.multiply(rotation, rotation, turn);
  } else if (kind === NodeKind.slider) {
    vec3.transformQuat(axis, readVec3(axis, rig.axes, node), rotation);
    vec3.scaleAndAdd(translation, translation, axis, pose.values[rig.nodeJoints[node]]);
  }
}

/**
 * Places every node, or only `nodes` (parents first, and with their parents already placed). Allocates nothing.
 *
 * @example
 * const world = forwardKinematics(createWorldPose(rig), rig, pose);
 * const hand = world.positions[rig.names.indexOf('hand')];
 */
export function forwardKinematics(out: WorldPose, rig: Rig, pose: Pose, nodes?: readonly number[]): WorldPose {
  const { positions, rotations, scales } = out;
  quat.multiply(topRotation, pose.rootRotation, rig.basis.rotation);
  vec3.set(topScale, rig.basis.scale, rig.basis.scale, rig.basis.scale);
  const count = nodes ? nodes.length : rig.parents.length;
  for (let index = 0; index < count; index++) {
    const node = nodes ? nodes[index] : index;
    const parent = rig.parents[node];
    const parentRotation = parent < 0 ? topRotation : rotations[parent];
    const parentScale = parent < 0 ? topScale : scales[parent];
    const position = positions[node];
    localTransform(position, rotations[node], rig, pose, node);
    vec3.transformQuat(position, vec3.multiply(position, position, parentScale), parentRotation);
    vec3.add(position, position, parent < 0 ? pose.rootPosition : positions[parent]);
    quat.multiply(rotations[node], parentRotation, rotations[node]);
    vec3.multiply(scales[node], readVec3(scales[node], rig.restScales, node), parentScale);
  }
  return out;
}
