import type { Character } from '../../rig/character.js';
import type { HumanBones } from '../../rig/human-bones.js';
import type { Channels, Pose } from '../../rig/pose.js';
import type { MaterialLibrary } from './material.js';
import type { Data, Prim } from './text.js';

/** What a character's prims are made from. */
export interface ModelRequest {
  readonly character: Character;
  /** The path of the top prim. */
  readonly path: string;
  readonly library: MaterialLibrary;
  /** What will move. Without it the character stands at rest. */
  readonly channels?: Channels;
  readonly bones?: HumanBones;
  readonly warn: (message: string) => void;
}

/** A character's top prim, which gathers its motion until it is written. */
export interface Model {
  readonly type: string;
  readonly licence: Readonly<Record<string, Data>>;
  /** Allocates only as its lists grow. */
  record(pose: Pose): void;
  /** Given a time code for each pose that was recorded. */
  body(timeCodes: readonly string[]): Prim['body'];
}
