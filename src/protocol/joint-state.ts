import { quat, vec3 } from 'gl-matrix';
import type { Channels, Pose } from '../rig/pose.js';
import type { Rig } from '../rig/rig.js';

/** What `/ws/joints` sends for each performer in each frame, and a line of `.jsonl` output. */
export interface JointStateMessage {
  type: 'joint_state';
  /** The source's time, in seconds. */
  time: number;
  name: string[];
  position: number[];
  /** The source's id for the performer, and which copy of the character they drive. */
  performer?: string;
  slot?: number;
  tracking?: 'waiting' | 'tracked' | 'lost';
  /** Seconds since 1970, always rising. */
  stamp?: number;
  /** In the world, for a character that moves through space. */
  root?: { position: number[]; rotation: number[] };
  /** Local transforms of the free bones that move, by name, in the character file's own axes and units. */
  rotations?: Record<string, number[]>;
  translations?: Record<string, number[]>;
  expressions?: Record<string, number>;
}

/** Six decimals: a micrometre or a microradian, in less than half the bytes. */
function rounded(values: ArrayLike<number>, start = 0, count = values.length): number[] {
  const result: number[] = [];
  for (let at = start; at < start + count; at++) result.push(Math.round(values[at] * 1e6) / 1e6);
  return result;
}

export function toJointState(time: number, rig: Rig, channels: Channels, pose: Pose): JointStateMessage {
  const name = rig.joints.map((joint) => joint.name);
  const position = rounded(pose.values);
  rig.joints.forEach(({ lower, upper }, index) => {
    // Rounding must not carry a value over its limit.
    if (position[index] < lower || position[index] > upper) position[index] = pose.values[index];
  });
  const message: JointStateMessage = { type: 'joint_state', time, name, position };
  const byName = (nodes: readonly number[], flat: Float64Array, width: number): Record<string, number[]> =>
    Object.fromEntries(nodes.map((node) => [rig.names[node], rounded(flat, node * width, width)]));
  if (channels.root) message.root = { position: rounded(pose.rootPosition), rotation: rounded(pose.rootRotation) };
  if (channels.rotations.length > 0) message.rotations = byName(channels.rotations, pose.rotations, 4);
  if (channels.translations.length > 0) message.translations = byName(channels.translations, pose.translations, 3);
  if (pose.expressions.size > 0) message.expressions = Object.fromEntries(pose.expressions);
  return message;
}

/** The reverse of `toJointState`, for the same Rig. */
export function fromJointState(out: Pose, rig: Rig, channels: Channels, message: JointStateMessage): Pose {
  if (message.position.length === out.values.length) out.values.set(message.position);
  vec3.copy(out.rootPosition, message.root?.position ?? [0, 0, 0]);
  quat.normalize(out.rootRotation, message.root?.rotation ?? [0, 0, 0, 1]);
  for (const node of channels.rotations) out.rotations.set(message.rotations?.[rig.names[node]] ?? [], node * 4);
  for (const node of channels.translations)
    out.translations.set(message.translations?.[rig.names[node]] ?? [], node * 3);
  out.expressions.clear();
  for (const [name, weight] of Object.entries(message.expressions ?? {})) out.expressions.set(name, weight);
  return out;
}
