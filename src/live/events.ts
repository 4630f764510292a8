import type { Frame } from '../body/body.js';
import type { Cast, Performance } from '../pipeline/cast.js';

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

export interface GestureEvent {
  readonly name: string;
  readonly slot: number;
  readonly performer: string;
  /** On the source's clock. */
  readonly start: number;
  readonly end: number;
  readonly stamp: number;
}

export interface StageEvents {
  frame: [frame: StagedFrame];
  /** The character or its mapping has changed. */
  cast: [cast: Cast];
  gesture: [gesture: GestureEvent];
  /** Something needs a person's attention. */
  problem: [message: string];
  /** Something that the dashboard shows has changed. */
  status: [];
}
