import { quat, vec3 } from 'gl-matrix';
import { DEFAULT_FPS } from '../../body/recording.js';
import { Tree } from '../../recognise/humanoid/tree.js';
import { toEuler, type EulerAxes } from '../../math/euler.js';
import { IDENTITY, newQuat, relativeRotation, unrotate } from '../../math/rotations.js';
import { DEGREE } from '../../math/scalars.js';
import { newVec3 } from '../../math/vectors.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';
import { Y_UP_BASIS, type Rig } from '../../rig/rig.js';
import type { ByteSink } from '../bytes.js';
import { decimal } from '../decimal.js';
import type { Motion, MotionWriter } from '../motion-writer.js';
import { outline } from './outline.js';

const ZXY: EulerAxes = [newVec3(0, 0, 1), newVec3(1, 0, 0), newVec3(0, 1, 0)];
const CENTIMETRE = 0.01;
const ORIGIN = newVec3();

/** The pose that a row of zeros stands for: a BVH character's own, and any other's rest pose with its joints at zero. */
function zeroPose(rig: Rig, isBvh: boolean): WorldPose {
  const pose = createPose(rig);
  pose.values.fill(0);
  if (isBvh) rig.names.forEach((_name, node) => pose.rotations.set(IDENTITY, node * 4));
  return forwardKinematics(createWorldPose(rig), rig, pose);
}

/** Y up and facing +Z, in centimetres or a BVH character's own units. The root of the Pose goes into the ROOT joint. */
export async function openBvhWriter(sink: ByteSink, motion: Motion): Promise<MotionWriter> {
  const { rig, looks } = motion.character;
  const unit = looks.kind === 'skeleton' ? rig.basis.scale : CENTIMETRE;
  const zero = zeroPose(rig, looks.kind === 'skeleton');
  const world = createWorldPose(rig);
  // BVH joints have no axes of their own: at zero, each has the file's.
  const toFile = zero.rotations.map((rotation) => relativeRotation(newQuat(), rotation, Y_UP_BASIS.rotation));
  const frames = rig.names.map(() => newQuat());
  const offsetIn = (out: vec3, { positions }: WorldPose, node: number, frame = Y_UP_BASIS.rotation): vec3 => {
    vec3.subtract(out, positions[node], rig.parents[node] < 0 ? ORIGIN : positions[rig.parents[node]]);
    return vec3.scale(out, unrotate(out, out, frame), 1 / unit);
  };
  const { text, joints } = outline(new Tree(rig), motion, (node) => offsetIn(newVec3(), zero, node));
  const frameTime = motion.duration > 0 ? motion.duration / (motion.frameCount - 1) : 1 / DEFAULT_FPS;
  await sink.write(`${text}MOTION\nFrames: ${motion.frameCount}\nFrame Time: ${Number(frameTime.toPrecision(9))}\n`);

  const angles = joints.map(() => newVec3());
  const position = newVec3();
  const local = newQuat();
  let written = 0;
  let furthestOff = 0;
  return {
    write(time, pose) {
      furthestOff = Math.max(furthestOff, Math.abs(time - frameTime * written++));
      forwardKinematics(world, rig, pose);
      let row = '';
      for (let index = 0; index < joints.length; index++) {
        const { node, parent, hasPosition } = joints[index];
        if (node < 0) {
          row += ' 0 0 0 0 0 0';
          continue;
        }
        const above = parent < 0 ? Y_UP_BASIS.rotation : frames[parent];
        if (hasPosition) for (const value of offsetIn(position, world, node, above)) row += ` ${decimal(value)}`;
        relativeRotation(local, above, quat.multiply(frames[node], world.rotations[node], toFile[node]));
        for (const angle of toEuler(angles[index], local, ZXY, angles[index])) row += ` ${decimal(angle / DEGREE)}`;
      }
      return sink.write(`${row.slice(1)}\n`);
    },
    finish() {
      if (furthestOff <= 2 * frameTime) return;
      const off = furthestOff.toFixed(2);
      motion.warn(
        `${motion.file}: BVH has one frame rate and the recording does not, so frames play up to ${off} s off their times. Use --resample to even them.`,
      );
    },
  };
}
