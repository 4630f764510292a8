import { InputError, messageOf } from '../../errors.js';
import type { Stage } from '../../live/stage.js';
import type { Link, LinkOptions } from '../link.js';
import { joinStage } from '../ros/join-stage.js';
import { NODE_NAME } from '../ros/node.js';
import { Ros2Node } from './node.js';
import { readParameterFiles } from './parameter-files.js';
import { loadRclnodejs } from './rclnodejs.js';

export async function connectRos2(stage: Stage, options: LinkOptions): Promise<Link> {
  const ros = loadRclnodejs();
  // Its own handler would end ROS while the stage is still publishing.
  ros.removeSignalHandlers();
  const context = new ros.Context();
  const first = options.rosArguments.indexOf('--ros-args');
  try {
    await ros.init(context, [NODE_NAME, ...(first < 0 ? [] : options.rosArguments.slice(first))]);
    const node = new ros.Node(NODE_NAME, '', context, { enableRosout: false });
    const fromFiles = readParameterFiles(options.rosArguments, node.getFullyQualifiedName());
    const leaveStage = joinStage(new Ros2Node(ros, node, fromFiles, stage.report.bind(stage)), stage, options);
    node.spin();
    return {
      async close() {
        await leaveStage();
        context.tryShutdown();
      },
    };
  } catch (error) {
    context.tryShutdown();
    if (error instanceof InputError) throw error;
    const reason = messageOf(error).replace(/, at \S+:\d+|\n.*/gs, '');
    throw new InputError({
      cause: `the ROS 2 node did not start: ${reason}`,
      remedy:
        'Check what follows --ros-args, and that std_srvs, sensor_msgs, tf2_msgs, trajectory_msgs and visualization_msgs are installed.',
    });
  }
}
