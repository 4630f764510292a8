import { vec3 } from 'gl-matrix';
import { newVec3 } from '../math/vectors.js';
import type { HeldPose } from './pose-detector.js';
import { PART } from './posture.js';

/** The gestures that need no teaching. A taught gesture of the same name takes the place of one. */
export const BUILT_IN_GESTURES: readonly string[] = ['t-pose', 'calibration-pose', 'hands-up', 'wave', 'clap'];

type Bone = readonly [forward: number, outward: number, up: number, tolerance: number];

function bothArms(upperArm: Bone, forearm: Bone): HeldPose {
  const bone = (part: number, side: number, [forward, outward, up, tolerance]: Bone): HeldPose[number] => ({
    part,
    direction: vec3.normalize(newVec3(), [forward, side * outward, up]),
    tolerance,
  });
  return [
    bone(PART.leftUpperArm, 1, upperArm),
    bone(PART.leftForearm, 1, forearm),
    bone(PART.rightUpperArm, -1, upperArm),
    bone(PART.rightForearm, -1, forearm),
  ];
}

/** People hold their arms a little forward of where they think they are. No posture is within two of these. */
export const BUILT_IN_POSES: ReadonlyMap<string, HeldPose> = new Map([
  ['t-pose', bothArms([0.1, 1, -0.05, 27], [0.15, 1, 0, 27])],
  ['calibration-pose', bothArms([0.15, 1, -0.05, 32], [0.15, 0, 1, 35])],
  ['hands-up', bothArms([0.15, 0.4, 1, 36], [0.1, 0.1, 1, 42])],
]);
