// Lengths here are in arm bones, from the shoulder: a hand hangs at a height of −2 and reaches up to 2.
import type { Side } from '../body/joints.js';
import type { Detector, GestureEvent } from './event.js';
import { PART } from './posture.js';

/** Below this height a hand is down. */
const LOWEST = -1.45;
/** A hand has turned once it has come back this far. */
const TURN = 0.15;
/** The least width of a stroke: with the forearm up, with it level, and where there are only two strokes. */
const RAISED_WIDTH = 0.22;
const LEVEL_WIDTH = 0.9;
const THERE_AND_BACK_WIDTH = 0.6;
/** Seconds. */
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
  /** The strokes before the present one, and the last one's width. */
  private count = 0;
  private width = 0;
  /** The hand, with the height of its forearm alone: now, at its last turning point, and at the farthest that it has gone since. */
  private readonly now = { side: 0, height: 0, forearm: 0, time: 0 };
  private readonly from = { ...this.now };
  private readonly to = { ...this.now };
  /** The lowest and highest that the hand has been in this run. */
  private lowest = 0;
  private highest = 0;

  constructor(side: Side) {
    this.own = side === 'left' ? PART.leftUpperArm : PART.rightUpperArm;
    this.other = side === 'left' ? PART.rightUpperArm : PART.leftUpperArm;
  }

  /** Whether the hand has now waved. */
  push(posture: Float64Array, time: number): boolean {
    const { now, from, to, own, other } = this;
    now.side = posture[own + 1] + posture[own + 4];
    now.height = posture[own + 2] + posture[own + 5];
    now.forearm = posture[own + 5];
    now.time = time;
    const isAlone = posture[other + 2] + posture[other + 5] < LOWEST;
    const wasUp = this.isUp;
    // Two hands that move lower than this are running, clapping or talking.
    this.isUp = isAlone ? now.height > LOWEST : now.height > -0.1 && now.forearm > 0.4;
    if (!this.isUp || !wasUp) {
      this.count = 0;
      Object.assign(from, now);
      Object.assign(to, now);
      return false;
    }
    const onward = (now.side - to.side) * Math.sign(to.side - from.side);
    if (onward < -TURN) this.turn();
    if (onward < -TURN || onward >= 0) Object.assign(to, now);
    // A stroke has not begun while the hand lingers at its turning point.
    if (Math.abs(to.side - from.side) < TURN / 2) {
      from.height = now.height;
      from.forearm = now.forearm;
      from.time = time;
    }
    this.lowest = Math.min(this.lowest, now.height);
    this.highest = Math.max(this.highest, now.height);
    if (this.count === 0 || to.time < time || !this.isStroke()) return false;
    // A hand that also goes far up and down is drawing or throwing.
    if (isAlone && this.lowest < -0.4 && this.highest - this.lowest > 1.1) {
      this.count = 0;
      return false;
    }
    this.activeAt = time;
    // There and back is a wave if it is wide. A small one needs a third stroke.
    return this.count > 1 || Math.min(this.width, Math.abs(to.side - from.side)) > THERE_AND_BACK_WIDTH;
  }

  reset(): void {
    this.isUp = false;
    this.activeAt = -Infinity;
  }

  private turn(): void {
    const { from, to } = this;
    if (!this.isStroke()) this.count = 0;
    else {
      if (this.count++ === 0) this.start = from.time;
      this.width = Math.abs(to.side - from.side);
    }
    if (this.count === 0) this.lowest = this.highest = to.height;
    Object.assign(from, to);
  }

  /** A stroke is quick and about level. Unless the forearm points up, it must also be wide. */
  private isStroke(): boolean {
    const { from, to } = this;
    const width = Math.abs(to.side - from.side);
    const isRaised = Math.max(from.forearm, to.forearm) > 0.5;
    const slope = Math.abs(to.height - from.height) / width;
    if (to.time - from.time > SLOWEST_STROKE) return false;
    return isRaised ? width > RAISED_WIDTH && slope < 1 : width > LEVEL_WIDTH && slope < 0.6;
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
