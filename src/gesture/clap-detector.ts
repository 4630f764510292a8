// Lengths here are in arm bones, about 0.27 m for an adult.
import { vec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';
import { isUsable } from '../tracking/sanitise.js';
import type { GestureEvent } from './event.js';
import { PART } from './posture.js';

const ARMS = [JOINT.left_shoulder, JOINT.right_shoulder];
/** The gap between the wrists of hands that touch, with room for a tracker's error. */
const TOUCHING = 0.8;
/** How far the gap must close, at what mean speed a second, and how far it must then open. */
const RUSH = 0.45;
const RUSH_SPEED = 2;
const PARTING = 0.4;
/** A gap that closes slower than this has stopped, and one that closes faster is a tracker's jump. */
const SLOWEST = 1;
const FASTEST = 60;
/** Seconds without a clap after which applause is over, and another can fire. */
const PAUSE = 0.8;

/** Hands that stay together for more seconds than this are clasped. */
const LONGEST_TOUCH = 0.8;

/**
 * Fires when the wrists rush together in front of the body and part again. It sees every frame, as the hands meet
 * only briefly.
 */
export class ClapDetector {
  /** The gap between the wrists in the frame before, where the present rush began, and where the last one ended. */
  private readonly last = { gap: NaN, time: 0 };
  private readonly wide = { gap: NaN, time: 0 };
  private readonly touch = { gap: NaN, time: -Infinity };
  private start = 0;
  private clappedAt = -Infinity;

  push(body: Body, posture: Float64Array, time: number): GestureEvent | undefined {
    const { last, wide, touch } = this;
    const gap = wristGap(body);
    const speed = (last.gap - gap) / (time - last.time);
    const isClosing = speed > SLOWEST && speed < FASTEST;
    if (!isClosing) {
      const rush = wide.gap - last.gap;
      const isQuick = rush > RUSH && rush > RUSH_SPEED * (last.time - wide.time);
      if (isQuick && last.gap < TOUCHING && handsAreInFront(posture)) {
        Object.assign(touch, last);
        this.start = wide.time;
      }
      wide.gap = gap;
      wide.time = time;
    }
    last.gap = gap;
    last.time = time;
    if (time - touch.time > LONGEST_TOUCH || !(gap - touch.gap > PARTING)) return undefined;
    const isFirst = touch.time - this.clappedAt > PAUSE;
    this.clappedAt = touch.time;
    touch.time = -Infinity;
    return isFirst ? { name: 'clap', start: this.start, end: time } : undefined;
  }

  reset(): void {
    this.last.gap = NaN;
    this.touch.time = this.clappedAt = -Infinity;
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
