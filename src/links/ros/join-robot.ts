import { InputError } from '../../errors.js';
import type { RobotControl } from '../../live/robot-control.js';
import type { RobotController } from '../../live/robot-controllers.js';
import {
  JOINT_STATE_TYPE,
  NUMBERS_TYPE,
  secondsOf,
  toNanoseconds,
  toRosTime,
  TRAJECTORY_TYPE,
} from '../../recognise/ros/messages.js';
import { NODE_NAME, type RosNode, type TriggerReply } from './node.js';

/** To a trajectory controller, a stamp of 0 means now. */
const NOW = { stamp: toRosTime(0n), frame_id: '' };

function senderFor(
  node: RosNode,
  { topic, kind, joints }: RobotController,
): (positions: number[], seconds: number) => void {
  if (kind === 'commands') {
    const send = node.advertise(topic, NUMBERS_TYPE, 'stream');
    return (data) => send({ layout: { dim: [], data_offset: 0 }, data });
  }
  const send = node.advertise(topic, TRAJECTORY_TYPE, 'stream');
  // One point, one step ahead. After Humble, a last point that has a velocity is rejected.
  return (positions, seconds) => {
    const point = { positions, velocities: [], accelerations: [], effort: [] };
    send({
      header: NOW,
      joint_names: joints,
      points: [{ ...point, time_from_start: toRosTime(toNanoseconds(seconds)) }],
    });
  };
}

/** Connects a robot's control to ros2_control. Returns the function that stops the robot and parts them again. */
export function joinRobot(node: RosNode, robot: RobotControl): () => Promise<void> {
  const senders = robot.controllers.map((controller) => ({ ...controller, send: senderFor(node, controller) }));
  robot.send = (positions, seconds) => {
    for (const { joints, send } of senders)
      send(
        joints.map((name) => positions.get(name) ?? NaN),
        seconds,
      );
  };
  node.subscribe('joint_states', JOINT_STATE_TYPE, 'latest', ({ header, name, position }) => {
    if (header.frame_id !== NODE_NAME) robot.measure(name, position, secondsOf(header.stamp));
  });
  const turn = (on: boolean, message: string) => (): TriggerReply => {
    try {
      robot.change({ on });
      return { success: true, message };
    } catch (error) {
      if (error instanceof InputError) return { success: false, message: error.message };
      throw error;
    }
  };
  node.offerTrigger('enable', turn(true, 'The robot is enabled.'));
  node.offerTrigger('disable', turn(false, 'The robot brakes and holds.'));
  return async () => {
    await robot.stop();
    robot.send = undefined;
  };
}
