// The motion file of BeyondMimic, mjlab and their kin: joints, and every body in the world, with their velocities.
import { quat, vec3 } from 'gl-matrix';
import { writeVec3 } from '../../math/flat.js';
import { newQuat, toRotationVector } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import type { OpenMotionWriter } from '../motion-writer.js';
import { encodeNpz } from '../numpy/write.js';
import { evenWriter, rateOfMotion, refuseTooLarge } from './even-poses.js';
import { stanceOf, SoleWatch } from './feet.js';
import { namesIn, ownOrder } from './order.js';

/** A foot is in contact while its sole is lower than this, in metres, and slower than this, in metres a second. */
const CONTACT_HEIGHT = 0.015;
const CONTACT_SPEED = 0.3;

/** As `numpy.gradient`: calls `use` with each row, its neighbours (itself at the ends), and 1 over the time between them. */
function differentiate(
  rows: number,
  fps: number,
  use: (row: number, before: number, after: number, perSecond: number) => void,
): void {
  for (let row = 0; row < rows && rows > 1; row++) {
    const [before, after] = [Math.max(0, row - 1), Math.min(rows - 1, row + 1)];
    use(row, before, after, fps / (after - before));
  }
}

function velocitiesOf(values: Float64Array, rows: number, fps: number): Float32Array {
  const [out, width] = [new Float32Array(values.length), values.length / rows];
  differentiate(rows, fps, (row, before, after, perSecond) => {
    for (let at = 0; at < width; at++)
      out[row * width + at] = (values[after * width + at] - values[before * width + at]) * perSecond;
  });
  return out;
}

const readWFirst = (out: quat, flat: Float32Array, index: number): quat =>
  quat.set(out, flat[index * 4 + 1], flat[index * 4 + 2], flat[index * 4 + 3], flat[index * 4]);

/** In the world's axes. */
function angularVelocitiesOf(rotations: Float32Array, rows: number, fps: number): Float32Array {
  const bodies = rotations.length / rows / 4;
  const [out, from, turn, vector] = [new Float32Array(rows * bodies * 3), newQuat(), newQuat(), newVec3()];
  differentiate(rows, fps, (row, before, after, perSecond) => {
    for (let body = 0; body < bodies; body++) {
      quat.conjugate(from, readWFirst(from, rotations, before * bodies + body));
      quat.multiply(turn, readWFirst(turn, rotations, after * bodies + body), from);
      writeVec3(out, row * bodies + body, vec3.scale(vector, toRotationVector(vector, turn), perSecond));
    }
  });
  return out;
}

export const openNpzWriter: OpenMotionWriter = (sink, motion) => {
  const { character, frameCount: rows, order = ownOrder(character) } = motion;
  const { rig } = character;
  const { joints, bodies } = order;
  const fps = rateOfMotion(motion);
  const feet = motion.cast ? stanceOf(motion.cast).feet : [];
  const soles = feet.map((foot) => new SoleWatch(foot));
  refuseTooLarge(motion, 4 * (2 * joints.length + 13 * bodies.length));
  const values = new Float64Array(rows * joints.length);
  const positions = new Float64Array(rows * bodies.length * 3);
  const rotations = new Float32Array(rows * bodies.length * 4);
  const contacts = new Uint8Array(rows * feet.length);
  const [world, before] = [createWorldPose(rig), newQuat()];

  const take = (pose: Pose, row: number): void => {
    forwardKinematics(world, rig, pose);
    joints.forEach((joint, column) => (values[row * joints.length + column] = pose.values[joint]));
    bodies.forEach((node, column) => {
      const [index, rotation] = [row * bodies.length + column, world.rotations[node]];
      writeVec3(positions, index, world.positions[node]);
      // Of a rotation's two quaternions, the one nearer the last, since trainers blend them.
      const sign = row > 0 && quat.dot(rotation, readWFirst(before, rotations, index - bodies.length)) < 0 ? -1 : 1;
      for (let part = 0; part < 4; part++) rotations[index * 4 + part] = sign * rotation[(part + 3) % 4];
    });
    soles.forEach((sole, column) => {
      sole.observe(world, row > 0 ? 1 / fps : 0);
      contacts[row * feet.length + column] = Number(sole.height < CONTACT_HEIGHT && sole.speed < CONTACT_SPEED);
    });
  };
  const finish = (): Promise<void> => {
    const names = namesIn(character, order);
    const [perJoint, perBody] = [joints, bodies].map(({ length }) => [rows, length]);
    return sink.write(
      encodeNpz({
        fps: { shape: [1], values: Float64Array.of(fps) },
        joint_names: names.joints,
        body_names: names.bodies,
        joint_pos: { shape: perJoint, values: new Float32Array(values) },
        joint_vel: { shape: perJoint, values: velocitiesOf(values, rows, fps) },
        body_pos_w: { shape: [...perBody, 3], values: new Float32Array(positions) },
        body_quat_w: { shape: [...perBody, 4], values: rotations },
        body_lin_vel_w: { shape: [...perBody, 3], values: velocitiesOf(positions, rows, fps) },
        body_ang_vel_w: { shape: [...perBody, 3], values: angularVelocitiesOf(rotations, rows, fps) },
        foot_names: feet.map(({ node }) => rig.names[node]),
        foot_contacts: { shape: [rows, feet.length], values: contacts },
      }),
    );
  };
  return Promise.resolve(evenWriter(motion, take, finish));
};
