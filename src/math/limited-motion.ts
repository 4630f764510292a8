import { clamp } from './scalars.js';

/** Those that are infinite do not bind. */
export interface MotionLimits {
  readonly lower: number;
  readonly upper: number;
  readonly velocity: number;
  readonly acceleration: number;
}

/**
 * One value that goes to its goal in the least time that its limits allow. Its steps are samples of one exact
 * trapezoidal profile, so the limits hold between any of them, however uneven they are.
 */
export class LimitedMotion {
  speed = 0;

  constructor(public value = 0) {}

  restAt(value: number): number {
    this.speed = 0;
    return (this.value = value);
  }

  /** Advances by `step` seconds. A value that starts out of its range comes into it like any other. */
  follow(wanted: number, step: number, limits: MotionLimits): number {
    const { value, speed } = this;
    const { lower, upper, velocity } = limits;
    const goal = clamp(wanted, lower, upper);
    if (limits.acceleration === Infinity)
      return this.restAt(velocity === Infinity ? goal : clamp(goal, value - velocity * step, value + velocity * step));
    const acceleration = this.accelerationFor(limits);
    // From here on, the way that it must go once it has braked is positive.
    const way = Math.sign(goal - this.restingPlace(limits)) || Math.sign(speed);
    const [start, distance] = [way * speed, way * (goal - value)];
    const peak = Math.min(velocity, Math.sqrt(Math.max(0, acceleration * distance + start ** 2 / 2)));
    const [rising, braking] = [Math.abs(peak - start) / acceleration, peak / acceleration];
    const cruising = peak > 0 ? Math.max(0, (distance - ((start + peak) * rising + peak * braking) / 2) / peak) : 0;
    if (step >= rising + cruising + braking) return this.restAt(goal);
    const rise = Math.min(step, rising);
    const brake = Math.max(0, step - rising - cruising);
    const risen = start + Math.sign(peak - start) * acceleration * rise;
    const gone = ((start + risen) * rise) / 2 + peak * (step - rise) - (acceleration * brake ** 2) / 2;
    this.speed = way * (risen - acceleration * brake);
    return (this.value = clamp(value + way * gone, Math.min(lower, value), Math.max(upper, value)));
  }

  /** Comes to rest as soon as it can, wherever that is. */
  brake(step: number, limits: MotionLimits): number {
    const acceleration = this.accelerationFor(limits);
    return this.follow(this.restingPlace(limits), step, { ...limits, acceleration, lower: -Infinity, upper: Infinity });
  }

  private restingPlace(limits: MotionLimits): number {
    const { value, speed } = this;
    const place = value + (speed * Math.abs(speed)) / (2 * this.accelerationFor(limits));
    return clamp(place, Math.min(limits.lower, value), Math.max(limits.upper, value));
  }

  /** A limit that was lowered on the way must not carry it past the end of its range. */
  private accelerationFor({ lower, upper, acceleration }: MotionLimits): number {
    const room = this.speed > 0 ? upper - this.value : this.value - lower;
    return room > 0 ? Math.max(acceleration, this.speed ** 2 / (2 * room)) : acceleration;
  }
}
