import type { RecordingOptions } from '../body/recording.js';
import type { RobotControl } from '../live/robot-control.js';

/** A connection between the stage and an outside system. */
export interface Link {
  close(): Promise<void>;
}

export interface LinkOptions extends Pick<RecordingOptions, 'sides'> {
  /** Whether the link is the stage's source. */
  readonly read: boolean;
  /** The `--publish` values that name this link; none if it only reads. */
  readonly publish: readonly string[];
  /** The source as the user wrote it, such as `vmc://127.0.0.1:39540`. */
  readonly source: string;
  /** The address that `serve` listens on. */
  readonly host: string;
  /** The command line's ROS arguments: all from `--ros-args` on, and ROS 1's `name:=value`. */
  readonly rosArguments: readonly string[];
  /** The robot that the link commands. */
  readonly robot?: RobotControl;
}
