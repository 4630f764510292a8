import { InputError, suggestName } from '../errors.js';
import { LimitedMotion, type MotionLimits } from '../math/limited-motion.js';
import { lerp, unwrapAngle } from '../math/scalars.js';
import { motionLimits } from '../rig/joint-limits.js';
import type { Pose } from '../rig/pose.js';
import { NodeKind, type Rig } from '../rig/rig.js';
import type { ControlOptions } from './robot-controllers.js';

/** For a hinge whose file has none, in rad/s and rad/s². */
const [VELOCITY, ACCELERATION] = [3, 10];
/** Radians that the robot may be behind its command, besides what it moves in `LAG` seconds. */
const [TOLERANCE, LAG] = [0.3, 0.15];
/** A slider takes a hinge's defaults as those of a lever of this many metres. */
const LEVER = 0.2;

/** One commanded joint of a real robot. */
export class RobotJoint {
  readonly motion = new LimitedMotion();
  private readonly index: number;
  private readonly limits: MotionLimits;
  private readonly tolerance: number;
  /** A wheel's state may be whole turns away from the mapping's, and may wrap. */
  private readonly isEndless: boolean;
  private rampFrom = 0;
  private turns = 0;

  constructor(
    readonly name: string,
    rig: Rig,
    { controlAcceleration = ACCELERATION, controlTolerance = TOLERANCE }: ControlOptions,
  ) {
    const names = rig.joints.map((joint) => joint.name);
    this.index = names.indexOf(name);
    if (this.index < 0) {
      const remedy = names.length > 0 ? suggestName(name, names) : 'Choose a robot.';
      throw new InputError({ cause: `the character has no joint "${name}" to control`, remedy });
    }
    const isSlider = rig.kinds[rig.joints[this.index].node] === NodeKind.slider;
    const unit = isSlider ? LEVER : 1;
    const { lower, upper, velocity, acceleration } = motionLimits(rig, this.index);
    this.limits = {
      lower,
      upper,
      velocity: velocity < Infinity ? velocity : unit * VELOCITY,
      acceleration: acceleration < Infinity ? acceleration : unit * controlAcceleration,
    };
    this.tolerance = unit * controlTolerance;
    this.isEndless = !isSlider && lower === -Infinity && upper === Infinity;
  }

  /** How far the robot is from its command, if that is too far. */
  shortfall(measured: number): number | undefined {
    const { value, speed } = this.motion;
    const behind = Math.abs(value - measured - this.turnsIn(value - measured));
    return behind > this.tolerance + LAG * Math.abs(speed) ? behind : undefined;
  }

  startRamp(pose: Pose): void {
    this.rampFrom = this.motion.value;
    this.turns = this.turnsIn(this.rampFrom - pose.values[this.index]);
  }

  /** `share` is how far the ramp has come, from 0 to 1. */
  follow(pose: Pose, share: number, step: number, scale: number): void {
    const goal = lerp(this.rampFrom, pose.values[this.index] + this.turns, share);
    const { lower, upper, ...rates } = this.scaled(scale);
    // A robot that was found out of its range comes into it along the ramp.
    const [least, most] = [Math.min(lower, goal), Math.max(upper, goal)];
    this.motion.follow(goal, step, share < 1 ? { ...rates, lower: least, upper: most } : { ...rates, lower, upper });
  }

  /** At the whole limit, as a low scale must not make a stop longer. */
  brake(step: number): void {
    this.motion.brake(step, this.limits);
  }

  private scaled(scale: number): MotionLimits {
    const { velocity, acceleration } = this.limits;
    const isTooFast = Math.abs(this.motion.speed) > scale * velocity;
    return { ...this.limits, velocity: scale * velocity, acceleration: (isTooFast ? 1 : scale) * acceleration };
  }

  private turnsIn(angle: number): number {
    return this.isEndless ? angle - unwrapAngle(angle) : 0;
  }
}
