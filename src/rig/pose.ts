import { quat, vec3 } from 'gl-matrix';
import { readQuat, writeQuat } from '../math/flat.js';
import { newQuat } from '../math/rotations.js';
import { clamp, lerp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import { NodeKind, type Rig } from './rig.js';

export interface Pose {
  /** Carries the whole Rig through the world: metres, z up, the floor at z = 0. */
  readonly rootPosition: vec3;
  readonly rootRotation: quat;
  /** One for each of the Rig's joints. */
  readonly values: Float64Array;
  /** 4 and 3 numbers a node, in the parent's frame and the file's units. They replace a free node's rest transform. */
  readonly rotations: Float64Array;
  readonly translations: Float64Array;
  /** Weights from 0 to 1, under VRM 1.0's preset names or a blend shape's own. */
  readonly expressions: Map<string, number>;
}

/** What a mapping moves besides the joints. Sinks send and store only this. */
export interface Channels {
  /** Whether the character moves through space by the Pose's root. */
  readonly root: boolean;
  /** Free nodes. */
  readonly rotations: readonly number[];
  readonly translations: readonly number[];
}

const turnA = newQuat();
const turnB = newQuat();

/** The rest pose: every joint as near to zero as its limits allow. */
export function createPose(rig: Rig): Pose {
  const pose = {
    rootPosition: newVec3(),
    rootRotation: newQuat(),
    values: Float64Array.from(rig.joints, (joint) => clamp(0, joint.lower, joint.upper)),
    rotations: rig.restRotations.slice(),
    translations: rig.restTranslations.slice(),
    expressions: new Map<string, number>(),
  };
  applyMimics(pose, rig);
  return pose;
}

export function copyPose(out: Pose, pose: Pose): Pose {
  vec3.copy(out.rootPosition, pose.rootPosition);
  quat.copy(out.rootRotation, pose.rootRotation);
  out.values.set(pose.values);
  out.rotations.set(pose.rotations);
  out.translations.set(pose.translations);
  copyWeights(out.expressions, pose.expressions);
  return out;
}

export function copyWeights(out: Map<string, number>, weights: ReadonlyMap<string, number>): void {
  if (out === weights) return;
  if (out.size > 0) out.clear();
  for (const [name, weight] of weights) out.set(name, weight);
}

/** Sets each mimic joint from its leader. */
export function applyMimics(pose: Pose, rig: Rig): void {
  for (let index = 0; index < rig.joints.length; index++) {
    const mimic = rig.joints[index].mimic;
    if (mimic) pose.values[index] = pose.values[mimic.leader] * mimic.multiplier + mimic.offset;
  }
}

/** Positions and joint values linearly, rotations by SLERP. `out` may be `a` or `b`. */
export function interpolatePoses(out: Pose, rig: Rig, a: Pose, b: Pose, share: number): Pose {
  vec3.lerp(out.rootPosition, a.rootPosition, b.rootPosition, share);
  quat.slerp(out.rootRotation, a.rootRotation, b.rootRotation, share);
  for (let index = 0; index < out.values.length; index++)
    out.values[index] = lerp(a.values[index], b.values[index], share);
  for (let node = 0; node < rig.kinds.length; node++) {
    if (rig.kinds[node] !== NodeKind.free) continue;
    for (let at = node * 3; at < node * 3 + 3; at++)
      out.translations[at] = lerp(a.translations[at], b.translations[at], share);
    quat.slerp(turnA, readQuat(turnA, a.rotations, node), readQuat(turnB, b.rotations, node), share);
    writeQuat(out.rotations, node, turnA);
  }
  for (const [name, weight] of b.expressions)
    out.expressions.set(name, lerp(a.expressions.get(name) ?? 0, weight, share));
  return out;
}
