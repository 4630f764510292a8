import { vec3 } from 'gl-matrix';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';
import { childrenOf, NodeKind, type Rig } from '../../rig/rig.js';
import { readName, type NameHint } from '../../body/vocabulary.js';

/** A Rig at rest, with the questions that recognition asks of it. */
export class Tree {
  readonly rest: WorldPose;
  readonly children: readonly (readonly number[])[];
  readonly hints: readonly NameHint[];

  constructor(readonly rig: Rig) {
    this.rest = forwardKinematics(createWorldPose(rig), rig, createPose(rig));
    this.children = childrenOf(rig);
    this.hints = rig.names.map(readName);
  }

  distance(a: number, b: number): number {
    return vec3.distance(this.rest.positions[a], this.rest.positions[b]);
  }

  /** The lowest node that has both below it, or is one of them; −1 if they are in different trees. */
  fork(a: number, b: number): number {
    while (a !== b) {
      if (a > b) a = this.rig.parents[a];
      else b = this.rig.parents[b];
    }
    return a;
  }

  isBelow(node: number, ancestor: number): boolean {
    return node !== ancestor && this.fork(node, ancestor) === ancestor;
  }

  /** The nodes below `top`, down to and including `bottom`. */
  path(top: number, bottom: number): number[] {
    const nodes = [];
    for (let node = bottom; node > top; node = this.rig.parents[node]) nodes.push(node);
    return nodes.reverse();
  }

  /** The nodes below `top`, nearest first, down to `depth` levels. */
  below(top: number, depth = Infinity): number[] {
    const levels = [this.children[top]];
    while (levels.length < depth && levels[levels.length - 1].length > 0) {
      levels.push(levels[levels.length - 1].flatMap((node) => this.children[node]));
    }
    return levels.flat();
  }

  /** Whether a node only marks where its parent ends. */
  isTip(node: number): boolean {
    return this.hints[node].helper || (this.children[node].length === 0 && this.rig.kinds[node] === NodeKind.fixed);
  }
}
