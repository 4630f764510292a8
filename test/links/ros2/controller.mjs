// Stands in for ros2_control on the arm of ../shared/faults: a trajectory controller for the shoulder, and a forward
// controller for the elbow, on joints that lag. It prints each command as [joint, [seconds, command, position]] in JSON.
// A line on its input, `stuck`, `silent` or `well`, sets its health.
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const [LAG, CYCLE] = [0.06, 0.01];
const loaded = createRequire(import.meta.url)('rclnodejs');
const ros = loaded.default ?? loaded;
await ros.init(undefined, []);
const node = new ros.Node('controller');
const position = { shoulder: -1.2, elbow: 1.1 };
const command = { ...position };
let health = 'well';
const take = (joint, value) => {
  command[joint] = value;
  console.log(JSON.stringify([joint, [performance.now() / 1000, value, position[joint]]]));
};
const options = { qos: new ros.QoS(1, 100, 1, 2) };
node.createSubscription('trajectory_msgs/msg/JointTrajectory', '/arm/joint_trajectory', options, (message) => {
  const [point, ...more] = message.points;
  const isValid = message.joint_names.join() === 'shoulder' && more.length === 0 && point.velocities.length === 0;
  if (!isValid || message.header.stamp.sec !== 0) throw new Error('The trajectory would be rejected.');
  take('shoulder', point.positions[0]);
  console.log(JSON.stringify(['seconds', point.time_from_start.sec + point.time_from_start.nanosec / 1e9]));
});
node.createSubscription('std_msgs/msg/Float64MultiArray', '/elbow/commands', options, ({ data }) => {
  if (data.length !== 1) throw new Error('The command would be rejected.');
  take('elbow', data[0]);
});
const states = node.createPublisher('sensor_msgs/msg/JointState', '/joint_states');
setInterval(() => {
  for (const joint of health === 'stuck' ? [] : Object.keys(position))
    position[joint] += ((command[joint] - position[joint]) * CYCLE) / LAG;
  const header = { stamp: node.now().toMsg(), frame_id: '' };
  if (health !== 'silent')
    states.publish({
      header,
      name: Object.keys(position),
      position: Object.values(position),
      velocity: [],
      effort: [],
    });
}, CYCLE * 1000);
node.spin();
for await (health of createInterface(process.stdin));
