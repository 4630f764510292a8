import type { Body } from '../body/body.js';
import type { MapperOptions } from '../mapping/mapper.js';
import type { Pose } from '../rig/pose.js';
import type { Calibration } from '../tracking/calibrator.js';
import type { Track } from '../tracking/track.js';
import { Animator } from './animator.js';
import type { Cast, Performance } from './cast.js';

/** One copy of the character, with the Track of whoever drives it. */
export class Performer implements Performance {
  animator: Animator;

  constructor(
    readonly slot: number,
    public track: Track,
    cast: Cast,
    private readonly options: MapperOptions,
  ) {
    this.animator = new Animator(cast, this.track.measures, options);
  }

  get id(): string {
    return this.track.id;
  }

  get tracking(): Performance['tracking'] {
    return this.animator.isReplaying ? 'tracked' : this.track.state;
  }

  get body(): Body {
    return this.track.body;
  }

  get pose(): Pose {
    return this.animator.pose;
  }

  get calibration(): Calibration {
    return this.track.calibration;
  }

  /** Forgets the performer, for a new source. */
  startOver(track: Track, cast: Cast): void {
    this.track = track;
    this.animator = new Animator(cast, track.measures, this.options);
  }

  /** A copy of another character, in this performer's present pose, for `recast` to take. */
  rehearse(cast: Cast): Animator {
    const animator = new Animator(cast, this.track.measures, this.options);
    animator.move(this.animator.time);
    return animator;
  }

  recast(animator: Animator): void {
    // The source may have changed since the rehearsal.
    this.animator = animator.measures === this.track.measures ? animator : this.rehearse(animator.cast);
  }
}
