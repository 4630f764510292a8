import type { Body } from './body.js';
import { ANKLE_HEIGHT } from './figure.js';
import { JOINT } from './joints.js';

/** The height of an adult's hips above the floor, in metres. */
const HIP_HEIGHT = 0.9;

/**
 * For a source that holds the hips at the origin: moves the body so that its lower foot stays on a floor below them.
 * Otherwise a squat would lift the feet.
 */
export function keepFootDown({ joints }: Body): void {
  const left = joints[JOINT.left_ankle];
  const right = joints[JOINT.right_ankle];
  if (left.confidence === 0 || right.confidence === 0) return;
  const lift = ANKLE_HEIGHT - HIP_HEIGHT - Math.min(left.position[2], right.position[2]);
  for (const joint of joints) if (joint.confidence > 0) joint.position[2] += lift;
}
