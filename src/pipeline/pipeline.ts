import type { Body, Frame } from '../body/body.js';
import { Placement } from '../tracking/placement.js';
import type { SourceKind } from '../body/recording.js';
import type { Cast } from './cast.js';
import { Follower } from '../tracking/follower.js';
import { Performer, type Setting } from './performer.js';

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
  private readonly setting: { -readonly [Key in keyof Setting]: Setting[Key] };
  private readonly follower: Follower;
  /** The source's time of the last frame, and the sum of all steps. */
  private time: number | undefined;
  private elapsed = 0;
  private firstTime = Infinity;
  private idled = false;

  constructor(cast: Cast, { kind, raw = false, performer, performers = 1, mirror = false }: PipelineOptions) {
    const leastConfidence = raw ? 0 : UNSURE;
    const onStanding = (standing: Body): void => {
      // The first to stand sets the floor for all, which keeps the performers' places relative to each other.
      this.tilt ??= this.setting.placement.calibrate(standing);
    };
    this.setting = {
      raw,
      tracked: kind === 'tracker',
      mirror,
      leastConfidence,
      time: 0,
      placement: new Placement(),
      onStanding,
    };
    this.follower = new Follower({ slots: performers, only: performer, raw, leastConfidence });
    this.performers = Array.from({ length: performers }, (_, slot) => new Performer(slot, cast, this.setting));
  }

  get mirror(): boolean {
    return this.setting.mirror;
  }

  set mirror(mirror: boolean) {
    this.setting.mirror = mirror;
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
      this.setting.time = frame.time - this.firstTime;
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
    for (const performer of this.performers) performer.restart();
  }

  /** For a new source: its frames share nothing with the last one's. */
  changeSource(kind: SourceKind, cast: Cast): void {
    this.setting.tracked = kind === 'tracker';
    this.setting.placement = new Placement();
    this.firstTime = Infinity;
    this.idled = false;
    this.follower.forget();
    for (const performer of this.performers) performer.startOver(cast);
    this.restart();
    this.recalibrate();
  }

  recalibrate(): void {
    this.tilt = undefined;
    for (const performer of this.performers) performer.recalibrate();
  }

  private advance(frame: Frame, step: number): readonly Performer[] {
    this.elapsed += step;
    this.setting.placement.advance(step);
    const bodies = this.follower.assign(frame, this.elapsed);
    for (const performer of this.performers) performer.update(bodies[performer.slot], step, frame.robot);
    return this.performers;
  }
}
