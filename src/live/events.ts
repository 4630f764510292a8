import type { Frame } from '../body/body.js';
import type { Cast, Performance } from '../pipeline/cast.js';
import type { GestureMessage } from '../protocol/status.js';

export interface StagedFrame {
  /** The source's time, in seconds. It jumps when a recording loops. */
  readonly time: number;
  /** Seconds since 1970, always rising. */
  readonly stamp: number;
  /** The frame as the source gave it; none when the stage moves by itself, as under manual control. */
  readonly source: Frame | undefined;
  /** One for each copy of the character, by slot. */
  readonly performances: readonly Performance[];
}

export type GestureEvent = Omit<GestureMessage, 'type'>;

export interface StageEvents {
  /** Each frame is given out three times, the most urgent first: to the outputs, the take, and the gesture spotter. */
  frame: [frame: StagedFrame];
  record: [frame: StagedFrame];
  spot: [frame: StagedFrame];
  /** Each frame again, within the joints' limits on the wall clock, and more frames until it has caught up. */
  guarded: [frame: StagedFrame];
  /** The character or its mapping has changed. */
  cast: [cast: Cast];
  gesture: [gesture: GestureEvent];
  /** Something needs a person's attention. */
  problem: [message: string];
  /** The dashboard should hear of a change now, and not with its next regular status. */
  status: [];
}
