import type { Frame } from '../body/body.js';
import { Placement } from '../tracking/placement.js';
import type { SourceKind } from '../body/recording.js';
import type { Cast } from './cast.js';
import { Follower } from '../tracking/follower.js';
import type { TrackOptions } from '../tracking/track.js';
import { Performer } from './performer.js';

export interface PipelineOptions {
  readonly kind: SourceKind;
  /** No smoothing, calibration, loss handling or speed limits. */
  readonly raw?: boolean;
  /** Follow only the performer with this id. */
  readonly performer?: string;
  /** Give each of this many performers a copy of the character. */
  readonly performers?: number;
  readonly mirror?: boolean;
}

/** A joint that the tracker is less sure of than this counts as not seen. */
const UNSURE = 0.25;
/** Stamps that fall by less than this many seconds are jitter. A larger fall is a loop or a seek. */
const JITTER = 0.005;
/** A longer gap, in seconds, counts as this long, so that a leap of the source's clock is harmless. */
const LONGEST_STEP = 10;
const NOMINAL_STEP = 1 / 30;

/** From a source's frames to poses of the character. It reads no clock, so live, replay and `map` agree. */
export class Pipeline {
  /** One for each copy of the character. */
  readonly performers: readonly Performer[];
  /** The tracker's tilt in radians, once calibration has found it. */
  tilt: number | undefined;
  mirror: boolean;

  private readonly raw: boolean;
  /** From a tracker's frame to the stage's. A clip needs none. */
  private placement: Placement | undefined;
  private readonly follower: Follower;
  /** The source's time of the last frame, and the sum of all steps. */
  private time: number | undefined;
  private elapsed = 0;
  private firstTime = Infinity;
  private sinceFirst = 0;
  private idled = false;

  constructor(cast: Cast, { kind, raw = false, performer, performers = 1, mirror = false }: PipelineOptions) {
    this.raw = raw;
    this.mirror = mirror;
    const options = this.useSource(kind);
    this.follower = new Follower({ ...options, slots: performers, only: performer });
    this.performers = Array.from({ length: performers }, (_, slot) => new Performer(slot, cast, options));
  }

  /** Whether a frame at this time would restart the filters. */
  runsBackwards(time: number): boolean {
    return this.time !== undefined && time < this.time - JITTER;
  }

  process(frame: Frame): readonly Performer[] {
    if (this.runsBackwards(frame.time) && !this.idled) this.restart();
    const gap = Math.min(LONGEST_STEP, Math.max(0, frame.time - (this.time ?? frame.time))) || 0;
    const step = this.idled ? NOMINAL_STEP : gap;
    if (Number.isFinite(frame.time)) {
      this.time = frame.time;
      this.firstTime = Math.min(this.firstTime, frame.time);
      this.sinceFirst = frame.time - this.firstTime;
    }
    this.idled = false;
    return this.advance(frame, step);
  }

  /** Lets time pass while a live source is silent. The next frame then resumes gently, whatever its time. */
  idle(step: number): readonly Performer[] {
    this.idled = true;
    return this.advance({ time: this.time ?? 0, bodies: [] }, step);
  }

  restart(): void {
    this.time = undefined;
    this.follower.reset();
    for (const { track } of this.performers) track.restart();
  }

  /** For a new source: its frames share nothing with the last one's. */
  changeSource(kind: SourceKind, cast: Cast): void {
    const options = this.useSource(kind);
    this.firstTime = Infinity;
    this.idled = false;
    this.follower.forget();
    for (const performer of this.performers) performer.startOver(cast, options);
    this.restart();
    this.recalibrate();
  }

  recalibrate(): void {
    this.tilt = undefined;
    for (const { track } of this.performers) track.recalibrate();
  }

  private useSource(kind: SourceKind): TrackOptions {
    const { raw } = this;
    this.placement = kind === 'tracker' ? new Placement() : undefined;
    return { raw, isNoisy: kind === 'tracker' && !raw, leastConfidence: raw ? 0 : UNSURE };
  }

  /** One frame's way: follow, fit, place, measure, map and finish. */
  private advance(frame: Frame, step: number): readonly Performer[] {
    const { performers, placement } = this;
    this.elapsed += step;
    const bodies = this.follower.assign(frame, this.elapsed);
    for (const { slot, track } of performers) track.fit(bodies[slot], step);
    placement?.advance(step);
    // The first to stand sets the floor for all, which keeps the performers' places relative to each other.
    for (const { track } of performers) if (track.standing) this.tilt ??= placement?.calibrate(track.standing);
    for (const { track, animator } of performers) {
      track.measure(placement, this.mirror, step);
      animator.move(this.sinceFirst, frame.robot);
    }
    return performers;
  }
}
