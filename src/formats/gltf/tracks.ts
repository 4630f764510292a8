import { quat, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { readQuat } from '../../math/flat.js';
import { newQuat } from '../../math/rotations.js';
import { withoutRepeats, type ExpressionBinder } from '../../skin/expressions.js';
import type { AssetBuilder } from './builder.js';
import type { GltfJson } from './json.js';
import { transformOf } from './tree.js';

const TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;
export type Path = keyof typeof TYPES;

const before = newQuat();
const next = newQuat();

/** A list of 32-bit floats that grows. */
export class Track {
  private data = new Float32Array(256);
  private length = 0;

  get values(): Float32Array {
    return this.data.subarray(0, this.length);
  }

  add(value: number): void {
    if (this.length === this.data.length) {
      const full = this.data;
      this.data = new Float32Array(2 * full.length);
      this.data.set(full);
    }
    this.data[this.length++] = value;
  }

  addVector(vector: ReadonlyVec3): void {
    for (let axis = 0; axis < 3; axis++) this.add(vector[axis]);
  }

  /** Keeps the sign of the key before, for players that do not take the short way round. */
  addRotation(rotation: ReadonlyQuat): void {
    quat.normalize(next, rotation);
    const flip = this.length > 0 && quat.dot(readQuat(before, this.data, this.length / 4 - 1), next) < 0;
    for (let part = 0; part < 4; part++) this.add(flip ? -next[part] : next[part]);
  }

  /** glTF's times must rise, so a repeated one moves on by about the least step that a float can take. */
  addTime(time: number): void {
    const last = this.length > 0 ? this.data[this.length - 1] : -1;
    this.add(Math.fround(time) > last ? time : last + Math.max(1e-6, last * 2 ** -22));
  }
}

/** Each expression's weight in every frame, whenever it first appears. */
export class ExpressionTracks {
  readonly byName = new Map<string, Track>();
  private frames = 0;

  add(weights: ReadonlyMap<string, number>): void {
    for (const name of weights.keys()) {
      if (this.byName.has(name)) continue;
      const track = new Track();
      for (let frame = 0; frame < this.frames; frame++) track.add(0);
      this.byName.set(name, track);
    }
    for (const [name, track] of this.byName) track.add(weights.get(name) ?? 0);
    this.frames++;
  }

  /** The tracks as one character shows them. */
  shownBy(find: ExpressionBinder): ReadonlyMap<string, Track> {
    const shown = new ExpressionTracks();
    const tracks = [...this.byName].map(([name, { values }]) => ({ name, values }));
    for (let frame = 0; frame < this.frames; frame++)
      shown.add(withoutRepeats(new Map(tracks.map(({ name, values }) => [name, values[frame]])), find));
    return shown.byName;
  }
}

/** Appends an animation to a glTF. */
export class AnimationBuilder {
  private readonly animation: GltfJson['animations'][number];
  private readonly times: number;
  private start: number | undefined;

  constructor(
    private readonly builder: AssetBuilder,
    name: string,
    times: Float32Array,
  ) {
    const taken = new Set(builder.json.animations.map((animation) => animation.name));
    let unique = name;
    for (let count = 2; taken.has(unique); count++) unique = `${name}_${count}`;
    this.animation = { name: unique, channels: [], samplers: [] };
    builder.json.animations.push(this.animation);
    this.times = builder.addAccessor(times, 'SCALAR', { bounds: true });
  }

  /** `values` has a key for each time. */
  animate(node: number, path: Path, values: Float32Array, input = this.times): void {
    const { nodes } = this.builder.json;
    if (nodes[node].matrix) {
      // glTF lets only a node without a matrix be animated.
      const { translation, rotation, scale } = transformOf(nodes[node]);
      const parts = { translation: [...translation], rotation: [...rotation], scale: [...scale] };
      nodes[node] = { ...nodes[node], ...parts, matrix: undefined };
    }
    const output = this.builder.addAccessor(values, TYPES[path]);
    const sampler = this.animation.samplers.push({ input, output }) - 1;
    this.animation.channels.push({ sampler, target: { node, path } });
  }

  /** Keeps one value all through the animation. */
  hold(node: number, path: Path, value: Iterable<number>): void {
    this.start ??= this.builder.addAccessor(new Float32Array(1), 'SCALAR', { bounds: true });
    this.animate(node, path, Float32Array.from(value), this.start);
  }
}
