import type { ReadonlyVec3 } from 'gl-matrix';

/** In place of a frame: the world. */
export const WORLD = -1;
/** Axes 0 to 2 slide the base along the world's x, y and z, and 3 to 5 turn it about them. The last is its frame. */
export const BASE = 5;

/**
 * One hinge or slider, and the frame that it moves. Everything is given at home: every value zero, the character
 * facing +x with z up, in metres. So at home each frame's rotation is identity, whatever axes the file chose.
 */
export interface Axis {
  readonly parent: number;
  readonly slides: boolean;
  readonly origin: ReadonlyVec3;
  readonly direction: ReadonlyVec3;
  readonly lower: number;
  readonly upper: number;
  /** Per second. */
  readonly speed: number;
  /** Its value is `multiplier` × the leader's + `offset`. An axis that mimics no other leads itself. */
  readonly leader: number;
  readonly multiplier: number;
  readonly offset: number;
  /** The Rig's node, and its joint: −1 for one of the three hinges that stand for a free bone. */
  readonly node: number;
  readonly joint: number;
}

/** What moves in a Rig, parents first, with the fixed links folded away. */
export interface Linkage {
  readonly axes: readonly Axis[];
  /** The length of the longest path from the base to a tip. */
  readonly size: number;
}

/** A point that a frame carries, by where it is at home. */
export interface Point {
  readonly frame: number;
  readonly at: ReadonlyVec3;
}

/** The axes that move `frame` against its ancestor `reference`, the deepest first. */
export function axesBetween({ axes }: Linkage, frame: number, reference = WORLD): number[] {
  const path: number[] = [];
  for (let axis = frame; axis > reference; axis = axes[axis].parent) path.push(axis);
  return path;
}

export function commonAncestor({ axes }: Linkage, frames: readonly number[]): number {
  return frames.reduce((a, b) => {
    while (a !== b) [a, b] = a > b ? [axes[a].parent, b] : [a, axes[b].parent];
    return a;
  });
}

/** An axis's origin, which its own motion leaves in place. */
export function pivotOf({ axes }: Linkage, axis: number): Point {
  return { frame: axes[axis].parent, at: axes[axis].origin };
}
