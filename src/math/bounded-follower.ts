import { approachShare, clamp } from './scalars.js';

/** Seconds over which the target's own speed is averaged. */
const SPEED_MEMORY = 0.02;
/** The share of the acceleration that braking counts on, which leaves the rest for a target that moves. */
const BRAKING = 0.7;
/** It takes on no more of the target's speed than it can shed in this many seconds, should the target turn back. */
const STOPPING = 0.05;

/** Follows a target as closely as a bound on acceleration allows, and brakes so as not to overshoot it. */
export class BoundedFollower {
  value = 0;
  private speed = 0;
  private target = 0;
  private targetSpeed = 0;

  reset(value: number): void {
    this.value = this.target = value;
    this.speed = this.targetSpeed = 0;
  }

  /** A small error closes in `time` seconds. `lead`, from 0 to 1, is how much of the target's speed it takes on. */
  follow(target: number, step: number, time: number, acceleration: number, lead: number): number {
    if (step <= 0) return this.value;
    this.targetSpeed += approachShare(step, SPEED_MEMORY) * ((lead * (target - this.target)) / step - this.targetSpeed);
    this.targetSpeed = clamp(this.targetSpeed, -STOPPING * acceleration, STOPPING * acceleration);
    this.target = target;
    const error = target - this.value - this.targetSpeed * step;
    const fastest = Math.sqrt(2 * BRAKING * acceleration * Math.abs(error));
    const wanted = this.targetSpeed + clamp((error * approachShare(step, time)) / step, -fastest, fastest);
    this.speed += clamp(wanted - this.speed, -acceleration * step, acceleration * step);
    return (this.value += this.speed * step);
  }

  /** For a floor that cannot wait. */
  keepAbove(least: number): number {
    if (this.value < least) [this.value, this.speed] = [least, Math.max(0, this.speed)];
    return this.value;
  }
}
