import * as THREE from 'three';
import { createWorldPose, forwardKinematics } from '../../src/rig/kinematics.js';
import type { Rig } from '../../src/rig/rig.js';
import { Sticks } from './sticks.js';
import { discard, type CharacterView } from './view.js';

const BONE = new THREE.Color('#e9e2d0');
/** Metres. Shorter bones, such as fingers, are drawn thinner. */
const THICKEST = 0.02;

/** Shows a character that has only bones. */
export function createBonesView(rig: Rig, travelling: readonly number[]): CharacterView {
  // A node that travels is not tied to its parent, which stays behind at the origin.
  const sticks = new Sticks(rig.parents.map((parent, node) => (travelling.includes(node) ? -1 : parent)));
  const world = createWorldPose(rig);
  const points = rig.names.map(() => new THREE.Vector3());
  return {
    object: sticks,
    setPose(pose) {
      forwardKinematics(world, rig, pose).positions.forEach((position, node) => {
        points[node].fromArray(position);
        const length = points[node].distanceTo(points[rig.parents[node]] ?? points[node]);
        const radius = Math.min(THICKEST, 0.004 + 0.1 * length);
        sticks.place(node, points, 1.4 * radius, radius, BONE);
      });
    },
    dispose: () => discard(sticks),
  };
}
