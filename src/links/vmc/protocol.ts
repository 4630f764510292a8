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
  /** Whether it has a VRM 1.0's bones unturned in T-pose, and not as the file has them. */
  readonly normalised: boolean;
}

/** Reads `vmc`, `vmc://HOST` or `vmc://HOST:PORT`, which `/normalised` may follow. The host is this machine unless one is named. */
export function parseEndpoint(text: string): { host: string; port: number; normalised: boolean } {
  const match = /^vmc(?::\/\/(?:\[([\da-f:.]+)\]|([\w.-]*))(?::(\d+))?(?:\/(normali[sz]ed)?)?)?$/i.exec(text);
  const port = Number(match?.[3] ?? DEFAULT_PORT);
  // A number alone is a port that lacks its host, though a resolver would read it as an IP address.
  if (!match || /^\d+$/.test(match[2]) || port < 1 || port > 65535) {
    throw new InputError({
      cause: `"${text}" is not a VMC address`,
      remedy: `Write it as vmc://127.0.0.1:${DEFAULT_PORT}.`,
    });
  }
  return { host: match[1] || match[2] || '127.0.0.1', port, normalised: Boolean(match[4]) };
}

const capitalised = (name: string): string => name.replace(/^./, (letter) => letter.toUpperCase());

/** A bone's name in Unity's HumanBodyBones. */
export const unityName = (bone: HumanBone): string => capitalised(oldBoneName(bone));

const NEW_NAMES = new Map(
  HUMAN_BONES.flatMap((bone) => [bone, capitalised(bone)].map((name) => [name, bone] as const)),
);
const UNITY_NAMES = new Map(HUMAN_BONES.map((bone) => [unityName(bone), bone]));

/**
 * Takes VRM 1.0's names too, which some senders use. `ThumbProximal` is the first bone of Unity's thumb, but the second
 * for a sender that has a `ThumbMetacarpal`.
 */
export function boneNamed(name: string, hasMetacarpals: boolean): HumanBone | undefined {
  return hasMetacarpals
    ? (NEW_NAMES.get(name) ?? UNITY_NAMES.get(name))
    : (UNITY_NAMES.get(name) ?? NEW_NAMES.get(name));
}

export function toUnity(position: ReadonlyVec3, rotation: ReadonlyQuat): number[] {
  return [-position[1], position[2], position[0], rotation[1], -rotation[2], -rotation[0], rotation[3]];
}

export function fromUnity(position: vec3, rotation: quat, [x, y, z, qx, qy, qz, qw]: readonly number[]): void {
  vec3.set(position, z, -x, y);
  quat.set(rotation, -qz, qx, -qy, qw);
  if (quat.length(rotation) > 0) quat.normalize(rotation, rotation);
  else quat.identity(rotation);
}
