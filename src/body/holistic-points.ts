// What the face and the hands have in common.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { centroid, unit } from '../math/new-vectors.js';
import { newQuat, rotationBetween } from '../math/rotations.js';
import { smoothstep } from '../math/scalars.js';
import { FORWARD, newVec3 } from '../math/vectors.js';
import { FOCAL_LENGTH, type Landmark } from './mediapipe.js';

/** Seconds for which a face or hand that is no longer seen is held, and after which it has gone to rest. */
const HELD = 0.3;
const GONE = 0.8;

/** A face or a hand in a Body's axes, with no true size or place. */
export interface Shape {
  readonly points: readonly ReadonlyVec3[];
  /** A unit vector. */
  readonly toCamera: ReadonlyVec3;
}

/**
 * MediaPipe sees a part as if it were straight ahead, so its landmarks are turned by the ray from the camera to it.
 * `aspect` is the picture's width over its height.
 */
export function shapeOf(landmarks: readonly Landmark[], aspect: number, depthGain = 1): Shape {
  const points = landmarks.map(({ x, y, z }) => newVec3(-z * depthGain, x - 0.5, (0.5 - y) / aspect));
  const [, left, up] = centroid(points);
  const toCamera = unit([FOCAL_LENGTH * Math.max(1, 1 / aspect), -left, -up]);
  const turn = rotationBetween(newQuat(), FORWARD, toCamera);
  return { points: points.map((point) => vec3.transformQuat(point, point, turn)), toCamera };
}

/** How much of a part's last pose still shows, that many seconds after it was seen: from 1 to 0. */
export const presenceAfter = (seconds: number): number => 1 - smoothstep(HELD, GONE, seconds);
