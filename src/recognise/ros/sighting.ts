import type { Body } from '../../body/body.js';
import type { RosTracker } from './trackers.js';

/** One person as a tracker gave them: in the root of the TF tree, with the tracker's own sides and joint axes. */
export interface Sighting {
  readonly tracker: RosTracker;
  /** Tells two running trackers apart. */
  readonly origin: string;
  /** The TF frame that the tracker measures in. */
  readonly sensor: string;
  readonly time: number;
  readonly body: Body;
}
