// What the solver keeps out of. Depths count in units of the Linkage's size.
import { clamp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import type { Frames } from './frames.js';
import { axesBetween, commonAncestor, type Linkage, type Point } from './linkage.js';
import { Term } from './term.js';

/** The floor gives more, so that a scuffing toe does not jolt the whole body. */
const [FLOOR_WEIGHT, CAPSULE_WEIGHT] = [500, 2000];

export interface Capsule {
  readonly from: Point;
  /** On the same frame as `from`. */
  readonly to: Point;
  readonly radius: number;
}

const a = newVec3();
const b = newVec3();
const velocity = new Float64Array(3);

/** Keeps a point above a height. */
export class FloorBarrier extends Term {
  private readonly position = newVec3();

  constructor(
    linkage: Linkage,
    private readonly point: Point,
    private readonly height: number,
  ) {
    super(axesBetween(linkage, point.frame), FLOOR_WEIGHT, true);
  }

  measure(frames: Frames): void {
    this.error[0] = (this.height - frames.locate(this.position, this.point)[2]) / frames.linkage.size;
  }

  differentiate(frames: Frames): void {
    for (let index = 0; index < this.axes.length; index++) {
      frames.velocity(velocity, 0, this.axes[index], this.position, 1 / frames.linkage.size);
      this.jacobian[index * 3] = velocity[2];
    }
  }
}

/** Keeps two capsules apart. */
export class CapsuleBarrier extends Term {
  /** The nearest points of the two centre lines, and the unit vector from the second to the first. */
  private readonly nearFirst = newVec3();
  private readonly nearSecond = newVec3();
  private readonly normal = newVec3();
  private readonly firstAxes: number;

  constructor(
    linkage: Linkage,
    private readonly first: Capsule,
    private readonly second: Capsule,
  ) {
    const shared = commonAncestor(linkage, [first.from.frame, second.from.frame]);
    const firstAxes = axesBetween(linkage, first.from.frame, shared);
    super([...firstAxes, ...axesBetween(linkage, second.from.frame, shared)], CAPSULE_WEIGHT, true);
    this.firstAxes = firstAxes.length;
  }

  measure(frames: Frames): void {
    const { nearFirst: p, nearSecond: q, normal } = this;
    frames.locate(p, this.first.from);
    frames.locate(a, this.first.to);
    frames.locate(q, this.second.from);
    frames.locate(b, this.second.to);
    let aa = 1e-12;
    let bb = 1e-12;
    let ab = 0;
    let ar = 0;
    let br = 0;
    for (let k = 0; k < 3; k++) {
      a[k] -= p[k];
      b[k] -= q[k];
      aa += a[k] * a[k];
      bb += b[k] * b[k];
      ab += a[k] * b[k];
      ar += a[k] * (p[k] - q[k]);
      br += b[k] * (p[k] - q[k]);
    }
    const skew = aa * bb - ab * ab;
    const guess = skew > 1e-9 * aa * bb ? clamp((ab * br - ar * bb) / skew, 0, 1) : 0.5;
    const alongSecond = clamp((ab * guess + br) / bb, 0, 1);
    const alongFirst = clamp((ab * alongSecond - ar) / aa, 0, 1);
    for (let k = 0; k < 3; k++) {
      p[k] += alongFirst * a[k];
      q[k] += alongSecond * b[k];
      normal[k] = p[k] - q[k];
    }
    const distance = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (let k = 0; k < 3; k++) normal[k] /= distance + 1e-12;
    this.error[0] = (this.first.radius + this.second.radius - distance) / frames.linkage.size;
  }

  differentiate(frames: Frames): void {
    const { axes, normal } = this;
    for (let index = 0; index < axes.length; index++) {
      const isFirst = index < this.firstAxes;
      const scale = (isFirst ? 1 : -1) / frames.linkage.size;
      frames.velocity(velocity, 0, axes[index], isFirst ? this.nearFirst : this.nearSecond, scale);
      this.jacobian[index * 3] = velocity[0] * normal[0] + velocity[1] * normal[1] + velocity[2] * normal[2];
    }
  }
}
