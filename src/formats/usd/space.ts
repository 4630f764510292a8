// Our USD is in metres, with +Y up, +Z forward and +X left.
import { quat, vec3 } from 'gl-matrix';
import type { Transform } from '../../math/matrices.js';
import { newQuat } from '../../math/rotations.js';
import type { Pose } from '../../rig/pose.js';
import { Y_UP_BASIS, type Basis } from '../../rig/rig.js';

const WORLD_TO_USD = quat.conjugate(newQuat(), Y_UP_BASIS.rotation);

/** Sets the translation and rotation by which a Pose's root carries the character through USD's space. */
export function rootTransform({ translation, rotation }: Transform, pose: Pose): void {
  vec3.transformQuat(translation, pose.rootPosition, WORLD_TO_USD);
  quat.multiply(rotation, quat.multiply(rotation, WORLD_TO_USD, pose.rootRotation), Y_UP_BASIS.rotation);
}

/** From a Rig's own axes to USD's. */
export function basisRotation(basis: Basis): quat {
  return quat.multiply(newQuat(), WORLD_TO_USD, basis.rotation);
}
