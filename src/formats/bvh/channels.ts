import { quat } from 'gl-matrix';
import { writeQuat } from '../../math/flat.js';
import { newQuat } from '../../math/rotations.js';
import { DEGREE, median } from '../../math/scalars.js';
import type { Pose } from '../../rig/pose.js';
import { createRig, Y_UP_BASIS, type Rig } from '../../rig/rig.js';
import type { BvhNode } from './hierarchy.js';

const ROTATE = [quat.rotateX, quat.rotateY, quat.rotateZ];
const turn = newQuat();

/** Each joint's median position channels over some rows; its offset along an axis that has none. */
function medianPositions(nodes: readonly BvhNode[], rows: readonly Float64Array[]): number[][] {
  let column = 0;
  return nodes.map(({ translation, channels }) => {
    const position = [...translation];
    for (const channel of channels) {
      if (channel < 3 && rows.length > 0) position[channel] = median(rows.map((row) => row[column]));
      column++;
    }
    return position;
  });
}

/** A BVH skeleton, and how a row of numbers poses it. */
export class BvhChannels {
  readonly rig: Rig;
  /** Position channels replace a joint's OFFSET in most files. Where they stay nearer to zero than to it, they add. */
  readonly positionsAdd: boolean;
  private readonly nodes: readonly BvhNode[];

  /** `rows` are valid frames from all through the file. */
  constructor(nodes: readonly BvhNode[], rows: readonly Float64Array[]) {
    const positions = medianPositions(nodes, rows);
    const distance = (a: number[], b: number[]): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    const votes = nodes.map(({ parent, channels, translation }, node) =>
      parent < 0 || !channels.some((channel) => channel < 3)
        ? 0
        : Math.sign(distance(positions[node], translation) - Math.hypot(...positions[node])),
    );
    this.positionsAdd = votes.reduce((sum, vote) => sum + vote, 0) > 0;
    // Some files have no offsets, and give the lengths of their bones in the channels alone.
    const measured = nodes.map((node, index) => {
      const lacksOffset = node.parent >= 0 && !this.positionsAdd && Math.hypot(...node.translation) === 0;
      return lacksOffset ? { ...node, translation: Float64Array.from(positions[index]) } : node;
    });
    this.rig = createRig(measured, [], Y_UP_BASIS);
    this.nodes = nodes;
  }

  pose(out: Pose, row: Float64Array): Pose {
    const { nodes, positionsAdd } = this;
    let column = 0;
    for (let node = 0; node < nodes.length; node++) {
      const { channels, translation } = nodes[node];
      quat.identity(turn);
      for (const channel of channels) {
        const value = row[column++];
        if (channel < 3) out.translations[node * 3 + channel] = positionsAdd ? translation[channel] + value : value;
        else if (channel < 6 && value !== 0) ROTATE[channel - 3](turn, turn, value * DEGREE);
      }
      writeQuat(out.rotations, node, turn);
    }
    return out;
  }
}
