import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newVec3 } from '../math/vectors.js';
import { BASE, WORLD, type Linkage, type Point } from './linkage.js';

/** Where a frame's quaternion, origin and axis direction start among its numbers in `Frames.state`. */
export const [STRIDE, ORIGIN, DIRECTION] = [10, 4, 7];

/** Turns a vector by the quaternion at `at` in `state`, and writes it at `to` in `out`. */
function rotate(out: Float64Array, to: number, state: Float64Array, at: number, x: number, y: number, z: number): void {
  const qx = state[at];
  const qy = state[at + 1];
  const qz = state[at + 2];
  const qw = state[at + 3];
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  out[to] = x + qw * tx + qy * tz - qz * ty;
  out[to + 1] = y + qw * ty + qz * tx - qx * tz;
  out[to + 2] = z + qw * tz + qx * ty - qy * tx;
}

/** Sets the quaternion at `to` to (x, y, z, w) times the one at `from`. */
function turn(state: Float64Array, to: number, from: number, x: number, y: number, z: number, w: number): void {
  const bx = state[from];
  const by = state[from + 1];
  const bz = state[from + 2];
  const bw = state[from + 3];
  state[to] = x * bw + w * bx + y * bz - z * by;
  state[to + 1] = y * bw + w * by + z * bx - x * bz;
  state[to + 2] = z * bw + w * bz + x * by - y * bx;
  state[to + 3] = w * bw - x * bx - y * by - z * bz;
}

const scratch = new Float64Array(3);

/** A Linkage's values, and where they put each frame in the world. This is the solver's innermost loop. */
export class Frames {
  readonly values: Float64Array;
  readonly state: Float64Array;
  readonly slides: Uint8Array;
  /** For each axis at home: its origin from its parent's, then its direction. */
  private readonly home: Float64Array;
  private readonly all: Int32Array;
  /** Copies of the axes' fields, which are quicker to read from flat arrays. */
  private readonly parents: Int32Array;
  private readonly leaders: Int32Array;
  private readonly multipliers: Float64Array;
  private readonly offsets: Float64Array;
  private readonly origins: Float64Array;

  constructor(
    readonly linkage: Linkage,
    values: ArrayLike<number> = [],
  ) {
    const { axes } = linkage;
    this.values = new Float64Array(axes.length);
    this.values.set(values);
    this.state = new Float64Array(axes.length * STRIDE);
    this.slides = Uint8Array.from(axes, (axis) => Number(axis.slides));
    this.parents = Int32Array.from(axes, (axis) => axis.parent);
    this.leaders = Int32Array.from(axes, (axis) => axis.leader);
    this.multipliers = Float64Array.from(axes, (axis) => axis.multiplier);
    this.offsets = Float64Array.from(axes, (axis) => axis.offset);
    this.origins = Float64Array.from(axes.flatMap((axis) => [...axis.origin]));
    this.home = new Float64Array(axes.length * 6);
    this.all = Int32Array.from(axes.keys()).subarray(BASE + 1);
    axes.forEach(({ origin, direction, parent }, index) => {
      if (index <= BASE) return this.state.set(direction, index * STRIDE + DIRECTION);
      this.home.set(vec3.subtract(newVec3(), origin, axes[parent].origin), index * 6);
      this.home.set(direction, index * 6 + 3);
    });
    this.state[BASE * STRIDE + 3] = 1;
    this.update();
  }

  /** Places the frames of `moved`, parents first, or else all of them. */
  update(moved: Int32Array = this.all): void {
    const { state, home, values } = this;
    for (let index = 0; index < moved.length; index++) {
      const frame = moved[index];
      const slides = this.slides[frame] === 1;
      const value = values[this.leaders[frame]] * this.multipliers[frame] + this.offsets[frame];
      const at = frame * STRIDE;
      const above = this.parents[frame] * STRIDE;
      const h = frame * 6;
      rotate(state, at + ORIGIN, state, above, home[h], home[h + 1], home[h + 2]);
      rotate(state, at + DIRECTION, state, above, home[h + 3], home[h + 4], home[h + 5]);
      const d = at + DIRECTION;
      const travel = slides ? value : 0;
      for (let k = 0; k < 3; k++) state[at + ORIGIN + k] += state[above + ORIGIN + k] + travel * state[d + k];
      const half = slides ? 0 : value / 2;
      const sine = Math.sin(half);
      turn(state, at, above, state[d] * sine, state[d + 1] * sine, state[d + 2] * sine, Math.cos(half));
    }
  }

  /** Moves along one axis. The frames below it follow at the next `update`. */
  advance(axis: number, amount: number): void {
    const { state } = this;
    if (axis > BASE) {
      this.values[axis] += amount;
    } else if (axis < 3) {
      for (let frame = 3; frame <= BASE; frame++) state[frame * STRIDE + ORIGIN + axis] += amount;
    } else {
      const sine = Math.sin(amount / 2);
      const at = BASE * STRIDE;
      turn(state, at, at, axis === 3 ? sine : 0, axis === 4 ? sine : 0, axis === 5 ? sine : 0, Math.cos(amount / 2));
    }
  }

  setBase(position: ReadonlyVec3, rotation: ReadonlyQuat): void {
    for (let k = 0; k < 4; k++) this.state[BASE * STRIDE + k] = rotation[k];
    for (let frame = 3; frame <= BASE; frame++) {
      for (let k = 0; k < 3; k++) this.state[frame * STRIDE + ORIGIN + k] = position[k];
    }
  }

  /** Moves every frame. */
  shift(by: ReadonlyVec3): void {
    for (let at = 3 * STRIDE + ORIGIN; at < this.state.length; at += STRIDE)
      for (let k = 0; k < 3; k++) this.state[at + k] += by[k];
  }

  copy(other: Frames): void {
    this.values.set(other.values);
    this.state.set(other.state);
  }

  /** Takes all of another's pose but the values of `kept`. The frames that those move need an `update`. */
  follow(other: Frames, kept: readonly number[]): void {
    const { values } = this;
    for (let axis = 0; axis < values.length; axis++) if (!kept.includes(axis)) values[axis] = other.values[axis];
    this.state.set(other.state);
  }

  isFinite(): boolean {
    let sum = 0;
    for (let axis = 0; axis < this.values.length; axis++) sum += this.values[axis] + this.state[axis * STRIDE + ORIGIN];
    return Number.isFinite(sum);
  }

  /** Where a point is in the world. */
  locate(out: vec3, { frame, at }: Point): vec3 {
    const { origins, state } = this;
    const o = frame * 3;
    rotate(scratch, 0, state, frame * STRIDE, at[0] - origins[o], at[1] - origins[o + 1], at[2] - origins[o + 2]);
    for (let k = 0; k < 3; k++) out[k] = scratch[k] + state[frame * STRIDE + ORIGIN + k];
    return out;
  }

  /** A vector that a frame carries, in the world. */
  carry(out: vec3, frame: number, vector: ReadonlyVec3): vec3 {
    if (frame !== WORLD) rotate(scratch, 0, this.state, frame * STRIDE, vector[0], vector[1], vector[2]);
    for (let k = 0; k < 3; k++) out[k] = frame === WORLD ? vector[k] : scratch[k];
    return out;
  }

  rotationOf(out: quat, frame: number): quat {
    if (frame === WORLD) return quat.identity(out);
    for (let k = 0; k < 4; k++) out[k] = this.state[frame * STRIDE + k];
    return out;
  }

  /** Writes `scale` × how fast a point of the world moves with an axis that carries it, at `to` in `out`. */
  velocity(out: Float64Array, to: number, axis: number, point: ReadonlyVec3, scale: number): void {
    const { state } = this;
    const at = axis * STRIDE;
    const ax = state[at + DIRECTION] * scale;
    const ay = state[at + DIRECTION + 1] * scale;
    const az = state[at + DIRECTION + 2] * scale;
    const slides = this.slides[axis] === 1;
    const x = point[0] - state[at + ORIGIN];
    const y = point[1] - state[at + ORIGIN + 1];
    const z = point[2] - state[at + ORIGIN + 2];
    out[to] = slides ? ax : ay * z - az * y;
    out[to + 1] = slides ? ay : az * x - ax * z;
    out[to + 2] = slides ? az : ax * y - ay * x;
  }
}
