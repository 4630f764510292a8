import type { Pose } from './pose.js';
import type { Rig } from './rig.js';

export interface Key {
  /** Seconds from the first key. */
  readonly time: number;
  readonly pose: Pose;
}

/** The motion of a Rig, read as a stream any number of times. */
export interface Clip {
  readonly rig: Rig;
  readonly frameCount: number;
  /** The last key's time. */
  readonly duration: number;
  /** The keys at or after `from` seconds. A key's Pose may be reused for the next one. */
  keys(from?: number): AsyncIterable<Key> | Iterable<Key>;
}
