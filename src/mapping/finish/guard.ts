import { LimitedMotion, type MotionLimits } from '../../math/limited-motion.js';
import { clamp } from '../../math/scalars.js';
import { motionLimits } from '../../rig/joint-limits.js';
import { applyMimics, copyPose, createPose, type Channels, type Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { MapperOptions } from '../mapper.js';

/** The last word on a Pose, whatever wrote it: finite, within the limits, no faster than they allow, mimics in step. */
export class JointGuard {
  private readonly limits: readonly MotionLimits[];
  private readonly previous: Pose;
  private readonly motions: readonly LimitedMotion[];

  constructor(
    private readonly rig: Rig,
    private readonly channels: Channels,
    private readonly options: MapperOptions,
  ) {
    this.limits = rig.joints.map((_joint, index) => motionLimits(rig, index));
    this.previous = createPose(rig);
    this.motions = rig.joints.map(() => new LimitedMotion());
  }

  /** `step` is the seconds since the last Pose; undefined if none counts. */
  guard(pose: Pose, step: number | undefined): void {
    const { rig, previous, motions, limits } = this;
    if (!this.isFinite(pose)) copyPose(pose, previous);
    const limitSpeed = step !== undefined && !this.options.raw;
    for (let index = 0; index < motions.length; index++) {
      const wanted = pose.values[index];
      pose.values[index] = limitSpeed
        ? motions[index].follow(wanted, step, limits[index])
        : motions[index].restAt(clamp(wanted, limits[index].lower, limits[index].upper));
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
