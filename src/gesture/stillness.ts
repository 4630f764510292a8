// An example that moves teaches a movement, and one that is still teaches a pose to hold.
import { vec3 } from 'gl-matrix';
import { newVec3 } from '../math/vectors.js';
import { countOf, LEAST_CHANGE, smooth, type Movement } from './movement.js';
import { excessOver, type HeldPose } from './pose-detector.js';
import { PART, POSTURE_AT_EASE, POSTURE_WIDTH as WIDTH } from './posture.js';

/** Seconds of smoothing that take out a tracker's jitter and leave a quick gesture. */
const BLUR = 0.08;
/** Degrees that a bone of a taught pose may be off. Nobody minds their legs. */
const TOLERANCE = 25;
const LEG_TOLERANCE = 35;

/** Whether no bone strays from where it began by more than noise. */
export function isStill({ postures, duration }: Movement): boolean {
  const last = countOf(postures) - 1;
  const calm = smooth(postures.slice(), postures, 0, last, Math.min(BLUR / duration, 0.1) * last);
  for (let row = 1; row <= last; row++) {
    for (let part = 0; part < WIDTH; part += 3) {
      let sum = 0;
      for (let at = part; at < Math.min(part + 3, WIDTH); at++) sum += (calm[row * WIDTH + at] - calm[at]) ** 2;
      if (sum > LEAST_CHANGE ** 2) return false;
    }
  }
  return true;
}

/** Whether an example shows someone who only stands there. It is never spotted. */
export function isIdle(example: Movement): boolean {
  return isStill(example) && excessOver(poseOf(example), POSTURE_AT_EASE) < TOLERANCE / 2;
}

export function meanPosture({ postures }: Movement): Float64Array {
  const mean = new Float64Array(WIDTH);
  postures.forEach((value, at) => (mean[at % WIDTH] += value / countOf(postures)));
  return mean;
}

export function poseOf(example: Movement): HeldPose {
  const mean = meanPosture(example);
  return Array.from({ length: PART.rise / 3 }, (_, bone) => {
    const part = 3 * bone;
    const tolerance = part >= PART.leftThigh && part < PART.spine ? LEG_TOLERANCE : TOLERANCE;
    return { part, direction: vec3.normalize(newVec3(), mean.subarray(part)), tolerance };
  });
}
