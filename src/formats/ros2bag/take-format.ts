// A take is a ROS 2 bag in one MCAP file. docs/takes.md describes it.
import { parse } from '@foxglove/rosmsg';
import { JOINT_STATE_TYPE, STRING_TYPE, TF_TYPE } from '../../recognise/ros/messages.js';

export const TAKE_VERSION = 1;
export const TAKE_LIBRARY = 'standin';
/** ROS has no standard message for a skeleton, so each is the JSON that `/ws/skeleton` takes, in a String. */
export const SKELETONS_TOPIC = '/standin/skeletons';

const uses = (type: string, fields: string): string => `\n${'='.repeat(80)}\nMSG: ${type}\n${fields}`;
const HEADER =
  uses('std_msgs/Header', 'builtin_interfaces/Time stamp\nstring frame_id') +
  uses('builtin_interfaces/Time', 'int32 sec\nuint32 nanosec');

/** The text of each type that a take holds, in the form that MCAP calls ros2msg. */
export const SCHEMAS = {
  [STRING_TYPE]: 'string data',
  [JOINT_STATE_TYPE]: `std_msgs/Header header\nstring[] name\nfloat64[] position\nfloat64[] velocity\nfloat64[] effort${HEADER}`,
  [TF_TYPE]:
    'geometry_msgs/TransformStamped[] transforms' +
    uses(
      'geometry_msgs/TransformStamped',
      'std_msgs/Header header\nstring child_frame_id\ngeometry_msgs/Transform transform',
    ) +
    uses('geometry_msgs/Transform', 'geometry_msgs/Vector3 translation\ngeometry_msgs/Quaternion rotation') +
    uses('geometry_msgs/Vector3', 'float64 x\nfloat64 y\nfloat64 z') +
    uses('geometry_msgs/Quaternion', 'float64 x\nfloat64 y\nfloat64 z\nfloat64 w') +
    HEADER,
} as const;

export type TakeType = keyof typeof SCHEMAS;

export function parseSchema(type: TakeType): ReturnType<typeof parse> {
  return parse(SCHEMAS[type], { ros2: true });
}
