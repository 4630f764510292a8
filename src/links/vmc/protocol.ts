// The VMC protocol is OSC over UDP. Its axes are Unity's, which are left-handed: x right, y up, z forward.
import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { InputError } from '../../errors.js';
import { HUMAN_BONES, type HumanBone } from '../../rig/human-bones.js';
import { oldBoneName } from '../../skin/vrm-names.js';

export const ADDRESS = {
  status: '/VMC/Ext/OK',
  time: '/VMC/Ext/T',
  root: '/VMC/Ext/Root/Pos',
  bone: '/VMC/Ext/Bone/Pos',
  expression: '/VMC/Ext/Blend/Val',
  applyExpressions: '/VMC/Ext/Blend/Apply',
} as const;

/** Where a program that shows an avatar listens. */
const DEFAULT_PORT = 39539;

export interface Peer {
  /** As the user wrote it. */
  readonly name: string;
  readonly address: string;
  readonly port: number;
  readonly type: 'udp4' | 'udp6';
}

/** Reads `vmc`, `vmc://HOST` or `vmc://HOST:PORT`. The host is this machine unless one is named. */
export function parseEndpoint(text: string): { host: string; port: number } {
  const match = /^vmc(?::\/\/(?:\[([\da-f:.]+)\]|([\w.-]*))(?::(\d+))?\/?)?$/i.exec(text);
  const port = Number(match?.[3] ?? DEFAULT_PORT);
  // A number alone is a port that lacks its host, though a resolver would read it as an IP address.
  if (!match || /^\d+$/.test(match[2]) || port < 1 || port > 65535) {
    throw new InputError({
      cause: `"${text}" is not a VMC address`,
      remedy: `Write it as vmc://127.0.0.1:${DEFAULT_PORT}.`,
    });
  }
  return { host: match[1] || match[2] || '127.0.0.1', port };
}

/** A bone's name in Unity's HumanBodyBones. */
export function unityName(bone: HumanBone): string {
  return oldBoneName(bone).replace(/^./, (letter) => letter.toUpperCase());
}

const BONES = new Map(HUMAN_BONES.flatMap((bone) => [bone, unityName(bone)].map((name) => [name, bone] as const)));

/** Takes VRM 1.0's names too, which some senders use. */
export const boneNamed = (name: string): HumanBone | undefined => BONES.get(name);

export function toUnity(position: ReadonlyVec3, rotation: ReadonlyQuat): number[] {
  return [-position[1], position[2], position[0], rotation[1], -rotation[2], -rotation[0], rotation[3]];
}

export function fromUnity(position: vec3, rotation: quat, [x, y, z, qx, qy, qz, qw]: readonly number[]): void {
  vec3.set(position, z, -x, y);
  quat.set(rotation, -qz, qx, -qy, qw);
  if (quat.length(rotation) > 0) quat.normalize(rotation, rotation);
  else quat.identity(rotation);
}
