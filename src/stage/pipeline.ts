import { copyBody, createBody, type Frame } from '../body/body.js';
import { BodyCompleter } from '../body/complete.js';
import type { SourceKind } from '../body/recording.js';
import { createMapper } from '../mapping/create-mapper.js';
import type { Mapper } from '../mapping/mapper.js';
import { createPose } from '../rig/pose.js';
import type { Cast, Performance } from './events.js';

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

/** From a source's frames to poses of the character. It reads no clock, so live, replay and `map` agree. */
export class Pipeline {
  mirror = false;
  private readonly mapper: Mapper;
  private readonly completer = new BodyCompleter();
  private readonly performance: Performance;
  private time: number | undefined;

  constructor({ character, plan }: Cast, options: PipelineOptions) {
    this.mapper = createMapper(character.rig, plan, { raw: options.raw ?? false });
    this.performance = { slot: 0, id: '1', tracking: 'tracked', body: createBody(), pose: createPose(character.rig) };
  }

  process(frame: Frame): readonly Performance[] {
    const step = Math.max(0, frame.time - (this.time ?? frame.time));
    this.time = frame.time;
    const { body, pose } = this.performance;
    if (frame.bodies.length > 0) copyBody(body, frame.bodies[0]);
    this.completer.complete(body, step);
    this.mapper.map(pose, body, step);
    return [this.performance];
  }

  recalibrate(): void {}
}
