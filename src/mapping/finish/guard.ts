import { clamp } from '../../math/scalars.js';
import { freeRange } from '../../rig/joint-limits.js';
import { applyMimics, copyPose, createPose, type Channels, type Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { MapperOptions } from '../mapper.js';

/** The last word on a Pose, whatever wrote it: finite, within the limits, no faster than they allow, mimics in step. */
export class JointGuard {
  private readonly ranges: readonly (readonly [number, number])[];
  private readonly previous: Pose;

  constructor(
    private readonly rig: Rig,
    private readonly channels: Channels,
    private readonly options: MapperOptions,
  ) {
    this.ranges = rig.joints.map((_joint, index) => freeRange(rig, index));
    this.previous = createPose(rig);
  }

  /** `step` is the seconds since the last Pose; undefined if none counts. */
  guard(pose: Pose, step: number | undefined): void {
    const { rig, previous } = this;
    if (!this.isFinite(pose)) copyPose(pose, previous);
    const limitSpeed = step !== undefined && !this.options.raw;
    for (let index = 0; index < rig.joints.length; index++) {
      const { velocity } = rig.joints[index];
      let value = pose.values[index];
      if (limitSpeed && velocity < Infinity) {
        value = clamp(value, previous.values[index] - velocity * step, previous.values[index] + velocity * step);
      }
      pose.values[index] = clamp(value, this.ranges[index][0], this.ranges[index][1]);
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
