import { WIDTHS } from './check.js';
import { padded, type Asset } from './container.js';
import { parseGltfJson, type AccessorJson, type GltfJson } from './json.js';

export const VERTEX_DATA = 34962;
export const INDEX_DATA = 34963;

/** Adds data to a glTF. What is there already keeps its indices, which VRM and other extensions rely on. */
export class AssetBuilder {
  readonly json: GltfJson;
  private readonly pieces: { readonly offset: number; readonly bytes: Uint8Array }[] = [];
  private length = 0;

  /** Takes over `start`, whose JSON it changes. */
  constructor(start?: Asset) {
    this.json = start?.json ?? parseGltfJson({ asset: { version: '2.0', generator: 'Standin' } }, 'a new glTF');
    if (start) this.addBytes(start.binary);
  }

  /** Returns their offset in the first buffer. */
  addBytes(bytes: Uint8Array): number {
    const offset = padded(this.length);
    this.pieces.push({ offset, bytes });
    this.length = offset + bytes.length;
    return offset;
  }

  addView(data: ArrayBufferView, target?: number): number {
    const byteOffset = this.addBytes(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    return this.json.bufferViews.push({ buffer: 0, byteOffset, byteLength: data.byteLength, target }) - 1;
  }

  /** glTF wants `bounds` on positions and key times. */
  addAccessor(
    values: Float32Array | Uint16Array | Uint32Array,
    type: AccessorJson['type'],
    { target, bounds = false }: { target?: number; bounds?: boolean } = {},
  ): number {
    const width = WIDTHS[type];
    const accessor: AccessorJson = {
      bufferView: this.addView(values, target),
      componentType: values instanceof Float32Array ? 5126 : values instanceof Uint16Array ? 5123 : 5125,
      count: values.length / width,
      type,
    };
    return this.json.accessors.push(bounds ? { ...accessor, ...boundsOf(values, width) } : accessor) - 1;
  }

  finish(): Asset {
    const binary = new Uint8Array(this.length);
    for (const { offset, bytes } of this.pieces) binary.set(bytes, offset);
    if (this.length > 0) this.json.buffers[0] = { byteLength: this.length };
    return { json: this.json, binary };
  }
}

function boundsOf(values: ArrayLike<number>, width: number): { min: number[]; max: number[] } {
  const min = new Array<number>(width).fill(Infinity);
  const max = new Array<number>(width).fill(-Infinity);
  for (let at = 0; at < values.length; at++) {
    min[at % width] = Math.min(min[at % width], values[at]);
    max[at % width] = Math.max(max[at % width], values[at]);
  }
  return { min, max };
}
