import type { ReadonlyQuat, ReadonlyVec3 } from 'gl-matrix';
import { readQuat, readVec3 } from '../math/flat.js';
import type { Transform } from '../math/matrices.js';
import { IDENTITY, newQuat } from '../math/rotations.js';
import { FORWARD, newVec3 } from '../math/vectors.js';

/** How a node moves against its parent. A free node takes any rotation and translation: a bone, a floating joint. */
export const NodeKind = { fixed: 0, hinge: 1, slider: 2, free: 3 } as const;
export type NodeKind = (typeof NodeKind)[keyof typeof NodeKind];

/** A hinge or a slider: one number of a Pose. Radians or metres. */
export interface Joint {
  readonly name: string;
  /** The node that it moves. */
  readonly node: number;
  /** Infinite where there is no limit. */
  readonly lower: number;
  readonly upper: number;
  /** Per second; infinite where there is no limit. */
  readonly velocity: number;
  /** Per second squared, where the file sets a limit. */
  readonly acceleration?: number;
  /** Its value in the pose that the file names as the robot's own, if there is one. */
  readonly rest?: number;
  /** Its value is `multiplier` × the leader's + `offset`. The leader is a joint that mimics no other. */
  readonly mimic?: { readonly leader: number; readonly multiplier: number; readonly offset: number };
}

/** From a file's own axes and units to the world's: metres, x forward, y left, z up. */
export interface Basis {
  readonly rotation: ReadonlyQuat;
  readonly scale: number;
}

/**
 * A tree of links or bones in flat arrays, parents before children. It is plain data, so it can cross threads.
 * Local transforms stay in the file's own axes and units: world = pose's root · basis · local transforms.
 */
export interface Rig {
  /** Unique and not empty. */
  readonly names: readonly string[];
  /** −1 for a top node. There may be several. */
  readonly parents: Int32Array;
  readonly kinds: Uint8Array;
  /** 3, 4 and 3 numbers a node, in the parent's frame. */
  readonly restTranslations: Float64Array;
  readonly restRotations: Float64Array;
  readonly restScales: Float64Array;
  /** 3 numbers a node: a hinge's or slider's unit axis, in the node's own frame. */
  readonly axes: Float64Array;
  /** For each node its index in `joints`, or −1. */
  readonly nodeJoints: Int32Array;
  /** In the file's order, mimic joints included. */
  readonly joints: readonly Joint[];
  readonly basis: Basis;
  /** Nodes that the file does not have: those between the joints of one body, and between the hinges of a ball joint. */
  readonly addedNodes?: readonly number[];
}

export interface NodeDescription {
  name: string;
  parent: number;
  kind: NodeKind;
  translation?: ReadonlyVec3;
  rotation?: ReadonlyQuat;
  scale?: ReadonlyVec3;
  axis?: ReadonlyVec3;
}

const WORLD_BASIS: Basis = { rotation: IDENTITY, scale: 1 };

/** glTF's convention: metres, +Y up, +Z forward, +X left. */
export const Y_UP_BASIS: Basis = { rotation: [0.5, 0.5, 0.5, 0.5], scale: 1 };

/** Packs nodes, which must come parents first, into a Rig. */
export function createRig(nodes: readonly NodeDescription[], joints: readonly Joint[] = [], basis = WORLD_BASIS): Rig {
  const early = nodes.find((node, index) => node.parent >= index);
  if (early) throw new RangeError(`Node "${early.name}" comes before its parent.`);
  const pack = (field: (node: NodeDescription) => Iterable<number>): Float64Array =>
    Float64Array.from(nodes.flatMap((node) => [...field(node)]));
  const nodeJoints = new Int32Array(nodes.length).fill(-1);
  joints.forEach((joint, index) => (nodeJoints[joint.node] = index));
  return {
    names: nodes.map((node) => node.name),
    parents: Int32Array.from(nodes, (node) => node.parent),
    kinds: Uint8Array.from(nodes, (node) => node.kind),
    restTranslations: pack((node) => node.translation ?? [0, 0, 0]),
    restRotations: pack((node) => node.rotation ?? IDENTITY),
    restScales: pack((node) => node.scale ?? [1, 1, 1]),
    axes: pack((node) => node.axis ?? FORWARD),
    nodeJoints,
    joints,
    basis,
  };
}

/** A node's rest transform in its parent's frame, as new values. */
export function restTransform(rig: Rig, node: number): Transform {
  return {
    translation: readVec3(newVec3(), rig.restTranslations, node),
    rotation: readQuat(newQuat(), rig.restRotations, node),
    scale: readVec3(newVec3(), rig.restScales, node),
  };
}

export function childrenOf(rig: Rig): number[][] {
  const children = rig.names.map((): number[] => []);
  rig.parents.forEach((parent, node) => parent >= 0 && children[parent].push(node));
  return children;
}

export function freeNodesOf({ kinds }: Rig): number[] {
  return [...kinds.keys()].filter((node) => kinds[node] === NodeKind.free);
}
