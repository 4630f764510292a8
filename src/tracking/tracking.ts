import type { Body, Frame } from '../body/body.js';
import type { SourceKind } from '../body/recording.js';
import { UP } from '../math/vectors.js';
import { Follower } from './follower.js';
import { Placement, type SensorPose } from './placement.js';
import { Track } from './track.js';

export interface TrackingOptions {
  readonly kind: SourceKind;
  /** No smoothing, calibration, loss handling or speed limits. */
  readonly raw?: boolean;
  /** Follow only the performer with this id. */
  readonly performer?: string;
  /** Give each of this many performers a copy of the character. */
  readonly performers?: number;
  readonly mirror?: boolean;
}

/** What a pass over a whole recording has found, for Bodies that have been smoothed with look-ahead. */
export interface Hindsight {
  readonly sensor?: SensorPose;
  /** By slot. */
  readonly neutrals: readonly (Body | undefined)[];
}

/** A joint that the tracker is less sure of than this counts as not seen. */
export const UNSURE = 0.25;
/** Stamps that fall by less than this many seconds are jitter. */
export const JITTER = 0.005;
/** Up to this many frames in a row that fall by up to this many seconds were overtaken. More is a loop or a seek. */
const [MOST_LATE_FRAMES, MOST_LATENESS] = [3, 0.9];
/** A longer gap, in seconds, counts as this long, so that a leap of the source's clock is harmless. */
const LONGEST_STEP = 10;
/** Frames that are closer than this are simultaneous: dividing by such a step would overflow. */
const SHORTEST_STEP = 1e-6;
const NOMINAL_STEP = 1 / 30;

/** From one source's frames to each performer's Measures: follow, fit, place and measure. Time comes from the frames. */
export class Tracking {
  /** One for each copy of the character. */
  readonly tracks: readonly Track[];
  /** From a tracker's frame to the stage's. A clip needs none. */
  readonly placement: Placement | undefined;
  mirror: boolean;
  /** Seconds since the source's first frame. */
  sinceFirst = 0;
  /** How many of the last frames were left out as overtaken. */
  lateFrames = 0;

  private readonly raw: boolean;
  private readonly follower: Follower;
  private readonly seen: Body[] = [];
  /** The source's time of the last frame, and the sum of all steps. */
  private time: number | undefined;
  private elapsed = 0;
  private firstTime = Infinity;
  private idled = false;

  constructor(
    { kind, raw = false, performer, performers = 1, mirror = false }: TrackingOptions,
    hindsight?: Hindsight,
  ) {
    const options = {
      raw,
      isNoisy: kind === 'tracker' && !raw,
      isSmoothed: hindsight !== undefined,
      leastConfidence: raw ? 0 : UNSURE,
    };
    this.raw = raw;
    this.mirror = mirror;
    this.placement = kind === 'tracker' ? new Placement(!raw, hindsight?.sensor) : undefined;
    this.follower = new Follower({ ...options, slots: performers, only: performer });
    this.tracks = Array.from({ length: performers }, (_, slot) => new Track(options, hindsight?.neutrals[slot]));
  }

  startsOver(time: number): boolean {
    return this.time !== undefined && time < this.time - JITTER && !this.isLate(time);
  }

  process(frame: Frame): void {
    if (this.startsOver(frame.time) && !this.idled) this.forgetMotion();
    this.lateFrames = this.isLate(frame.time) ? this.lateFrames + 1 : 0;
    if (this.lateFrames > 0) return this.advance({ ...frame, bodies: [] }, 0);
    const gap = Math.min(LONGEST_STEP, Math.max(0, frame.time - (this.time ?? frame.time))) || 0;
    const step = this.idled ? NOMINAL_STEP : gap < SHORTEST_STEP ? 0 : gap;
    if (Number.isFinite(frame.time)) {
      this.time = frame.time;
      this.firstTime = Math.min(this.firstTime, frame.time);
      this.sinceFirst = frame.time - this.firstTime;
    }
    this.idled = false;
    this.advance(frame, step);
  }

  /** Lets time pass while a live source is silent. The next frame then resumes gently, whatever its time. */
  idle(step: number): void {
    this.idled = true;
    this.lateFrames = 0;
    this.advance({ time: this.time ?? 0, bodies: [] }, step);
  }

  restart(): void {
    this.forgetMotion();
    for (const track of this.tracks) track.calibrator.reset();
  }

  recalibrate(): void {
    this.placement?.recalibrate();
    for (const track of this.tracks) track.recalibrate();
  }

  /** A calibration that is under way goes on: a stray stamp does not mean that the performer has moved. */
  private forgetMotion(): void {
    this.time = undefined;
    this.follower.reset();
    for (const track of this.tracks) track.restart();
  }

  private isLate(time: number): boolean {
    const fall = (this.time ?? time) - time;
    return !this.raw && !this.idled && fall > JITTER && fall < MOST_LATENESS && this.lateFrames < MOST_LATE_FRAMES;
  }

  private advance(frame: Frame, step: number): void {
    const { tracks, placement, seen } = this;
    this.elapsed += step;
    const bodies = this.follower.assign(frame, this.elapsed);
    seen.length = 0;
    tracks.forEach((track, slot) => {
      track.fit(bodies[slot], placement?.up ?? UP, step);
      if (track.isSeen) seen.push(track.body);
      if (track.standing) placement?.calibrate(track.standing);
    });
    if (tracks[0].beganWild) placement?.forget();
    placement?.update(seen, step);
    for (const track of tracks) track.measure(placement, this.mirror, step);
  }
}
