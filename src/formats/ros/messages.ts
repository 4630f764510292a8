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

/** Seconds since `epoch`. A recent epoch keeps the nanoseconds that a double cannot hold since 1970. */
export function secondsOf(stamp: RosTime, epoch = 0): number {
  return stamp.sec - epoch + (stamp.nsec ?? stamp.nanosec ?? 0) / 1e9;
}

/** Early ROS 1 wrote frames with a leading slash, and a tree may mix both forms. */
export function frameName(name: string): string {
  return name.startsWith('/') ? name.slice(1) : name;
}
