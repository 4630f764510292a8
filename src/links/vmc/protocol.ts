// The VMC protocol is OSC over UDP. Its axes are Unity's, which are left-handed: x right, y up, z forward.
import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { HUMAN_BONES, type HumanBone } from '../../rig/human-bones.js';
import { oldBoneName } from '../../skin/vrm-names.js';
import { findPeer, type Peer } from '../udp.js';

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
const NORMALISED = /\/normali[sz]ed$/i;

export interface VmcPeer extends Peer {
  /** Whether it has a VRM 1.0's bones unturned in T-pose, and not as the file has them. */
  readonly normalised: boolean;
}

/** Finds `vmc`, `vmc://HOST` or `vmc://HOST:PORT`, which `/normalised` may follow. */
export async function findVmcPeer(name: string): Promise<VmcPeer> {
  const peer = await findPeer(name.replace(NORMALISED, ''), 'vmc', DEFAULT_PORT);
  return { ...peer, name, normalised: NORMALISED.test(name) };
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
