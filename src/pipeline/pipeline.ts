import type { Frame } from '../body/body.js';
import type { SourceKind } from '../body/recording.js';
import { Tracking, type TrackingOptions } from '../tracking/tracking.js';
import type { Cast } from './cast.js';
import { Performer } from './performer.js';

export type PipelineOptions = TrackingOptions;

/**
 * From a source's frames to poses of the character: Tracking, and then an Animator for each performer. It reads no
 * clock, so live, replay and `map` agree.
 */
export class Pipeline {
  /** One for each copy of the character. */
  readonly performers: readonly Performer[];
  private tracking: Tracking;

  constructor(
    cast: Cast,
    private readonly options: PipelineOptions,
  ) {
    this.tracking = new Tracking(options);
    this.performers = this.tracking.tracks.map(
      (track, slot) => new Performer(slot, track, cast, { raw: options.raw ?? false }),
    );
  }

  get mirror(): boolean {
    return this.tracking.mirror;
  }

  set mirror(mirror: boolean) {
    this.tracking.mirror = mirror;
  }

  /** From a tracker's frame to the stage's. A clip needs none. */
  get placement(): Tracking['placement'] {
    return this.tracking.placement;
  }

  /** The tracker's tilt in radians, once it has been found. */
  get tilt(): number | undefined {
    return this.tracking.placement?.tilt;
  }

  /** Whether the last frame was left out as overtaken. */
  get wasLate(): boolean {
    return this.tracking.lateFrames > 0;
  }

  /** Whether a frame at this time would restart the filters. */
  startsOver(time: number): boolean {
    return this.tracking.startsOver(time);
  }

  process(frame: Frame): readonly Performer[] {
    this.tracking.process(frame);
    return this.animate(frame);
  }

  idle(step: number): readonly Performer[] {
    this.tracking.idle(step);
    return this.animate();
  }

  restart(): void {
    this.tracking.restart();
  }

  recalibrate(): void {
    this.tracking.recalibrate();
  }

  /** For a new source: its frames share nothing with the last one's. */
  changeSource(kind: SourceKind, cast: Cast): void {
    this.tracking = new Tracking({ ...this.options, kind, mirror: this.mirror });
    for (const performer of this.performers) performer.startOver(this.tracking.tracks[performer.slot], cast);
  }

  private animate(frame?: Frame): readonly Performer[] {
    for (const { animator } of this.performers) animator.move(this.tracking.sinceFirst, frame?.robot);
    return this.performers;
  }
}
