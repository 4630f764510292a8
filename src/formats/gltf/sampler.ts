import type { AnimationSampler } from '@gltf-transform/core';
import { quat } from 'gl-matrix';
import { readQuat } from '../../math/flat.js';
import { newQuat } from '../../math/rotations.js';
import { clamp, lerp } from '../../math/scalars.js';
import { floatsOf } from './document.js';

const from = newQuat();
const to = newQuat();

/** One channel's keys, and the values between them as glTF defines them. */
export class Sampler {
  readonly times: Float32Array;
  private readonly values: Float32Array;
  private readonly interpolation: string;
  /** A cubic key holds a slope in, a value and a slope out. */
  private readonly stride: number;

  constructor(
    sampler: AnimationSampler,
    readonly width: number,
    private readonly isRotation: boolean,
  ) {
    const [input, output] = [sampler.getInput(), sampler.getOutput()];
    this.times = input ? floatsOf(input) : new Float32Array();
    this.values = output ? floatsOf(output) : new Float32Array();
    this.interpolation = sampler.getInterpolation();
    this.stride = this.interpolation === 'CUBICSPLINE' ? 3 : 1;
  }

  /** Why the keys cannot be played, if they cannot. */
  get fault(): string | undefined {
    const { times, values } = this;
    if (times.length === 0 || values.length !== times.length * this.stride * this.width)
      return 'its times and values differ in number';
    if (!times.every(Number.isFinite) || !values.every(Number.isFinite)) return 'a key is not a number';
    return times.some((time, key) => time < times[key - 1]) ? 'its times run backwards' : undefined;
  }

  /** Writes `width` numbers into `out` from `start` on. */
  sample(out: Float64Array, start: number, time: number): void {
    const { times, values, width, stride } = this;
    let key = 0;
    for (let above = times.length; above - key > 1;) {
      const middle = (key + above) >> 1;
      if (times[middle] <= time) key = middle;
      else above = middle;
    }
    const next = Math.min(key + 1, times.length - 1);
    const span = times[next] - times[key];
    const t = span > 0 && this.interpolation !== 'STEP' ? clamp((time - times[key]) / span, 0, 1) : 0;
    if (this.isRotation && stride === 1) {
      out.set(quat.slerp(from, readQuat(from, values, key), readQuat(to, values, next), t), start);
    } else {
      for (let part = 0; part < width; part++) {
        const a = (key * stride + (stride >> 1)) * width + part;
        const b = (next * stride + (stride >> 1)) * width + part;
        out[start + part] =
          stride === 1
            ? lerp(values[a], values[b], t)
            : lerp(values[a], values[b], t * t * (3 - 2 * t)) +
              span * t * (1 - t) * lerp(values[a + width], -values[b - width], t);
      }
    }
    if (!this.isRotation) return;
    readQuat(from, out, start / 4);
    out.set(quat.length(from) > 0 ? quat.normalize(from, from) : quat.identity(from), start);
  }
}
