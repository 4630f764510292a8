// The parts of ROS messages that Standin reads and writes. ROS 1 and ROS 2 differ only in how they name nanoseconds.

export interface RosTime {
  readonly sec: number;
  readonly nsec?: number;
  readonly nanosec?: number;
}

export interface Header {
  readonly stamp: RosTime;
  readonly frame_id: string;
}

export interface Vector3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Quaternion extends Vector3 {
  readonly w: number;
}

export interface TransformStamped {
  readonly header: Header;
  readonly child_frame_id: string;
  readonly transform: { readonly translation: Vector3; readonly rotation: Quaternion };
}

export interface TfMessage {
  readonly transforms: readonly TransformStamped[];
}

export interface MarkerArray {
  readonly markers: readonly {
    readonly header: Header;
    readonly id: number;
    readonly action: number;
    readonly pose: { readonly position: Vector3 };
  }[];
}

export interface JointState {
  readonly header: Header;
  readonly name: readonly string[];
  readonly position: ArrayLike<number>;
  readonly velocity: ArrayLike<number>;
  readonly effort: ArrayLike<number>;
}

export interface JointTrajectory {
  readonly header: Header;
  readonly joint_names: readonly string[];
  readonly points: readonly (Readonly<
    Record<'positions' | 'velocities' | 'accelerations' | 'effort', ArrayLike<number>>
  > & {
    readonly time_from_start: RosTime;
  })[];
}

export interface NumberArray {
  readonly layout: { readonly dim: readonly never[]; readonly data_offset: number };
  readonly data: ArrayLike<number>;
}

/** Seconds since `epoch`. A recent epoch keeps the nanoseconds that a double cannot hold since 1970. */
export function secondsOf(stamp: RosTime, epoch = 0): number {
  return stamp.sec - epoch + (stamp.nsec ?? stamp.nanosec ?? 0) / 1e9;
}

/** Early ROS 1 wrote frames with a leading slash, and a tree may mix both forms. */
export function frameName(name: string): string {
  return name.startsWith('/') ? name.slice(1) : name;
}

/** With both names for the nanoseconds, so that it serves ROS 1 and ROS 2. */
export function toRosTime(nanoseconds: bigint): Required<RosTime> {
  const nsec = Number(nanoseconds % 1_000_000_000n);
  return { sec: Number(nanoseconds / 1_000_000_000n), nsec, nanosec: nsec };
}

export function toNanoseconds(seconds: number): bigint {
  const whole = Math.floor(seconds);
  return BigInt(whole) * 1_000_000_000n + BigInt(Math.round((seconds - whole) * 1e9));
}

export const TF_TYPE = 'tf2_msgs/TFMessage';
export const MARKERS_TYPE = 'visualization_msgs/MarkerArray';
export const JOINT_STATE_TYPE = 'sensor_msgs/JointState';
export const STRING_TYPE = 'std_msgs/String';
export const CLOCK_TYPE = 'rosgraph_msgs/Clock';
export const TRAJECTORY_TYPE = 'trajectory_msgs/JointTrajectory';
export const NUMBERS_TYPE = 'std_msgs/Float64MultiArray';

/** Each type's message, under its ROS 1 name. */
export interface Messages {
  [TF_TYPE]: TfMessage;
  [MARKERS_TYPE]: MarkerArray;
  [JOINT_STATE_TYPE]: JointState;
  [STRING_TYPE]: { readonly data: string };
  [CLOCK_TYPE]: { readonly clock: RosTime };
  [TRAJECTORY_TYPE]: JointTrajectory;
  [NUMBERS_TYPE]: NumberArray;
}

export type MessageType = keyof Messages;

/** ROS 2's name for a type: "std_msgs/msg/String". */
export function ros2TypeName(type: MessageType): string {
  return type.replace('/', '/msg/');
}
