import { vec3 } from 'gl-matrix';
import { cloneBody, copyBody, createBody, type Body } from '../body/body.js';
import { AT_EASE, poseFigure } from '../body/figure.js';
import { JOINT } from '../body/joints.js';
import { mirrorBody, SideGuard } from '../body/sides.js';
import { newVec3 } from '../math/vectors.js';
import { Calibrator, limbLength, neutralOf, type Calibration } from './calibrator.js';
import { BodyCompleter } from './complete.js';
import { BodyEaser } from './easer.js';
import { Measures } from './measures.js';
import { moveBody, type Placement } from './placement.js';
import { sanitise } from './sanitise.js';
import { BodySmoother } from './smoother.js';

/** An absence this short, in seconds, is a dropped frame, or a frame that held only someone else. */
const DROPOUT = 0.12;

export interface TrackOptions {
  readonly raw: boolean;
  /** Whether the bodies are a tracker's, and so are steadied and calibrated. */
  readonly isNoisy: boolean;
  readonly leastConfidence: number;
}

/** One performer of one source through time: from the Bodies that it sees, or fails to, to their Measures. */
export class Track {
  id = '';
  state: 'waiting' | 'tracked' | 'lost' = 'waiting';
  readonly body = poseFigure(AT_EASE);
  readonly measures = new Measures();
  /** In the frame in which calibration ends: their averaged standing Body, as the tracker sees it. */
  standing: Body | undefined;
  /** Whether `body` was seen in this frame. It is in the source's own frame from `fit` until `measure`. */
  isSeen = false;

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

  constructor(private readonly options: TrackOptions) {
    this.comeToRest();
  }

  get calibration(): Calibration {
    if (!this.options.isNoisy) return { state: 'off' };
    if (!this.calibrated) return { state: 'waiting', progress: this.calibrator.progress };
    return { state: 'done', arm: limbLength(this.neutral, 'arm'), leg: limbLength(this.neutral, 'leg') };
  }

  /** Makes a complete, steady human of what was seen. `step` is the seconds since the last frame. */
  fit(seen: Body | undefined, step: number): void {
    const { body } = this;
    const { isNoisy, leastConfidence } = this.options;
    const elapsed = (this.skipped += step);
    this.isSeen = seen !== undefined;
    this.standing = undefined;
    if (!seen) return;
    if (seen.id !== this.id || this.state === 'lost') this.breakOff();
    this.id = seen.id;
    this.state = 'tracked';

    sanitise(copyBody(body, seen), leastConfidence);
    if (isNoisy && this.sides.check(body, elapsed)) this.breakOff();
    if (isNoisy) this.smoother.rejectSpikes(body, elapsed);
    this.completer.complete(body, elapsed);
    if (isNoisy) this.smoother.smooth(body, elapsed);
    if (isNoisy && !this.calibrated) this.calibrate(elapsed);
  }

  /** Puts the Body on the stage, hides losses, and measures it. It follows `fit`, with the same `step`. */
  measure(placement: Placement | undefined, mirror: boolean, step: number): void {
    const { body, isSeen } = this;
    const { raw, isNoisy } = this.options;
    const isHeld = !isSeen && this.started && (raw || (this.state === 'tracked' && this.skipped <= DROPOUT));
    if (!isHeld) {
      if (mirror !== this.mirrored) this.changeMirror(mirror);
      if (isSeen) placement?.apply(body);
      else this.lose();
      if (isSeen && mirror) mirrorBody(body);
      if (!raw) this.easer.ease(body, this.skipped);
      this.skipped = 0;
    }
    this.measures.update(body, step, isNoisy);
    this.started = true;
  }

  /** Forgets the motion so far, and keeps the calibration. */
  restart(): void {
    this.forgetMotion();
    this.easer.reset();
    this.measures.restart();
    this.started = false;
  }

  recalibrate(): void {
    this.calibrated = false;
    this.calibrator.reset();
  }

  private lose(): void {
    if (this.state === 'tracked') {
      this.state = 'lost';
      this.comeToRest();
    }
    copyBody(this.body, this.resting);
  }

  /** Makes `resting` the neutral pose, where the performer now is. */
  private comeToRest(): void {
    const { position } = this.body.joints[JOINT.pelvis];
    copyBody(this.resting, this.neutral);
    moveBody(this.resting, this.measures.geometry.heading, vec3.set(newVec3(), position[0], position[1], 0));
    for (const joint of this.resting.joints) joint.confidence = 0;
  }

  private calibrate(step: number): void {
    this.standing = this.calibrator.observe(this.body, step);
    if (!this.standing) return;
    this.calibrated = true;
    this.neutral = neutralOf(this.standing);
    this.shareNeutral();
  }

  private shareNeutral(): void {
    const neutral = cloneBody(this.neutral);
    if (this.mirrored) mirrorBody(neutral);
    this.measures.setNeutral(neutral);
  }

  private changeMirror(mirror: boolean): void {
    this.mirrored = mirror;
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
