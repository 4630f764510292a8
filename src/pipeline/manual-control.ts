import { InputError, suggestName } from '../errors.js';
import { FloorRest } from '../mapping/finish/floor-rest.js';
import { controlsOf, type Control } from '../rig/controls.js';
import { copyPose, createPose, interpolatePoses, type Pose } from '../rig/pose.js';
import type { Cast, Performance } from './cast.js';

/** Seconds that a change of hands takes at the least. */
const HANDOVER = 0.4;

/**
 * What one copy of the character shows: its performer's pose, a frozen one, or one set by hand. It glides from one
 * to the next, no faster than the joints allow.
 */
export class ManualControl implements Performance {
  readonly pose: Pose;
  private readonly controls: Map<string, Control>;
  private readonly floor: FloorRest | undefined;
  private manual: Pose | undefined;
  /** The pose that was shown when the freeze began. */
  private held: Pose | undefined;
  /** Seconds left of a glide; it lasts longer where speed limits demand. Undefined when there is none. */
  private glide: number | undefined;

  constructor(
    private readonly cast: Cast,
    private readonly performer: Performance,
    /** Shown until there is a performer. */
    private readonly resting: Pose,
  ) {
    const { character, plan } = cast;
    this.pose = copyPose(createPose(character.rig), this.performed);
    this.controls = new Map(controlsOf(character.rig, plan.channels).map((control) => [control.name, control]));
    this.floor = plan.root && new FloorRest(character);
  }

  get slot(): number {
    return this.performer.slot;
  }

  get id(): string {
    return this.performer.id;
  }

  get tracking(): Performance['tracking'] {
    return this.performer.tracking;
  }

  get body(): Performance['body'] {
    return this.performer.body;
  }

  private get performed(): Pose {
    return this.tracking === 'waiting' ? this.resting : this.performer.pose;
  }

  get isManual(): boolean {
    return this.manual !== undefined;
  }

  get isGliding(): boolean {
    return this.glide !== undefined;
  }

  setManual(values: Readonly<Record<string, number>> | undefined): void {
    if (!values) {
      if (this.manual) this.handOver();
      this.manual = undefined;
      return;
    }
    const unknown = Object.keys(values).find((name) => !this.controls.has(name));
    if (unknown !== undefined) {
      const remedy = suggestName(unknown, [...this.controls.keys()]);
      throw new InputError({ cause: `the character has no joint "${unknown}" that can be set`, remedy });
    }
    this.manual ??= copyPose(createPose(this.cast.character.rig), this.pose);
    for (const [name, value] of Object.entries(values)) {
      if (Number.isFinite(value)) this.controls.get(name)?.write(this.manual, value);
    }
    this.glide = 0;
  }

  /** Glides from `from`, or else from the pose now shown, to whatever comes next. */
  handOver(from?: Pose): void {
    if (from) copyPose(this.pose, from);
    this.glide = HANDOVER;
  }

  /** `step` is in seconds of the clock. */
  update(step: number, frozen: boolean): void {
    const { rig } = this.cast.character;
    this.held = frozen ? (this.held ?? copyPose(createPose(rig), this.pose)) : undefined;
    const target = this.manual ?? this.held ?? this.performed;
    let share = 1;
    if (this.glide !== undefined) {
      if (this.glide > step) share = step / this.glide;
      rig.joints.forEach(({ velocity, mimic }, index) => {
        const distance = Math.abs(target.values[index] - this.pose.values[index]);
        if (!mimic && distance * share > velocity * step) share = (velocity * step) / distance;
      });
      this.glide = share === 1 ? undefined : Math.max(0, this.glide - step);
    }
    if (share === 1) copyPose(this.pose, target);
    else interpolatePoses(this.pose, rig, this.pose, target, share);
    if (this.manual) this.floor?.rest(this.pose);
  }
}
