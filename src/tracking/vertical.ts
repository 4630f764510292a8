import { mat3, vec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';
import { DEGREE, smoothstep } from '../math/scalars.js';
import { angleBetween, directionBetween, newVec3, UP } from '../math/vectors.js';

/** A performer is upright while their hips are within this angle of the line from their ankles to their shoulders. */
const STRAIGHT = [18 * DEGREE, 32 * DEGREE];
/** And while that line is at least this share of the length of their legs and trunk. */
const STRETCHED = [0.85, 0.93];
/** Seconds of evidence after which the vertical is known, and beyond which the oldest fades. */
const [KNOWN, MEMORY] = [1, 60];
/** Once it is known, someone who is straight but further than this from it is leaning or lying. */
const LEANING = [20 * DEGREE, 35 * DEGREE];
/** No sensor looks up or down more steeply. A body that is tilted further lies, unless the sensor is on its side. */
export const STEEPEST_CAMERA = 50 * DEGREE;
/** How much a metre of the floor that the feet have crossed counts, against the performer's own line. */
const FLOOR_SAY = 0.5;

const [ankles, hips, shoulders, line, lower, upper, next] = Array.from({ length: 7 }, () => newVec3());
const system = new Float64Array(9);

/** The line from between the ankles to between the shoulders. */
export function uprightOf(out: vec3, { joints }: Body): vec3 {
  vec3.lerp(ankles, joints[JOINT.left_ankle].position, joints[JOINT.right_ankle].position, 0.5);
  vec3.lerp(shoulders, joints[JOINT.left_shoulder].position, joints[JOINT.right_shoulder].position, 0.5);
  return directionBetween(out, ankles, shoulders);
}

/**
 * Which way is up, in a tracker's frame, with no still moment. Gravity keeps a moving person over their feet on average,
 * and their feet keep to one plane. Least squares weighs the two.
 */
export class Vertical {
  readonly up = vec3.copy(newVec3(), UP);
  /** Seconds for which someone has been seen upright. */
  private evidence = 0;
  private readonly line = newVec3();
  /** The mean place of the lower ankle, and its covariance. */
  private readonly foot = newVec3();
  private readonly spread = new Float64Array(9);

  get isKnown(): boolean {
    return this.evidence >= KNOWN;
  }

  reset(): void {
    this.evidence = 0;
  }

  /** Takes a complete Body that stands for this many seconds. `isSure` says that it is known to stand. */
  observe(body: Body, seconds: number, isSure = false): void {
    const { joints } = body;
    uprightOf(line, body);
    const weight = seconds * (isSure ? 1 : this.uprightness(body));
    if (!(weight > 0)) return;
    this.evidence = Math.min(MEMORY, this.evidence + weight);
    const share = Math.min(1, weight / this.evidence);
    vec3.lerp(this.line, this.line, line, share);

    const [left, right] = [joints[JOINT.left_ankle].position, joints[JOINT.right_ankle].position];
    vec3.subtract(next, vec3.dot(left, line) < vec3.dot(right, line) ? left : right, this.foot);
    vec3.scaleAndAdd(this.foot, this.foot, next, share);
    for (let at = 0; at < 9; at++)
      this.spread[at] = (1 - share) * (this.spread[at] + share * next[at % 3] * next[(at / 3) | 0]);

    // The least of |up − line|² + say × the variance of the feet's height.
    for (let at = 0; at < 9; at++) system[at] = FLOOR_SAY * this.spread[at] + Number(at % 4 === 0);
    if (mat3.invert(system, system)) vec3.normalize(this.up, vec3.transformMat3(this.up, this.line, system));
  }

  /** From 0 to 1. It follows `uprightOf` on the same Body. */
  private uprightness({ joints }: Body): number {
    if (joints[JOINT.left_ankle].confidence * joints[JOINT.right_ankle].confidence === 0) return 0;
    vec3.lerp(hips, joints[JOINT.left_hip].position, joints[JOINT.right_hip].position, 0.5);
    const bend = angleBetween(vec3.subtract(lower, hips, ankles), vec3.subtract(upper, shoulders, hips));
    let length = vec3.length(upper);
    for (const hip of [JOINT.left_hip, JOINT.right_hip])
      for (const joint of [hip, hip + 1])
        length += vec3.distance(joints[joint].position, joints[joint + 1].position) / 2;
    const straight =
      (1 - smoothstep(STRAIGHT[0], STRAIGHT[1], bend)) *
      smoothstep(STRETCHED[0], STRETCHED[1], vec3.distance(ankles, shoulders) / length);
    if (this.isKnown) return straight * (1 - smoothstep(LEANING[0], LEANING[1], angleBetween(line, this.up)));
    // People lie on their backs or fronts. One who seems to lie straight on their side is seen by a sensor on its side.
    const across = directionBetween(next, joints[JOINT.right_shoulder].position, joints[JOINT.left_shoulder].position);
    const isRolled = Math.abs(across[2]) > Math.cos(STEEPEST_CAMERA);
    return isRolled || angleBetween(line, UP) < STEEPEST_CAMERA ? straight : 0;
  }
}
