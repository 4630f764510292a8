import type { Body } from '../body/body.js';
import type { PathFile } from '../mapping/finish/path-schema.js';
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
