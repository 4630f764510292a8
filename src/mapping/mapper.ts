import type { Pose } from '../rig/pose.js';

/** What a character would like to do. It is made from plain data and one performer's Measures, and keeps its own state. */
export interface Mapper {
  /** Writes all that it drives into `out`, for the Measures as they now are, allocating nothing. */
  map(out: Pose): void;
}

export interface MapperOptions {
  /** Leaves out speed limits, and the walking of a character that rules drive. */
  readonly raw: boolean;
}

/** One line of the dashboard's view of what drives what. */
export interface Drive {
  /** A body measure or part, such as "left elbow bend". */
  readonly measure: string;
  /** The Body's joints that it reads. */
  readonly bodyJoints: readonly string[];
  /** The character's joints or bones that it moves. */
  readonly targets: readonly string[];
}
