import type { ReadonlyVec3 } from 'gl-matrix';
import type { Frames } from './frames.js';
import { axesBetween, commonAncestor, WORLD, type Linkage } from './linkage.js';
import { Term } from './term.js';

/** Two things that must stay apart. After a `measure` that finds them near: where, and the way out for the first. */
export interface Probe {
  readonly gap: number;
  readonly point: ReadonlyVec3;
  readonly normal: ReadonlyVec3;
  /** Returns whether the gap is below `margin`. */
  measure(margin: number): boolean;
}

const velocity = new Float64Array(3);

/** Keeps a Probe's gap above zero. Depths count in units of the Linkage's size. */
export class ContactBarrier extends Term {
  private readonly firstAxes: number;

  /** `carriers` are the frames of the two things. The second may be the world. */
  constructor(
    linkage: Linkage,
    private readonly probe: Probe,
    carriers: readonly [number, number],
    private readonly margin: number,
    weight: number,
  ) {
    const shared = carriers[1] === WORLD ? WORLD : commonAncestor(linkage, carriers);
    const [first, second] = carriers.map((frame) => axesBetween(linkage, frame, shared));
    super([...first, ...second], weight, true);
    this.firstAxes = first.length;
  }

  measure({ linkage }: Frames): void {
    this.error[0] = this.probe.measure(this.margin) ? -this.probe.gap / linkage.size : -Infinity;
  }

  differentiate(frames: Frames): void {
    const { axes } = this;
    const { point, normal } = this.probe;
    for (let index = 0; index < axes.length; index++) {
      frames.velocity(velocity, 0, axes[index], point, (index < this.firstAxes ? 1 : -1) / frames.linkage.size);
      this.jacobian[index * 3] = velocity[0] * normal[0] + velocity[1] * normal[1] + velocity[2] * normal[2];
    }
  }
}
