import { DEGREE } from '../../math/scalars.js';

/** How feet are planted for one kind of source. Lengths and speeds are an adult's, in metres and seconds. */
export interface Tuning {
  /** A noisy foot that stands is locked and laid flat. A clean one makes the performer's own small movements. */
  readonly isNoisy: boolean;
  /** A foot is held in full below the first speed, and not at all above the second. */
  readonly still: number;
  readonly moving: number;
  /** The time over which its speed is averaged. */
  readonly speedMemory: number;
  /** Below this speed, one foot is hardly slower than the other. */
  readonly slow: number;
  /** A sole this near the floor is on it. */
  readonly touch: number;
  /** How fast a planted foot settles onto the floor. */
  readonly settling: number;
  /** The time in which the hips take over a leg's pull. A noisy foot must not shake the whole body. */
  readonly handover: number;
  /** How much more or less than the performer's a knee may bend. */
  readonly mostBend: number;
}

export const FOR_CLIPS: Tuning = {
  isNoisy: false,
  still: 0.9,
  moving: 1.8,
  speedMemory: 0.025,
  slow: 0.15,
  touch: 0.01,
  settling: 0.005,
  handover: 0.001,
  mostBend: 8 * DEGREE,
};

export const FOR_TRACKERS: Tuning = {
  isNoisy: true,
  still: 0.25,
  moving: 0.6,
  speedMemory: 0.1,
  slow: 0.5,
  touch: 0.04,
  settling: 0.5,
  handover: 0.3,
  mostBend: 45 * DEGREE,
};
