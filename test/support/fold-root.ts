import { quat, vec3 } from 'gl-matrix';
import { writeQuat, writeVec3 } from '../../src/math/flat.js';
import { newQuat, relativeRotation, unrotate } from '../../src/math/rotations.js';
import { newVec3 } from '../../src/math/vectors.js';
import { localTransform } from '../../src/rig/kinematics.js';
import { copyWeights, type Pose } from '../../src/rig/pose.js';
import type { Rig } from '../../src/rig/rig.js';

const shift = newVec3();
const turn = newQuat();
const translation = newVec3();
const rotation = newQuat();

/**
 * Fills `out.translations` and `out.rotations` with every node's local
 * transform, hinges and sliders too, with the Pose's root moved into the top nodes. `out` must not be `pose`.
 */
export function foldRoot(out: Pose, rig: Rig, pose: Pose): Pose {
  const { basis } = rig;
  relativeRotation(turn, basis.rotation, quat.multiply(turn, pose.rootRotation, basis.rotation));
  vec3.scale(shift, unrotate(shift, pose.rootPosition, basis.rotation), 1 / basis.scale);
  for (let node = 0; node < rig.parents.length; node++) {
    localTransform(translation, rotation, rig, pose, node);
    if (rig.parents[node] < 0) {
      vec3.add(translation, vec3.transformQuat(translation, translation, turn), shift);
      quat.multiply(rotation, turn, rotation);
    }
    writeVec3(out.translations, node, translation);
    writeQuat(out.rotations, node, rotation);
  }
  vec3.zero(out.rootPosition);
  quat.identity(out.rootRotation);
  out.values.set(pose.values);
  copyWeights(out.expressions, pose.expressions);
  return out;
}
