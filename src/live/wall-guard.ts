import { quat, vec3 } from 'gl-matrix';
import { LimitedMotion, type MotionLimits } from '../math/limited-motion.js';
import { angleBetweenRotations } from '../math/rotations.js';
import { clamp } from '../math/scalars.js';
import type { Cast } from '../pipeline/cast.js';
import { motionLimits } from '../rig/joint-limits.js';
import { applyMimics, copyPose, createPose, type Pose } from '../rig/pose.js';
import type { Rig } from '../rig/rig.js';
import type { StagedFrame } from './events.js';
import { clock, laterStamp, TICK } from './meter.js';

/** Seconds. A longer silence earns no longer a step, as hardware takes a message at once however long it has waited. */
const LONGEST_STEP = 2 * TICK;
/** No file limits the root. These are a running dancer's, in m/s and rad/s. */
const [ROOT_SPEED, ROOT_TURNING] = [5, 4 * Math.PI];

interface Copy {
  readonly pose: Pose;
  /** What went out before `pose`. None before the first frame. */
  last?: Pose;
}

/**
 * The pipeline keeps to the joints' limits in the source's time, which seeks, bursts and fast playback break. This
 * keeps to them between the stamps that go out, and adds frames of its own while it is behind.
 */
export class WallGuard {
  private rig: Rig | undefined;
  private limits: readonly MotionLimits[] = [];
  private copies: Copy[] = [];
  /** By slot and joint name, so that a joint has no step when its robot is opened again. */
  private readonly motions: Map<string, LimitedMotion>[] = [];
  private stamp = 0;
  private catchUp: NodeJS.Timeout | undefined;

  constructor(private readonly send: (frame: StagedFrame) => void) {}

  pass({ character: { rig } }: Cast, frame: StagedFrame): void {
    if (rig !== this.rig) {
      this.limits = rig.joints.map((_joint, index) => motionLimits(rig, index));
      this.copies = frame.performances.map(() => ({ pose: createPose(rig) }));
      this.rig = rig;
    }
    // A source's next frame is likely to come before a long step has passed.
    this.advance(rig, frame, LONGEST_STEP);
  }

  close(): void {
    clearTimeout(this.catchUp);
  }

  private advance(rig: Rig, frame: StagedFrame, patience: number): void {
    const stamp = laterStamp(this.stamp, frame.stamp);
    const gap = stamp - this.stamp;
    this.stamp = stamp;
    let isBehind = false;
    const performances = frame.performances.map(({ slot, id, tracking, body, pose: wanted }) => {
      const copy = this.copies[slot];
      const pose = copyPose(copy.pose, wanted);
      const [jointsLag, rootLags] = [
        this.limitJoints(rig, slot, pose, gap),
        copy.last && limitRoot(pose, copy.last, gap),
      ];
      isBehind ||= jointsLag || rootLags === true;
      copy.last = copyPose(copy.last ?? createPose(rig), pose);
      return { slot, id, tracking, body, pose };
    });
    this.close();
    const again = (): void => this.advance(rig, { ...frame, stamp: clock(), source: undefined }, TICK);
    if (isBehind) this.catchUp = setTimeout(again, patience * 1000).unref();
    this.send({ ...frame, stamp, performances });
  }

  /** Returns whether any is behind. */
  private limitJoints(rig: Rig, slot: number, pose: Pose, gap: number): boolean {
    const motions = (this.motions[slot] ??= new Map());
    let isBehind = false;
    rig.joints.forEach(({ name, mimic }, index) => {
      if (mimic) return;
      const [wanted, limits] = [pose.values[index], this.limits[index]];
      let motion = motions.get(name);
      if (!motion) motions.set(name, (motion = new LimitedMotion(wanted)));
      // Another robot's joint of this name may have had a wider range.
      motion.value = clamp(motion.value, limits.lower, limits.upper);
      if (gap > LONGEST_STEP) motion.brake(gap - LONGEST_STEP, limits);
      pose.values[index] = motion.follow(wanted, Math.min(gap, LONGEST_STEP), limits);
      isBehind ||= motion.speed !== 0 || motion.value !== clamp(wanted, limits.lower, limits.upper);
    });
    applyMimics(pose, rig);
    return isBehind;
  }
}

/** Returns whether it is behind. */
function limitRoot({ rootPosition, rootRotation }: Pose, last: Pose, gap: number): boolean {
  const step = Math.min(gap, LONGEST_STEP);
  const moved = (ROOT_SPEED * step) / vec3.distance(last.rootPosition, rootPosition);
  const turned = (ROOT_TURNING * step) / angleBetweenRotations(last.rootRotation, rootRotation);
  if (moved < 1) vec3.lerp(rootPosition, last.rootPosition, rootPosition, moved);
  if (turned < 1) quat.slerp(rootRotation, last.rootRotation, rootRotation, turned);
  return moved < 1 || turned < 1;
}
