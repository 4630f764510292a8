import type { Body, Frame } from '../body/body.js';
import type { PathFile } from '../mapping/path/index.js';
import type { Plan } from '../mapping/plan.js';
import type { Character } from '../rig/character.js';
import type { Pose } from '../rig/pose.js';

/** A character with the mapping that moves it. Plain data, so it can cross threads. */
export interface Cast {
  readonly character: Character;
  readonly plan: Plan;
  /** Key frames that carry the character through space, in place of the performer's own travel. */
  readonly path?: PathFile;
  /** The files that it was read from, which no output may replace. */
  readonly files: readonly string[];
}

/** One copy of the character in one frame. Its Body and Pose are reused for the next frame. */
export interface Performance {
  /** Which copy, from 0. It stays the same when a performer returns under a new id. */
  readonly slot: number;
  /** The source's id for the performer; empty until one has been seen. */
  readonly id: string;
  readonly tracking: 'waiting' | 'tracked' | 'lost';
  /** Complete, smoothed and calibrated. */
  readonly body: Body;
  readonly pose: Pose;
}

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
