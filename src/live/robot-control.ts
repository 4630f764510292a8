import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../errors.js';
import { smoothstep } from '../math/scalars.js';
import type { ControlStatus } from '../protocol/status.js';
import type { Character } from '../rig/character.js';
import { clock } from './meter.js';
import type { ControlOptions, RobotController } from './robot-controllers.js';
import { RobotJoint } from './robot-joint.js';
import type { Stage } from './stage.js';

/** Seconds between commands. */
const PERIOD = 0.02;
/** After this many seconds without a command the robot has stopped, so it goes on from rest. */
const STALL = 0.1;
/** Seconds from the robot's own pose to the performer's. */
const RAMP = 3;
/** A measured state is stale after this many seconds. */
const STALE = 0.25;
/** Seconds for which a lost performer is waited for. Whoever comes later may be a bystander. */
const PATIENCE = 10;
const TOPIC = 'control';

/** Sends each joint's position, which is to be reached in `seconds`. */
export type SendCommands = (positions: ReadonlyMap<string, number>, seconds: number) => void;

/**
 * Commands a real robot to follow the first copy of the character. It sends nothing until it is enabled, starts from
 * the measured state, and brakes to a hold when anything is amiss. Only a lost performer is waited for, briefly.
 */
export class RobotControl {
  /** Set by the link that reaches the robot. */
  send: SendCommands | undefined;
  private state: ControlStatus['state'] = 'off';
  private scale: number;
  private joints: readonly RobotJoint[] = [];
  private character: Character | undefined;
  private readonly names: ReadonlySet<string>;
  private readonly measured = new Map<string, { value: number; stamp: number; heardAt: number }>();
  private timer: NodeJS.Timeout | undefined;
  private tickedAt = 0;
  private ramped = 0;
  /** When there was last a pose to follow, since it was enabled. */
  private followedAt = Infinity;

  constructor(
    private readonly stage: Stage,
    readonly controllers: readonly RobotController[],
    private readonly options: ControlOptions,
  ) {
    this.scale = options.controlScale ?? 1;
    this.names = new Set(controllers.flatMap(({ joints }) => joints));
  }

  get status(): ControlStatus {
    return { state: this.state, scale: this.scale };
  }

  private get isEnabled(): boolean {
    return this.state !== 'off' && this.state !== 'stopping';
  }

  /** Throws if the present character lacks one. */
  findJoints(): RobotJoint[] {
    return [...this.names].map((name) => new RobotJoint(name, this.stage.cast.character.rig, this.options));
  }

  /** Takes the robot's own state. One that repeats a `stamp` other than 0 is no news. */
  measure(names: readonly string[], values: ArrayLike<number>, stamp: number): void {
    names.forEach((name, index) => {
      const isRepeat = stamp !== 0 && stamp === this.measured.get(name)?.stamp;
      if (this.names.has(name) && Number.isFinite(values[index]) && !isRepeat)
        this.measured.set(name, { value: values[index], stamp, heardAt: clock() });
    });
  }

  change({ on, scale = this.scale }: { readonly on?: boolean; readonly scale?: number }): void {
    this.scale = scale;
    if (on === true && !this.isEnabled) this.enable();
    if (on === false && this.isEnabled) this.enter('stopping');
  }

  /** Resolves once the robot has been braked to rest. */
  async stop(): Promise<void> {
    for (this.change({ on: false }); this.state !== 'off'; this.change({ on: false })) await sleep(PERIOD * 1000);
  }

  private enable(): void {
    const refuse = (cause: string, remedy: string): never => {
      throw new InputError({ cause, remedy });
    };
    if (!this.send) refuse('the robot is not connected', 'Turn its ROS output on.');
    if (this.state === 'stopping') refuse('the robot is still stopping', 'Enable it once it stands.');
    const [joints, unheard] = [this.findJoints(), this.unheardSince(clock() - STALE)];
    if (unheard !== undefined)
      refuse(`the robot reports no state for "${unheard}"`, 'Check that it publishes that joint on joint_states.');
    for (const { name, motion } of joints) motion.restAt(this.measured.get(name)?.value ?? NaN);
    [this.joints, this.character, this.tickedAt] = [joints, this.stage.cast.character, clock()];
    this.followedAt = Infinity;
    this.timer = setInterval(() => this.tick(), PERIOD * 1000);
    this.stage.report(TOPIC, undefined);
    this.enter('waiting');
  }

  private tick(): void {
    const { stage, joints } = this;
    const fault = this.isEnabled ? this.fault() : undefined;
    if (fault !== undefined) {
      this.enter('stopping');
      stage.report(TOPIC, `The robot was stopped: ${fault}. Enable it again when all is ready.`);
    }
    const now = clock();
    const isStalled = now - this.tickedAt > STALL;
    const step = isStalled ? PERIOD : now - this.tickedAt;
    this.tickedAt = now;
    if (isStalled) for (const { motion } of joints) motion.speed = 0;

    const { pose } = stage.latest.performances[0];
    const isAtRest = (): boolean => joints.every(({ motion }) => motion.speed === 0);
    // The character eases to rest without a performer. The robot holds instead.
    const hasGoal = stage.manual || stage.trackingOf(0) === 'tracked';
    if (hasGoal) this.followedAt = now;
    if (this.isEnabled && !hasGoal) this.enter('waiting');
    if (this.state === 'waiting' && hasGoal && isAtRest()) {
      for (const joint of joints) joint.startRamp(pose);
      this.ramped = 0;
      this.enter('ramping');
    }
    if (this.state === 'ramping' && (this.ramped += step) >= RAMP) this.enter('following');
    const isMoving = this.state === 'ramping' || this.state === 'following';
    for (const joint of joints) {
      if (isMoving) joint.follow(pose, smoothstep(0, RAMP, this.ramped), step, this.scale);
      else joint.brake(step);
    }
    this.send?.(new Map(joints.map(({ name, motion }) => [name, motion.value])), step);
    if (this.state !== 'stopping' || !isAtRest()) return;
    clearInterval(this.timer);
    this.enter('off');
  }

  private fault(): string | undefined {
    if (this.stage.cast.character !== this.character) return 'the character has changed';
    if (this.tickedAt - this.followedAt > PATIENCE) return 'the performer has gone';
    // As of the last tick, since what came while this process stalled has yet to be read.
    const unheard = this.unheardSince(this.tickedAt - STALE);
    if (unheard !== undefined) return `it no longer reports the state of "${unheard}"`;
    for (const joint of this.joints) {
      const measured = this.measured.get(joint.name);
      const behind = measured && measured.heardAt >= this.tickedAt ? joint.shortfall(measured.value) : undefined;
      if (behind !== undefined) return `"${joint.name}" is ${behind.toFixed(2)} from its command`;
    }
    return undefined;
  }

  private unheardSince(time: number): string | undefined {
    return [...this.names].find((name) => (this.measured.get(name)?.heardAt ?? -Infinity) < time);
  }

  private enter(state: ControlStatus['state']): void {
    if (state === this.state) return;
    this.state = state;
    this.stage.emit('status');
  }
}
