import { clamp, DEGREE } from '../math/scalars.js';
import type { Detector, GestureEvent } from './event.js';
import { LEAST_CHANGE } from './movement.js';
import { POSTURE_WIDTH } from './posture.js';

/** A bone of a pose: its `PART`, its unit direction, and how many degrees it may be off. */
export interface PoseBone {
  readonly part: number;
  readonly direction: ArrayLike<number>;
  readonly tolerance: number;
}

export type HeldPose = readonly PoseBone[];

/** Seconds for which a pose must be held, so that passing through it fires nothing. */
const HOLD_TIME = 0.5;
/** A pose can fire again once it has been left by this many more degrees, for this many seconds. */
const RELEASE_ANGLE = 12;
const RELEASE_TIME = 0.3;

/** How many degrees the worst bone is beyond its tolerance. At 0 or less the posture is the pose. */
export function excessOver(pose: HeldPose, posture: Readonly<Float64Array>): number {
  let worst = -Infinity;
  for (const { part, direction, tolerance } of pose) {
    const x = posture[part];
    const y = posture[part + 1];
    const z = posture[part + 2];
    const cos = (x * direction[0] + y * direction[1] + z * direction[2]) / (Math.sqrt(x * x + y * y + z * z) || 1);
    worst = Math.max(worst, Math.acos(clamp(cos, -1, 1)) / DEGREE - tolerance);
  }
  return worst;
}

/** Fires once when any of the poses has been held still. */
export class PoseDetector implements Detector {
  /** The posture in which the present stillness began. */
  private readonly anchor = new Float64Array(POSTURE_WIDTH);
  private stillSince = Infinity;
  private nearAt = -Infinity;
  private hasFired = false;

  constructor(
    private readonly name: string,
    private readonly poses: readonly HeldPose[],
  ) {}

  push(posture: Float64Array, time: number): GestureEvent | undefined {
    let excess = Infinity;
    for (const pose of this.poses) excess = Math.min(excess, excessOver(pose, posture));
    if (excess <= RELEASE_ANGLE) this.nearAt = time;
    else if (time - this.nearAt > RELEASE_TIME) this.hasFired = false;

    if (excess > 0) this.stillSince = Infinity;
    else if (this.stillSince > time || this.hasMoved(posture)) {
      this.stillSince = time;
      this.anchor.set(posture);
    }
    if (this.hasFired || time - this.stillSince < HOLD_TIME) return undefined;
    this.hasFired = true;
    return { name: this.name, start: this.stillSince, end: time };
  }

  reset(): void {
    this.stillSince = Infinity;
    this.hasFired = false;
  }

  /** Only the pose's own bones count: legs that jitter do not spoil a T-pose. */
  private hasMoved(posture: Float64Array): boolean {
    for (const { part } of this.poses[0]) {
      let sum = 0;
      for (let at = part; at < part + 3; at++) sum += (posture[at] - this.anchor[at]) ** 2;
      if (sum > (0.75 * LEAST_CHANGE) ** 2) return true;
    }
    return false;
  }
}
