import type { Body } from '../body/body.js';
import type { Pose } from '../rig/pose.js';

/** Turns one performer's Bodies into Poses of one Rig. It is made from plain data, and keeps that performer's state. */
export interface Mapper {
  /**
   * Writes all that it drives into `out`, allocating nothing. `step` is the seconds since the previous Body: never
   * negative, and 0 for the first.
   *
   * Every main joint of `body` has a finite position and rotation, made up from its neighbours where its confidence
   * is 0; fingers count only where theirs is above 0. The floor is at z = 0, to within a tracker's error.
   */
  map(out: Pose, body: Body, step: number): void;
  /** Forgets the past, after a seek or a loop. */
  reset(): void;
  /** Gives the performer's neutral standing pose, whenever calibration has found it. */
  setNeutral?(neutral: Body): void;
}

export interface MapperOptions {
  /** Leaves out speed limits. */
  readonly raw: boolean;
  /** Whether the Bodies are a tracker's. It changes with the source, so read it in each frame. */
  readonly tracked?: boolean;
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
