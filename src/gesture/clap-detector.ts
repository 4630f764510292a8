// Lengths here are in arm bones, about 0.27 m for an adult.
import { vec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';
import { isUsable } from '../body/sanitise.js';
import type { GestureEvent } from './event.js';
import { PART } from './posture.js';

const ARMS = [JOINT.left_shoulder, JOINT.right_shoulder];
/** Seconds without a clap after which applause is over, and another can fire. */
const PAUSE = 0.8;

/** Fires when the wrists rush together in front of the body. It sees every frame, as the hands meet only briefly. */
export class ClapDetector {
  /** The gap between the wrists in the frame before, and where the present rush began. */
  private gap = NaN;
  private time = 0;
  private wideGap = 0;
  private wideAt = 0;
  private clappedAt = -Infinity;

  push(body: Body, posture: Float64Array, time: number): GestureEvent | undefined {
    const gap = wristGap(body);
    const { gap: closest, time: end, wideGap, wideAt: start } = this;
    this.gap = gap;
    this.time = time;
    if (closest - gap > 1 * (time - end)) return undefined;
    // The hands have stopped closing.
    this.wideGap = gap;
    this.wideAt = time;
    const rush = wideGap - closest;
    const isClap = closest < 0.9 && rush > 0.45 && rush > 2 * (end - start) && handsAreInFront(posture);
    if (!isClap) return undefined;
    const isFirst = end - this.clappedAt > PAUSE;
    this.clappedAt = end;
    return isFirst ? { name: 'clap', start, end } : undefined;
  }

  reset(): void {
    this.gap = NaN;
    this.clappedAt = -Infinity;
  }
}

/** NaN unless both arms were seen. */
function wristGap({ joints }: Body): number {
  let length = 0;
  for (const shoulder of ARMS) {
    for (let index = shoulder; index < shoulder + 2; index++) {
      if (!isUsable(joints[index + 1], 0)) return NaN;
      length += vec3.distance(joints[index].position, joints[index + 1].position) / 4;
    }
  }
  return vec3.distance(joints[JOINT.left_wrist].position, joints[JOINT.right_wrist].position) / length;
}

function handsAreInFront(posture: Float64Array): boolean {
  return (
    isInFront(posture, PART.leftUpperArm) && isInFront(posture, PART.rightUpperArm) && posture[PART.spine + 2] > 0.85
  );
}

function isInFront(posture: Float64Array, arm: number): boolean {
  const height = posture[arm + 2] + posture[arm + 5];
  return posture[arm] + posture[arm + 3] > 0.5 && height > -1.5 && height < 1;
}
