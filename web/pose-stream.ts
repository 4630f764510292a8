import { lerp } from '../src/math/scalars.js';
import { fromJointState, type JointStateMessage } from '../src/protocol/joint-state.js';
import { copyPose, createPose, interpolatePoses, type Channels, type Pose } from '../src/rig/pose.js';
import type { Rig } from '../src/rig/rig.js';

/** Frames further apart than this, in seconds of the source, are a seek or a loop. Nothing is drawn between them. */
const JUMP = 0.5;
/** The longest that a frame is blended in for, in milliseconds. */
const LONGEST_BLEND = 400;

/** One copy's stream of poses and skeletons, smoothed over the gaps between frames for drawing. */
export class PoseStream {
  /** As of the last call to `advance`. */
  readonly pose: Pose;
  /** x, y, z and confidence of each main joint; empty before the first. */
  joints: number[] = [];
  /** The newest frame's. */
  readonly target: Pose;
  tracking: JointStateMessage['tracking'];
  stamp = 0;
  /** Called after each frame has become the `target`, with its stamp in seconds. */
  onFrame: ((stamp: number) => void) | undefined;
  private readonly start: Pose;
  private startJoints: number[] = [];
  private targetJoints: number[] = [];
  private time = NaN;
  private arrival = -Infinity;
  private interval = 1000 / 30;
  private jumped = true;

  constructor(
    private readonly rig: Rig,
    private readonly channels: Channels,
  ) {
    [this.pose, this.start, this.target] = [createPose(rig), createPose(rig), createPose(rig)];
  }

  /** `now` is in milliseconds. */
  takeState(message: JointStateMessage, now: number): void {
    this.advance(now);
    copyPose(this.start, this.pose);
    this.startJoints = this.joints;
    fromJointState(this.target, this.rig, this.channels, message);
    this.jumped = !(message.time >= this.time && message.time < this.time + JUMP);
    if (now - this.arrival < LONGEST_BLEND) this.interval = lerp(this.interval, now - this.arrival, 0.2);
    this.time = message.time;
    this.arrival = now;
    this.tracking = message.tracking;
    this.stamp = message.stamp ?? now / 1000;
    this.onFrame?.(this.stamp);
  }

  takeBody(joints: number[]): void {
    this.targetJoints = joints;
  }

  /** Positions linearly and rotations by SLERP, reaching the newest frame as the next is due. */
  advance(now: number): void {
    const share = this.jumped ? 1 : Math.min(1, Math.max(0, now - this.arrival) / this.interval);
    interpolatePoses(this.pose, this.rig, this.start, this.target, share);
    this.joints = this.targetJoints.map((value, at) => lerp(this.startJoints[at] ?? value, value, share));
  }
}
