// GMR's .pkl, which TWIST trains on: a pickled dictionary of the root, the joints and the bodies.
import { vec3 } from 'gl-matrix';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { writeQuat, writeVec3 } from '../../math/flat.js';
import { unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { baseOf } from '../../pipeline/replay.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import { readWhole, type ByteSource } from '../bytes.js';
import type { OpenMotionWriter } from '../motion-writer.js';
import { refusePickle } from '../smpl/pickled.js';
import { evenWriter, namelessOrder, rateOfMotion, refuseTooLarge } from './even-poses.js';
import { encodePickle, scanPickle } from './pickle.js';
import { openTrainingArrays } from './recording.js';

const KEYS = ['fps', 'root_pos', 'root_rot', 'dof_pos'];

export const openPklWriter: OpenMotionWriter = (sink, motion) => {
  const { rig } = motion.character;
  const { joints, bodies } = namelessOrder(motion, 'a .pkl');
  refuseTooLarge(motion, 8 * (7 + joints.length + 3 * bodies.length));
  const [root_pos, root_rot, dof_pos, local_body_pos] = [[3], [4], [joints.length], [bodies.length, 3]].map((row) => ({
    shape: [motion.frameCount, ...row],
    values: new Float64Array(row.reduce((count, size) => count * size, motion.frameCount)),
  }));
  const [world, base, local] = [createWorldPose(rig), baseOf(rig), newVec3()];
  const take = (pose: Pose, row: number): void => {
    const { positions, rotations } = forwardKinematics(world, rig, pose);
    writeVec3(root_pos.values, row, positions[base]);
    writeQuat(root_rot.values, row, rotations[base]);
    joints.forEach((joint, column) => (dof_pos.values[row * joints.length + column] = pose.values[joint]));
    bodies.forEach((node, column) => {
      unrotate(local, vec3.subtract(local, positions[node], positions[base]), rotations[base]);
      writeVec3(local_body_pos.values, row * bodies.length + column, local);
    });
  };
  const [fps, link_body_list] = [rateOfMotion(motion), bodies.map((node) => rig.names[node])];
  const finish = (): Promise<void> =>
    sink.write(encodePickle({ fps, root_pos, root_rot, dof_pos, local_body_pos, link_body_list }));
  return Promise.resolve(evenWriter(motion, take, finish));
};

export async function openPklRecording(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  const { buffer, byteOffset, length } = await readWhole(source);
  const arrays = scanPickle(Buffer.from(buffer, byteOffset, length), KEYS);
  if (arrays.size < KEYS.length) return refusePickle(source.name);
  return { ...openTrainingArrays(source.name, arrays, options), format: "GMR's pickle" };
}
