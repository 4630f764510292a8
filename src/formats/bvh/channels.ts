import { sum } from '../../math/lists.js';
import { DEGREE, median } from '../../math/scalars.js';
import type { Pose } from '../../rig/pose.js';
import { createRig, Y_UP_BASIS, type Rig } from '../../rig/rig.js';
import type { BvhNode } from './hierarchy.js';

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
    this.positionsAdd = sum(votes) > 0;
    // Some files have no offsets, and give the lengths of their bones in the channels alone.
    const measured = nodes.map((node, index) => {
      const lacksOffset = node.parent >= 0 && !this.positionsAdd && Math.hypot(...node.translation) === 0;
      return lacksOffset ? { ...node, translation: Float64Array.from(positions[index]) } : node;
    });
    this.rig = createRig(measured, [], Y_UP_BASIS);
    this.nodes = nodes;
  }

  /** The product of the turns is written out, as gl-matrix's calls took a tenth of the reading. */
  pose(out: Pose, row: Float64Array): Pose {
    const { nodes, positionsAdd } = this;
    const { rotations, translations } = out;
    let column = 0;
    for (let node = 0; node < nodes.length; node++) {
      const { channels, translation } = nodes[node];
      let x = 0;
      let y = 0;
      let z = 0;
      let w = 1;
      for (let index = 0; index < channels.length; index++) {
        const channel = channels[index];
        const value = row[column++];
        if (channel < 3) translations[node * 3 + channel] = positionsAdd ? translation[channel] + value : value;
        if (channel < 3 || channel > 5 || value === 0) continue;
        const sine = Math.sin(value * (DEGREE / 2));
        const cosine = Math.cos(value * (DEGREE / 2));
        const a = channel === 3 ? sine : 0;
        const b = channel === 4 ? sine : 0;
        const c = channel === 5 ? sine : 0;
        const nextX = x * cosine + w * a + y * c - z * b;
        const nextY = y * cosine + w * b + z * a - x * c;
        const nextZ = z * cosine + w * c + x * b - y * a;
        w = w * cosine - x * a - y * b - z * c;
        x = nextX;
        y = nextY;
        z = nextZ;
      }
      rotations[node * 4] = x;
      rotations[node * 4 + 1] = y;
      rotations[node * 4 + 2] = z;
      rotations[node * 4 + 3] = w;
    }
    return out;
  }
}
