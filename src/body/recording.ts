import type { Frame } from './body.js';

/** A tracker's frames are noisy and seen from a camera, so they are smoothed and calibrated. A clip's are not. */
export type SourceKind = 'tracker' | 'clip';

/** Motion that can be read as a stream any number of times. Whatever needs look-ahead was settled on opening. */
export interface Recording {
  /** The file's name, for messages. */
  readonly name: string;
  /** Such as "ROS 1 bag". */
  readonly format: string;
  readonly kind: SourceKind;
  readonly frameCount: number;
  /** The last frame's time. */
  readonly duration: number;
  /** What was found or assumed, for `standin inspect`, under such keys as `layout`, `units`, `axes` and `rate`. */
  readonly assumed: Readonly<Record<string, string>>;
  /** The file's joints that have no place in a Body. */
  readonly unusedJoints: readonly string[];
  readonly warnings: readonly string[];
  /** The frames at or after `from`. Times are seconds from the first frame. The caller may keep the frames. */
  frames(from?: number): AsyncIterable<Frame>;
}

export interface RecordingOptions {
  /** The rate of a file that has no times. 30 by default. */
  readonly fps?: number;
  /** A tracker layout's name, or the path of a layout file. */
  readonly layout?: string;
  /** Whether a tracker's left and right are the performer's own. By default geometry decides. */
  readonly sides?: 'auto' | 'as-named' | 'swapped';
  /** The name or index of the animation, in a file that has several. */
  readonly animation?: string;
  /** A SMPL body model's `.npz`, or a folder of them, for the exact shape of SMPL motion. */
  readonly bodyModel?: string;
}

export const DEFAULT_FPS = 30;

/** The least and the most frames a second that a user may give. */
export const FPS_RANGE = [0.01, 10_000] as const;
