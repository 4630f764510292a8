// Lengths here are in arm bones, from the shoulder: a hand hangs at a height of −2 and reaches up to 2.
import type { Side } from '../body/joints.js';
import { lerp, smoothstep } from '../math/scalars.js';
import type { Detector, GestureEvent } from './event.js';
import { PART } from './posture.js';

/** Below this height a hand is down. */
const LOWEST = -1.45;
/** A hand has turned once it has come back this far. */
const TURN = 0.15;
const SLOWEST_STROKE = 1.2;
/** Seconds without a stroke after which a wave is over, and another can fire. */
const PAUSE = 1;

/** Follows one hand from side to side, and counts its strokes. */
class Strokes {
  /** When the present run of strokes began, and when it last went on. */
  start = 0;
  activeAt = -Infinity;
  private readonly own: number;
  private readonly other: number;
  private isUp = false;
  /** The strokes before the present one, and their summed width. */
  private count = 0;
  private width = 0;
  /** The present stroke, from its turning point to the farthest that it has gone. */
  private readonly from = { side: 0, height: 0, time: 0 };
  private readonly to = { side: 0, height: 0, time: 0 };

  constructor(side: Side) {
    this.own = side === 'left' ? PART.leftUpperArm : PART.rightUpperArm;
    this.other = side === 'left' ? PART.rightUpperArm : PART.leftUpperArm;
  }

  /** Whether the hand has now waved. */
  push(posture: Float64Array, time: number): boolean {
    const { from, to, own } = this;
    const side = posture[own + 1] + posture[own + 4];
    const height = posture[own + 2] + posture[own + 5];
    const otherIsDown = posture[this.other + 2] + posture[this.other + 5] < LOWEST;
    const wasUp = this.isUp;
    // Two hands that move below the shoulders are running, clapping or talking.
    this.isUp = otherIsDown ? height > LOWEST : height > -0.1;
    if (!this.isUp || !wasUp) {
      this.count = this.width = 0;
      from.side = to.side = side;
      from.height = to.height = height;
      from.time = to.time = time;
      return false;
    }
    const onward = (side - to.side) * Math.sign(to.side - from.side);
    if (onward < -TURN) {
      if (!this.isStroke()) this.count = this.width = 0;
      else {
        if (this.count++ === 0) this.start = from.time;
        this.width += Math.abs(to.side - from.side);
      }
      Object.assign(from, to);
    } else if (onward < 0) return false;
    to.side = side;
    to.height = height;
    to.time = time;
    if (Math.abs(side - from.side) < TURN / 2) {
      from.height = height;
      from.time = time;
    }
    if (this.count === 0 || !this.isStroke()) return false;
    this.activeAt = time;
    // There and back is a wave if it is wide. A small one needs a third stroke.
    return this.count > 1 || this.width + Math.abs(side - from.side) > 1.6;
  }

  reset(): void {
    this.isUp = false;
    this.activeAt = -Infinity;
  }

  /** A stroke is quick and level. The lower the hand, the wider it must be. */
  private isStroke(): boolean {
    const { from, to } = this;
    const width = Math.abs(to.side - from.side);
    const leastWidth = lerp(0.9, 0.22, smoothstep(-0.8, -0.2, (from.height + to.height) / 2));
    return (
      width > leastWidth && Math.abs(to.height - from.height) < 0.7 * width && to.time - from.time < SLOWEST_STROKE
    );
  }
}

/** Fires once for a wave of either hand or both, however long it goes on. */
export class WaveDetector implements Detector {
  private readonly hands = [new Strokes('left'), new Strokes('right')];
  private hasFired = false;

  push(posture: Float64Array, time: number): GestureEvent | undefined {
    const [left, right] = this.hands;
    if (time - Math.max(left.activeAt, right.activeAt) > PAUSE) this.hasFired = false;
    let waving: Strokes | undefined;
    for (const hand of this.hands) if (hand.push(posture, time)) waving = hand;
    if (!waving || this.hasFired) return undefined;
    this.hasFired = true;
    return { name: 'wave', start: waving.start, end: time };
  }

  reset(): void {
    for (const hand of this.hands) hand.reset();
  }
}
