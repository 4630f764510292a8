import { clamp } from '../../math/scalars.js';
import { freeRange } from '../../rig/joint-limits.js';
import { applyMimics, copyPose, createPose, type Channels, type Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { MapperOptions } from '../mapper.js';

/** The last word on a Pose, whatever wrote it: finite, within the limits, no faster than they allow, mimics in step. */
export class JointGuard {
  private readonly ranges: readonly (readonly [number, number])[];
  private readonly previous: Pose;
  private readonly speeds: Float64Array;

  constructor(
    private readonly rig: Rig,
    private readonly channels: Channels,
    private readonly options: MapperOptions,
  ) {
    this.ranges = rig.joints.map((_joint, index) => freeRange(rig, index));
    this.previous = createPose(rig);
    this.speeds = new Float64Array(rig.joints.length);
  }

  /** `step` is the seconds since the last Pose; undefined if none counts. */
  guard(pose: Pose, step: number | undefined): void {
    const { rig, previous } = this;
    if (!this.isFinite(pose)) copyPose(pose, previous);
    const limitSpeed = step !== undefined && !this.options.raw;
    for (let index = 0; index < rig.joints.length; index++) {
      const { velocity, acceleration } = rig.joints[index];
      const last = previous.values[index];
      let value = clamp(pose.values[index], this.ranges[index][0], this.ranges[index][1]);
      if (limitSpeed && acceleration) {
        // No faster than it can brake from, in steps of this length, before its goal.
        const [change, speed] = [acceleration * step, this.speeds[index]];
        const most = Math.sqrt(change ** 2 / 4 + 2 * acceleration * Math.abs(value - last)) - change / 2;
        const wanted = clamp(value - last, -most * step, most * step);
        value = last + clamp(wanted, (speed - change) * step, (speed + change) * step);
      }
      if (limitSpeed && velocity < Infinity) value = clamp(value, last - velocity * step, last + velocity * step);
      pose.values[index] = clamp(value, this.ranges[index][0], this.ranges[index][1]);
      if (step !== 0) this.speeds[index] = step ? (pose.values[index] - last) / step : 0;
    }
    applyMimics(pose, rig);
    copyPose(previous, pose);
  }

  private isFinite({ values, rotations, translations, rootPosition, rootRotation }: Pose): boolean {
    let sum = rootPosition[0] + rootPosition[1] + rootPosition[2];
    for (let index = 0; index < 4; index++) sum += rootRotation[index];
    for (let index = 0; index < values.length; index++) sum += values[index];
    for (const node of this.channels.rotations) for (let at = node * 4; at < node * 4 + 4; at++) sum += rotations[at];
    for (const node of this.channels.translations)
      for (let at = node * 3; at < node * 3 + 3; at++) sum += translations[at];
    return Number.isFinite(sum);
  }
}
