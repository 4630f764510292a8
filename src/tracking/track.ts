import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { cloneBody, copyBody, createBody, type Body } from '../body/body.js';
import { AT_EASE, poseFigure } from '../body/figure.js';
import { JOINT } from '../body/joints.js';
import { mirrorBody, SideGuard } from '../body/sides.js';
import { newVec3 } from '../math/vectors.js';
import { Calibrator, limbLength, neutralOf, type Calibration } from './calibrator.js';
import { CameraModel } from './camera.js';
import { HiddenLegs } from './hidden-legs.js';
import { addLife, limitLimbs } from './human-limits.js';
import { SteadyTurns } from './steady-turns.js';
import { BodyCompleter } from './complete.js';
import { BodyEaser } from './easer.js';
import { Measures } from './measures.js';
import { moveBody, type Placement } from './placement.js';
import { sanitise } from './sanitise.js';
import { Treadmill } from './treadmill.js';
import { BodySmoother } from './smoother.js';

/** An absence this short, in seconds, is a dropped frame, or a frame that held only someone else. */
const DROPOUT = 0.12;
/** A newcomer is measured after this many seconds. Limbs that differ by this share are a stranger's. */
const [SIZING, ANOTHER_SIZE] = [0.4, 0.1];

/** A tracker that finds its person can give this many wild frames. */
const WILD_FRAMES = 6;

export interface TrackOptions {
  readonly raw: boolean;
  /** Whether the bodies are a tracker's, and so are steadied and calibrated. */
  readonly isNoisy: boolean;
  /** Whether they have been smoothed already. */
  readonly isSmoothed: boolean;
  readonly leastConfidence: number;
}

/** One performer of one source through time: from the Bodies that it sees, or fails to, to their Measures. */
export class Track {
  id = '';
  state: 'waiting' | 'tracked' | 'lost' = 'waiting';
  readonly body = poseFigure(AT_EASE);
  readonly measures = new Measures();
  readonly calibrator = new Calibrator();
  /** In the frame in which calibration ends: their averaged standing Body, as the tracker sees it. */
  standing: Body | undefined;
  /** Whether `body` was seen in this frame. It is in the source's own frame from `fit` until `measure`. */
  isSeen = false;
  /** Whether this frame has shown that the source's first ones were wild, which are then forgotten. */
  beganWild = false;

  private readonly camera = new CameraModel();
  private isPictured = false;
  private readonly legs = new HiddenLegs();
  private readonly turns = new SteadyTurns();
  private readonly treadmill = new Treadmill();
  private readonly sides = new SideGuard();
  private readonly completer = new BodyCompleter();
  private readonly smoother = new BodySmoother();
  private readonly easer = new BodyEaser();
  private calibrated = false;
  private neutral = poseFigure(AT_EASE);
  private readonly resting = createBody();
  private sinceArrival = 0;
  private mirrored = false;
  /** Seconds that have passed since the Body last changed. */
  private skipped = 0;
  private started = false;
  /** In which they have been seen. */
  private frames = 0;

  /** With `neutral`, the performer is calibrated already. */
  constructor(
    private readonly options: TrackOptions,
    neutral?: Body,
  ) {
    if (neutral) this.useNeutral(neutral);
    this.comeToRest();
  }

  get calibration(): Calibration {
    if (!this.options.isNoisy) return { state: 'off' };
    if (!this.calibrated) return { state: 'waiting', progress: this.calibrator.progress };
    return { state: 'done', arm: limbLength(this.neutral, 'arm'), leg: limbLength(this.neutral, 'leg') };
  }

  /** Makes a complete, steady human of what was seen. `up` is the source's vertical, and `step` the seconds since its last frame. */
  fit(seen: Body | undefined, up: ReadonlyVec3, step: number): void {
    const { body } = this;
    const { isNoisy, isSmoothed, leastConfidence } = this.options;
    const elapsed = (this.skipped += step);
    this.isSeen = seen !== undefined;
    this.standing = undefined;
    this.beganWild = false;
    if (!seen) return;
    if (seen.id !== this.id || this.state === 'lost') {
      this.breakOff();
      this.measures.forgetSize();
      this.sinceArrival = 0;
    }
    this.id = seen.id;
    this.state = 'tracked';

    copyBody(body, seen).picture = undefined;
    if (isNoisy && seen.picture) sanitise(body, 0);
    this.isPictured = isNoisy && this.camera.apply(body, seen.picture, elapsed);
    if (isNoisy && !this.isPictured) this.legs.apply(body, elapsed);
    sanitise(body, leastConfidence);
    if (isNoisy && this.sides.check(body, elapsed)) this.breakOff();
    this.beganWild = isNoisy && !isSmoothed && this.smoother.rejectSpikes(body, elapsed) && this.frames < WILD_FRAMES;
    this.frames++;
    if (this.beganWild) this.beginAgain();
    if (isNoisy) limitLimbs(body);
    this.completer.complete(body, elapsed);
    if (!isNoisy) return;
    this.smoother.smooth(body, elapsed, isSmoothed);
    this.turns.apply(body, elapsed);
    this.treadmill.apply(body, elapsed);
    this.calibrate(up, elapsed);
  }

  /** Puts the Body on the stage, hides losses, and measures it. It follows `fit`, with the same `step`. */
  measure(placement: Placement | undefined, mirror: boolean, step: number): void {
    const { body, isSeen } = this;
    const { raw, isNoisy } = this.options;
    const isHeld = !isSeen && this.started && (raw || (this.state === 'tracked' && this.skipped <= DROPOUT));
    if (!isHeld) {
      if (mirror !== this.mirrored) this.changeMirror(mirror);
      if (!isSeen) this.lose();
      else if (placement) moveBody(body, placement.turn, placement.shift);
      if (isSeen && isNoisy) addLife(body);
      if (isSeen && mirror) mirrorBody(body);
      if (!raw) this.easer.ease(body, this.skipped);
      this.skipped = 0;
    }
    if (placement && this.isPictured)
      vec3.multiply((this.measures.camera ??= newVec3()), placement.shift, [1, mirror ? -1 : 1, 1]);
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

  private beginAgain(): void {
    this.forgetMotion();
    this.easer.reset();
    this.measures.restart({ isTimed: true });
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

  private calibrate(up: ReadonlyVec3, step: number): void {
    if (this.calibrated) return this.checkSize(step);
    this.standing = this.calibrator.observe(this.body, up, step);
    if (this.standing) this.useNeutral(neutralOf(this.standing));
  }

  private useNeutral(neutral: Body): void {
    this.calibrated = true;
    this.neutral = neutral;
    this.shareNeutral();
  }

  /** Someone who takes over keeps the calibration, unless they turn out to be of another size. */
  private checkSize(step: number): void {
    const isDue = this.sinceArrival < SIZING && (this.sinceArrival += step) >= SIZING;
    const [now, then] = [this.body, this.neutral].map((body) =>
      isDue ? limbLength(body, 'leg') + limbLength(body, 'arm') : 1,
    );
    if (Math.abs(now / then - 1) < ANOTHER_SIZE) return;
    this.recalibrate();
    this.neutral = poseFigure(AT_EASE);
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
    this.calibrator.reset();
    this.easer.interrupt();
  }

  private forgetMotion(): void {
    for (const part of [this.camera, this.legs, this.treadmill, this.turns, this.sides, this.completer, this.smoother])
      part.reset();
  }
}
