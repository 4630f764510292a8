import { quat } from 'gl-matrix';
import { LIMITS } from '../limits.js';
import { readQuat, writeQuat } from '../math/flat.js';
import { fromRotationVector, newQuat, relativeRotation, toRotationVector } from '../math/rotations.js';
import { clamp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import { freeRange } from './joint-limits.js';
import { applyMimics, type Channels, type Pose } from './pose.js';
import { NodeKind, type Rig } from './rig.js';

/** One number of a Pose that a person can set by hand or watch. */
export interface Control {
  readonly name: string;
  readonly unit: 'rad' | 'm';
  /** Infinite for a joint that turns freely. */
  readonly lower: number;
  readonly upper: number;
  read(pose: Pose): number;
  /** Keeps the value within its limits, and for a joint that has none, small enough to compute with. */
  write(pose: Pose, value: number): void;
}

const rest = newQuat();
const turn = newQuat();
const vector = newVec3();

/** Each joint that mimics no other, and for each moving bone its rotation vector from rest as `.rx`, `.ry` and `.rz`. */
export function controlsOf(rig: Rig, channels: Channels): Control[] {
  const joints = rig.joints.flatMap(({ name, node, mimic }, index): Control[] => {
    if (mimic) return [];
    const [lower, upper] = freeRange(rig, index);
    const write = (pose: Pose, value: number): void => {
      pose.values[index] = clamp(clamp(value, -LIMITS.coordinate, LIMITS.coordinate), lower, upper);
      applyMimics(pose, rig);
    };
    return [
      {
        name,
        unit: rig.kinds[node] === NodeKind.slider ? 'm' : 'rad',
        lower,
        upper,
        read: (pose) => pose.values[index],
        write,
      },
    ];
  });
  const bones = channels.rotations.flatMap((node) =>
    ['rx', 'ry', 'rz'].map((suffix, axis): Control => {
      const read = (pose: Pose): number => {
        relativeRotation(turn, readQuat(rest, rig.restRotations, node), readQuat(turn, pose.rotations, node));
        return toRotationVector(vector, turn)[axis];
      };
      const write = (pose: Pose, value: number): void => {
        read(pose);
        vector[axis] = clamp(value, -Math.PI, Math.PI);
        writeQuat(pose.rotations, node, quat.multiply(turn, rest, fromRotationVector(turn, vector)));
      };
      return { name: `${rig.names[node]}.${suffix}`, unit: 'rad', lower: -Math.PI, upper: Math.PI, read, write };
    }),
  );
  return [...joints, ...bones];
}
