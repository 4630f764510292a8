import { quat, vec3 } from 'gl-matrix';
import { cloneBody, copyBody, createBody, type Body, type RobotState } from '../body/body.js';
import { Calibrator, limbLength, neutralOf, type Calibration } from '../tracking/calibrator.js';
import { BodyCompleter } from '../tracking/complete.js';
import { BodyEaser } from '../tracking/easer.js';
import { AT_EASE, poseFigure } from '../body/figure.js';
import { JOINT } from '../body/joints.js';
import { moveBody, type Placement } from '../tracking/placement.js';
import { sanitise } from '../tracking/sanitise.js';
import { mirrorBody, SideGuard } from '../body/sides.js';
import { BodySmoother } from '../tracking/smoother.js';
import { newQuat, twistAngle } from '../math/rotations.js';
import { newVec3, UP } from '../math/vectors.js';
import type { Pose } from '../rig/pose.js';
import type { Cast, Performance } from './cast.js';
import { Animator } from './animator.js';

/** An absence this short, in seconds, is a dropped frame, or a frame that held only someone else. */
const DROPOUT = 0.12;

/** What all the performers of a pipeline share. */
export interface Setting {
  readonly raw: boolean;
  /** Whether the bodies are a tracker's. */
  readonly tracked: boolean;
  readonly mirror: boolean;
  readonly leastConfidence: number;
  /** Seconds since the source's first frame. */
  readonly time: number;
  readonly placement: Placement;
  /** Called with a performer's averaged standing Body, in the tracker's frame. */
  onStanding(standing: Body): void;
}

/** One copy of the character, and all that is remembered of whoever drives it. */
export class Performer implements Performance {
  id = '';
  tracking: Performance['tracking'] = 'waiting';
  readonly body = poseFigure(AT_EASE);
  private animator: Animator;
  private readonly sides = new SideGuard();
  private readonly completer = new BodyCompleter();
  private readonly smoother = new BodySmoother();
  private readonly easer = new BodyEaser();
  private readonly calibrator = new Calibrator();
  private calibrated = false;
  private neutral = poseFigure(AT_EASE);
  private readonly resting = createBody();
  private mirrored = false;
  /** Seconds that have passed since the Body last changed. */
  private skipped = 0;
  private started = false;

  constructor(
    readonly slot: number,
    cast: Cast,
    private readonly setting: Setting,
  ) {
    this.animator = new Animator(cast, setting);
    this.comeToRest();
  }

  get pose(): Pose {
    return this.animator.pose;
  }

  get calibration(): Calibration {
    if (this.setting.raw || !this.setting.tracked) return { state: 'off' };
    if (!this.calibrated) return { state: 'waiting', progress: this.calibrator.progress };
    return { state: 'done', arm: limbLength(this.neutral, 'arm'), leg: limbLength(this.neutral, 'leg') };
  }

  /** `step` is the seconds since the previous update. */
  update(seen: Body | undefined, step: number, robot?: RobotState): void {
    const { setting, body } = this;
    this.skipped += step;
    const holding = !seen && this.started && (setting.raw || (this.tracking === 'tracked' && this.skipped <= DROPOUT));
    if (!holding) {
      if (setting.mirror !== this.mirrored) this.changeMirror();
      if (seen) this.follow(seen, this.skipped);
      else this.lose();
      if (!setting.raw) this.easer.ease(body, this.skipped);
      this.skipped = 0;
    }
    // In every frame, as speed limits count from one frame out to the next.
    this.animator.move(body, this.started ? step : 0, setting.time, robot);
    if (robot) this.tracking = 'tracked';
    this.started = true;
  }

  /** Forgets the motion so far, and keeps the calibration. */
  restart(): void {
    this.forgetMotion();
    this.easer.reset();
    this.animator.mapper.reset();
    this.started = false;
  }

  /** Forgets the performer, for a new source. */
  startOver(cast: Cast): void {
    this.id = '';
    this.tracking = 'waiting';
    this.skipped = 0;
    this.neutral = poseFigure(AT_EASE);
    copyBody(this.body, this.neutral);
    this.comeToRest();
    this.animator = new Animator(cast, this.setting);
    this.shareNeutral();
  }

  recalibrate(): void {
    this.calibrated = false;
    this.calibrator.reset();
  }

  /** A copy of another character, in this performer's present pose, for `recast` to take. */
  rehearse(cast: Cast): Animator {
    const animator = new Animator(cast, this.setting);
    this.shareNeutral(animator);
    animator.move(this.body, 0, this.setting.time);
    return animator;
  }

  recast(animator: Animator): void {
    this.animator = animator;
    // The calibration, the mirror or the source may have changed since the rehearsal.
    this.shareNeutral();
    if (!this.started) animator.mapper.reset();
  }

  private follow(seen: Body, step: number): void {
    const { setting, body } = this;
    if (seen.id !== this.id || this.tracking === 'lost') this.breakOff();
    this.id = seen.id;
    this.tracking = 'tracked';
    const noisy = setting.tracked && !setting.raw;
    sanitise(copyBody(body, seen), setting.leastConfidence);
    if (noisy && this.sides.check(body, step)) this.breakOff();
    if (noisy) this.smoother.rejectSpikes(body, step);
    this.completer.complete(body, step);
    if (noisy) this.smoother.smooth(body, step);
    if (noisy && !this.calibrated) this.calibrate(step);
    if (setting.tracked) setting.placement.apply(body);
    if (setting.mirror) mirrorBody(body);
  }

  private lose(): void {
    if (this.tracking === 'tracked') {
      this.tracking = 'lost';
      this.comeToRest();
    }
    copyBody(this.body, this.resting);
  }

  /** Makes `resting` the neutral pose, where the performer now is. */
  private comeToRest(): void {
    const { position, rotation } = this.body.joints[JOINT.pelvis];
    copyBody(this.resting, this.neutral);
    const heading = quat.setAxisAngle(newQuat(), UP, twistAngle(rotation, UP));
    moveBody(this.resting, heading, vec3.set(newVec3(), position[0], position[1], 0));
    for (const joint of this.resting.joints) joint.confidence = 0;
  }

  private calibrate(step: number): void {
    const standing = this.calibrator.observe(this.body, step);
    if (!standing) return;
    this.calibrated = true;
    this.neutral = neutralOf(standing);
    this.shareNeutral();
    this.setting.onStanding(standing);
  }

  private shareNeutral(animator = this.animator): void {
    const neutral = cloneBody(this.neutral);
    if (this.mirrored) mirrorBody(neutral);
    animator.mapper.setNeutral(neutral);
  }

  private changeMirror(): void {
    this.mirrored = this.setting.mirror;
    this.shareNeutral();
    this.easer.interrupt();
  }

  /** The next Body does not continue the last. */
  private breakOff(): void {
    this.forgetMotion();
    this.easer.interrupt();
  }

  private forgetMotion(): void {
    for (const part of [this.sides, this.completer, this.smoother, this.calibrator]) part.reset();
  }
}
